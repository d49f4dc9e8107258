package hooks

import (
	"testing"

	"kept/skills"
)

func TestTheGuideIsSmallOnEveryRuntime(t *testing.T) {
	for name, r := range map[string]*runtime{"embedded": embedded, "Codex": codex, "claude-cli": claudeCLI} {
		size := len(r.spelling.Guide())
		if t.Log(name, size); size > skills.MaxGuide {
			t.Errorf("on %s the guide has %d characters, and the limit is %d", name, size, skills.MaxGuide)
		}
	}
}
