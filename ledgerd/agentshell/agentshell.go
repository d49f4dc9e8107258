// Package agentshell tells an agent's shell from a person's, by the marks that OpenClaw, Claude Code and Codex put
// in its environment. An agent can remove a mark, so this stops a helpful agent, and not one that sets out to cheat.
package agentshell

import (
	"path"
	"slices"
	"strings"
)

// marks has a pattern for the value of each variable that is a mark.
//
// Two things are no mark. OPENCLAW_CLI is set in every child of the gateway. And OPENCLAW_SHELL has other values for
// a person, such as tui-local for a command that they type in OpenClaw's terminal.
var marks = map[string]string{
	"OPENCLAW_SHELL":         "exec",
	"CLAUDECODE":             "?*",
	"CLAUDE_CODE_SESSION_ID": "?*",
	"AI_AGENT":               "*_agent",
	"CODEX_THREAD_ID":        "?*",
	"CODEX_SESSION_ID":       "?*",
}

// IsMark reports whether a variable, written as NAME=value, is a mark.
func IsMark(variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	pattern, known := marks[name]
	matches, _ := path.Match(pattern, value) // each pattern is well formed
	return known && matches
}

// Mark returns the first mark in an environment, such as OPENCLAW_SHELL=exec. It is empty in a person's shell.
func Mark(environment []string) string {
	if i := slices.IndexFunc(environment, IsMark); i >= 0 {
		return environment[i]
	}
	return ""
}
