// Package skills gives the guest the one skill whose body is in every prompt. The plugin ships the whole
// pack as files.
package skills

import (
	_ "embed" // for the skill's file
	"strings"
)

//go:embed casehub-global/SKILL.md
var global string

// MaxGuide is the most characters that Kept may add to a system prompt, in any spelling.
const MaxGuide = 1400

// Spelling is how one runtime's model calls Kept's tools: what stands before each name, and one line that says how.
type Spelling struct{ Prefix, How string }

// Embedded is the spelling of OpenClaw's own runtime, in which the skill's file is written.
var Embedded = Spelling{Prefix: "kept__"}

// Global returns the body of casehub-global, without its front matter.
func Global() string {
	_, body, _ := strings.Cut(global, "\n---")
	return strings.TrimSpace(body)
}

// Guide is [Global] in this spelling.
func (s Spelling) Guide() string {
	body := Global()
	if s == Embedded {
		return body
	}
	tools := body[:strings.LastIndex(body, "\n")+1] // the last line says how
	return strings.ReplaceAll(tools, Embedded.Prefix, s.Prefix) + s.How
}
