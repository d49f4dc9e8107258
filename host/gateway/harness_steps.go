package gateway

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kept's own tools are called as the guide in the request spells them, so a wrong guide fails the script.
var guideExample = regexp.MustCompile(`(?:await tools\.|select:)(\w+)casehub_done`)

// harnessName spells a tool for Codex or Claude Code. own is what stands before OpenClaw's own tools there.
func harnessName(r Request, tool, own string) string {
	if name, isKepts := strings.CutPrefix(tool, "kept__"); isKepts {
		return append(guideExample.FindStringSubmatch(r.Body), "", "")[1] + name
	}
	if strings.Contains(tool, "__") {
		return "mcp__" + tool
	}
	return own + tool
}

func callOnCodex(r Request, tool string, args Object) Answer {
	switch {
	case tool == "exec":
		return Answer{Tool: "exec_command", Args: Object{"cmd": args["command"]}}
	case tool == "write":
		return Answer{Tool: "apply_patch", Text: fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch", args["path"], args["content"])}
	case slices.Contains(r.Tools, tool):
		return Answer{Tool: tool, Args: args}
	}
	name := strings.ReplaceAll(harnessName(r, tool, "openclaw__"), "-", "_")
	return Answer{Tool: "exec", Text: fmt.Sprintf("text(await tools.%s(%s))", name, compact(args))}
}

func callOnClaude(r Request, tool string, args Object) Answer {
	switch name := harnessName(r, tool, "mcp__openclaw__"); {
	case tool == "exec":
		return Answer{Tool: "Bash", Args: args}
	case tool == "write":
		return Answer{Tool: "Write", Args: Object{"file_path": args["path"], "content": args["content"]}}
	case slices.Contains(r.Tools, name):
		return Answer{Tool: name, Args: args}
	default:
		return Answer{Tool: "ToolSearch", Args: Object{"query": "select:" + name}}
	}
}
