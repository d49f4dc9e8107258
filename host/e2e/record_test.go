//go:build matrix

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// TestRecordHooks takes the shapes of the gateway's hooks in capture mode. If they have changed, it writes them to
// fixtures/native, where the tests of package host compare them with what the guest reads.
func TestRecordHooks(t *testing.T) {
	t.Parallel()
	s := newJobStack(t)
	s.gw.Configure(t, pluginEntry(object{"config": object{"mode": "capture", "queueCapacity": 4096}}))
	s.gw.Start(t)
	s.playEveryHook(t)
	s.gw.Kill() // asked to stop, it would wait for the command that runs in the background

	version := strings.Fields(s.gw.CLI(t, "--version"))[1] // OpenClaw 2026.9.6 (abc1234)
	dir, fresh := testbed.Root(t, "fixtures/native", version), t.TempDir()
	s.daemon.Run(t, "fixtures", "intake", "--input", s.captureFile(), "--output-dir", fresh, "--openclaw-version", version)
	fields := strings.Join(s.capturedFields(t), "\n") + "\n"
	if before, _ := os.ReadFile(filepath.Join(dir, "fields.txt")); string(before) == fields { // a new version has none
		return
	}
	testbed.Check(t, os.RemoveAll(dir))
	testbed.Check(t, os.CopyFS(dir, os.DirFS(fresh)))
	testbed.Check(t, os.WriteFile(filepath.Join(dir, "fields.txt"), []byte(fields), 0o600))
	t.Logf("the hooks have changed: see `git diff %s`", dir)
}

func (s *telegram) playEveryHook(t *testing.T) {
	// Intake takes the first capture of each hook, so these are the turn that package host replays.
	s.says(t, s.owner, "It ran.", gateway.Exec("echo ran"))
	s.owner.Ask(t, "/new")

	s.says(t, s.ann.In(-1002, 7), "In a topic.", gateway.Exec("no-such-command"), gateway.Kept("casehub_status", object{}))
	s.says(t, s.ann.In(-1003, 0), "It is running.", inBackground(untilTheEnd))

	s.gw.Model.Unprompted(mainSession, gateway.Say("Here it is."))
	s.says(t, s.owner, "Spawned.", gateway.Call("sessions_spawn", object{"task": s.gw.Model.Script(gateway.Say("The child is back."))}))
	s.owner.WaitMessage(t, "The child is back.")
	s.waitCaptured(t, "subagent_ended event.outcome string")

	s.says(t, s.ann.In(-1005, 0), "Planned.", plan(1, "list", "sort"))
	s.ann.In(-1006, 0).Send("Yield.", gateway.Call("sessions_spawn", object{"task": s.gw.Model.Script(gateway.Say("Back."))}), yield)
	s.waitCaptured(t, "lifecycle event.data.yielded boolean")

	s.says(t, s.owner, "Painting.", gateway.Call("image_generate", object{"prompt": "a cat"}))
	s.owner.WaitMessage(t, gateway.TelegramPhoto)

	s.says(t, s.owner, "Scheduled.",
		add(s.job("once", after(8*time.Hour))),
		add(s.job("yearly", object{"kind": "cron", "expr": "0 7 1 1 *"}, silence)),
		add(s.job("daily", every(24*time.Hour), gateway.Say("Good morning."))))
	s.gw.RPC(t, "cron.run", object{"id": s.jobID(t, "daily"), "mode": "force"}, nil)
	s.owner.WaitMessage(t, "Good morning.")
	s.gw.RPC(t, "cron.run", object{"id": s.jobID(t, "yearly"), "mode": "force"}, nil)
	s.waitCaptured(t, "cron_changed event.deliverySuppressionReason string")

	s.bob.In(-1004, 0).Ask(t, "Fail.", gateway.Fail(400))
	asked := len(s.gw.Model.Requests(mainSession))
	s.owner.Send("Hang.", gateway.Hang())
	testbed.Wait(t, "the model to hang", func() bool { return len(s.gw.Model.Requests(mainSession)) > asked })
	s.owner.Ask(t, "/stop")
	s.says(t, s.owner, "That is all.")
}

func (s *stack) captureFile() string {
	return filepath.Join(s.daemon.Dir, "debug.jsonl")
}

func (s *stack) waitCaptured(t *testing.T, field string) {
	t.Helper()
	testbed.Wait(t, "a capture of "+field, func() bool { return slices.Contains(s.capturedFields(t), field) })
}

// capturedFields returns every field that any capture has, each as "message_sent event.success boolean".
func (s *stack) capturedFields(t *testing.T) []string {
	t.Helper()
	log, err := os.ReadFile(s.captureFile())
	testbed.Check(t, err)
	fields := map[string]bool{}
	for line := range strings.Lines(string(log)) {
		var row struct {
			Hook     string
			Skeleton object
		}
		if json.Unmarshal([]byte(line), &row) != nil { // the last line may be half written
			continue
		}
		for side, skeleton := range row.Skeleton {
			addFields(fields, row.Hook+" "+side, skeleton)
		}
	}
	return slices.Sorted(maps.Keys(fields))
}

// addFields adds the field at path, and those within it. Any item of a list is the step "[]".
func addFields(fields map[string]bool, path string, skeleton any) {
	node, isNode := skeleton.(object)
	kind, _ := node["type"].(string)
	switch {
	case !isNode: // one of the ids that keep their value
		kind = "string"
	case kind == "":
		kind = "object"
		for key, member := range node {
			addFields(fields, path+"."+key, member)
		}
	case kind == "array":
		for _, item := range node["items"].([]any) {
			addFields(fields, path+".[]", item)
		}
	case kind == "undefined" || kind == "null":
		return
	}
	fields[fmt.Sprint(path, " ", kind)] = true
}
