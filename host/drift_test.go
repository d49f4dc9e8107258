package host_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"kept/guest/hooks"
)

// unrecorded is the hooks, and the fields of hooks, that the guest reads and that no recording has.
var unrecorded = []string{
	// The loader makes these hooks itself.
	"answer_unsent", "approval", "command", "delivery", "final_withheld", "holds", "reading", "reminder_line",
	"resend", "sweep", "schedule", "schedule_end", "task", "wake",
	// The guest asks every hook for these, and does without them.
	"before_dispatch agent", "before_dispatch sid", "message_received agent", "message_received sid",
	"message_sent agent", "message_sent sid",
	// Only other runtimes, or Code Mode, give these.
	"tool_result", "before_prompt_build harnessed", "before_tool_call toolKind", "after_tool_call toolKind",
	// The recorded run has no budget, no job that keeps failing, no withheld reply, no other agent, and no tool that says "ok".
	"before_agent_reply", "cron_changed gaveUp", "lifecycle withheld", "after_tool_call taskSession", "after_tool_call success",
	// It has no send that fails.
	"message_sent error",
	// A plan's event names only its run.
	"plan session", "plan sid",
	// Telegram's threads are numbers.
	"message_received thread",
}

// fitting is the JavaScript types that a shape takes. The other shapes take any.
var fitting = map[hooks.Shape][]string{
	hooks.AsText: {"string"}, hooks.AsContent: {"string", "array"}, hooks.AsNumber: {"number"},
	hooks.AsBool: {"boolean"}, hooks.AsObject: {"object"},
}

// recording is the types in which OpenClaw gave each field, by hook and then by path.
type recording map[string]map[string][]string

func readRecording(t *testing.T, file string) recording {
	text, err := os.ReadFile(file)
	check(t, err)
	r := recording{}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		hook, path, kind := words[0], words[1], words[len(words)-1]
		if r[hook] == nil {
			r[hook] = map[string][]string{}
		}
		r[hook][path] = append(r[hook][path], kind)
	}
	return r
}

func (r recording) has(hook string, f hooks.Field) bool {
	for _, path := range f.From {
		for _, kind := range r[hook][strings.NewReplacer("@assistant", "[]", "@talk", "[].content").Replace(path)] {
			if kinds, limited := fitting[f.As]; !limited || slices.Contains(kinds, kind) {
				return true
			}
		}
	}
	return false
}

// Traces and stories make up their hooks, but only the fields of the manifest reach the guest. So if the real
// gateway gives each of those, they cannot pass on a field that it has renamed or dropped.
func TestTheGatewayGivesWhatTheGuestReads(t *testing.T) {
	answer, err := hooks.New().Configure([]byte(`{"gateway": "g", "conversationAccess": true, "reader": true}`))
	check(t, err)
	var manifest hooks.Manifest
	check(t, json.Unmarshal(answer, &manifest))
	notOpenClaws := func(path string) bool { // the loader's own, or the model's
		return strings.HasPrefix(path, "host.") || strings.HasPrefix(path, "event.params.")
	}
	for _, file := range fixtures(t, "native/*/fields.txt") {
		recorded := readRecording(t, file)
		for hook, fields := range manifest {
			if slices.Contains(unrecorded, hook) {
				continue
			}
			for _, f := range fields {
				name := hook + " " + f.Name
				if !recorded.has(hook, f) && !slices.Contains(unrecorded, name) && !slices.ContainsFunc(f.From, notOpenClaws) {
					t.Errorf("%s: the guest reads it from %v, which %s lacks. Have TestRecordHooks play it, or add it to unrecorded", name, f.From, file)
				}
			}
		}
	}
}
