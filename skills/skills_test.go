package skills

import (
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
