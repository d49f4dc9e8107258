package skills

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestGlobalFitsEveryPrompt(t *testing.T) {
	body := Global()
	if len(body) > 1200 || !strings.HasPrefix(body, "## Kept") {
		t.Errorf("the body has %d bytes and begins %.20q", len(body), body)
	}
	for _, route := range []string{"kept__casehub_commit {task", `tool_call {"id":"kept__casehub_`, "MCP.kept.casehubDone("} {
		if !strings.Contains(body, route) {
			t.Errorf("the body does not show %s", route)
		}
	}
}

// A prompt holds each skill's name and description, and the body of the global one. Release 0.1.0 had so many bytes of each.
func TestSkillsCostNoMoreThanTheyDid(t *testing.T) {
	const listed, guide = 1148, 1211
	files, _ := filepath.Glob("*/SKILL.md")
	size := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, field := range regexp.MustCompile(`(?m)^(?:name|description): (.*)`).FindAllSubmatch(text, -1) {
			size += len(field[1])
		}
	}
	// OpenClaw wraps each in markup and adds its path, which the two that are newer must also pay for.
	const perSkill = 150
	if size += (len(files) - 8) * perSkill; size+len(global) > listed+guide {
		t.Errorf("%d skills cost %d bytes and the guide %d", len(files), size, len(global))
	}
}
