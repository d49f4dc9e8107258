// Package skills gives the guest the one skill whose body is in every prompt. The plugin ships the whole
// pack as files.
package skills

import (
	_ "embed" // for the skill's file
	"strings"
)

//go:embed casehub-global/SKILL.md
var global string

// Global returns the body of casehub-global, without its front matter.
func Global() string {
	_, body, _ := strings.Cut(global, "\n---")
	return strings.TrimSpace(body)
}
