package host_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/guest/observed"
	"kept/guest/wire"
)

// flesh makes a value of the shape that a skeleton records.
func flesh(skeleton any) any {
	node, ok := skeleton.(map[string]any)
	if !ok {
		return skeleton
	}
	switch kind, _ := node["type"].(string); kind {
	case "":
		object := map[string]any{}
		for key, member := range node {
			object[key] = flesh(member)
		}
		return object
	case "array":
		list := []any{}
		for _, item := range node["items"].([]any) {
			list = append(list, flesh(item))
		}
		return list
	case "string":
		return strings.Repeat("x", int(node["length"].(float64)))
	case "number":
		return 0.0
	case "boolean":
		return false
	}
	return nil
}

// playNative sends the six hooks in the shapes that one version of OpenClaw gave them.
func playNative(t *testing.T, dir string) *player {
	t.Helper()
	p := newPlayer(t)
	for _, name := range []string{"session-start", "before-prompt-build", "before-tool-call", "after-tool-call", "agent-end", "session-end"} {
		text, err := os.ReadFile(filepath.Join(dir, name+".json"))
		check(t, err)
		var fixture struct {
			Source struct {
				Kind    string
				Version string `json:"openclaw_version"`
			}
			Hook     string
			Skeleton struct{ Event, Context any }
		}
		check(t, json.Unmarshal(text, &fixture))
		if fixture.Source.Kind != "native_capture" || fixture.Source.Version != filepath.Base(dir) {
			t.Fatalf("%s in %s comes from %+v", name, dir, fixture.Source)
		}
		p.hook(fixture.Hook, flesh(fixture.Skeleton.Event), flesh(fixture.Skeleton.Context))
	}
	return p
}

// Each version was captured running one chat turn with one successful command, then /new.
func TestNativeShapes(t *testing.T) {
	for _, dir := range fixtures(t, "native/*") {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var events []wire.Event
			var kinds []wire.Kind
			for _, s := range playNative(t, dir).steps {
				if s.answer.Skipped != "" {
					t.Errorf("%s has no %s", s.Hook, s.answer.Skipped)
				}
				for _, e := range s.answer.Events {
					events, kinds = append(events, e), append(kinds, e.Kind)
				}
			}
			want := []wire.Kind{wire.SessionStarted, wire.TurnStarted, wire.ToolRequested, wire.ToolCompleted, wire.SessionEnded}
			if !slices.Equal(kinds, want) {
				t.Fatalf("events = %v, want %v", kinds, want)
			}
			started, requested, completed := events[1], events[2], events[3]
			if started.Model == "" || !requested.Opens || requested.Turn != started.Turn {
				t.Errorf("the turn began as %+v, then %+v", started, requested)
			}
			if completed.Call != requested.Call || completed.Outcome != observed.OK || completed.ExitCode == nil {
				t.Errorf("the call ended as %+v", completed)
			}
		})
	}
}
