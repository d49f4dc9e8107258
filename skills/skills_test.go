package skills

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheGuideShowsEachWayToCallATool(t *testing.T) {
	body := Global()
	if !strings.HasPrefix(body, "## Kept") {
		t.Errorf("the body begins %.20q", body)
	}
	for _, route := range []string{"kept__casehub_commit {task", `tool_call {"id":"kept__casehub_`, "MCP.kept.casehubDone("} {
		if !strings.Contains(body, route) {
			t.Errorf("the body does not show %s", route)
		}
	}
}

// OpenClaw would list each skill in every prompt, at some 250 characters each. The guide names the tools already.
func TestNoSkillIsListedInThePrompt(t *testing.T) {
	files, _ := filepath.Glob("*/SKILL.md")
	if len(files) == 0 {
		t.Fatal("there are no skills")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		frontMatter, _, _ := strings.Cut(string(text), "\n---")
		if !strings.Contains(frontMatter, "\ndisable-model-invocation: true") || strings.Contains(frontMatter, "user-invocable") {
			t.Errorf("%s must stay out of the prompt, and be callable by name:%s", file, frontMatter)
		}
	}
}
