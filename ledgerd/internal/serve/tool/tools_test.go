package tool

import (
	"testing"

	"kept/guest/effect"
)

// The guest needs its own list, in order to know Kept's tools under an MCP entry that a user has renamed.
func TestTheGuestKnowsEveryTool(t *testing.T) {
	for _, tool := range All {
		if row, _ := effect.Lookup(tool.Name); !row.Own {
			t.Errorf("add %s to the table in guest/effect/tools.go", tool.Name)
		}
	}
}
