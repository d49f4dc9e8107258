package tool

import (
	"strings"
	"testing"

	"kept/guest/effect"
	"kept/skills"
)

// The guest needs its own list, in order to know Kept's tools under an MCP entry that a user has renamed.
func TestTheGuestKnowsEveryTool(t *testing.T) {
	for _, tool := range All {
		if row, _ := effect.Lookup(tool.Name); !row.Own {
			t.Errorf("add %s to the table in guest/effect/tools.go", tool.Name)
		}
	}
}

func TestTheGuideNamesEveryTool(t *testing.T) {
	for _, tool := range All {
		if !strings.Contains(skills.Global(), tool.Name+" {") {
			t.Errorf("the guide does not name %s", tool.Name)
		}
	}
}
