package check_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/watch/check"
)

// bench is a ledger whose one gate has a shell script for its check, and two runners that compete for it.
type bench struct {
	*ledgertest.Ledger
	t   *testing.T
	dir string
}

func newBench(t *testing.T, script, more string) bench {
	dir := t.TempDir()
	command, err := json.Marshal([]string{"sh", "-c", `cd "$0"; ` + script, dir})
	ledgertest.Must(t, err)
	return benchWith(t, dir, fmt.Sprintf("[[gate]]\ncheck = %s\n%s", command, more))
}

func benchWith(t *testing.T, dir, settings string) bench {
	b := bench{Ledger: ledgertest.New(t, settings, slog.DiscardHandler), t: t, dir: dir}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for range 2 {
		running.Go(func() { check.Run(ctx, b.Writer) })
	}
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	return b
}

func (b bench) sayDone(task string) string {
	committed, err := b.Call("casehub_commit", map[string]string{"agentId": "main", "task": task})
	ledgertest.Must(b.t, err)
	id := committed["commitmentId"].(string)
	_, err = b.Call("casehub_done", map[string]string{"agentId": "main", "commitmentId": id, "outcome": task})
	ledgertest.Must(b.t, err)
	return id
}

func (b bench) until(what string, holds func() bool) {
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			b.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// result waits for the check's entry.
func (b bench) result(id string) (story report.Story, checked report.Line) {
	b.until("the result", func() bool {
		b.Look(b.t, func(s writer.Snapshot) { story, _ = report.Tell(s, id) })
		for _, step := range story.Steps {
			if step.Kind == entry.GateChecked {
				checked = step
			}
		}
		return checked.Seq != 0
	})
	return story, checked
}

func (b bench) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(b.dir, name))
	return strings.TrimSpace(string(text))
}

// awaitEnd waits until the process whose id is in a file is gone, or only waits to be reaped.
func (b bench) awaitEnd(name string) {
	pid, err := strconv.Atoi(b.file(name))
	ledgertest.Must(b.t, err)
	b.until("the end of the "+name, func() bool {
		state, _ := exec.CommandContext(b.t.Context(), "ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		return len(state) == 0 || state[0] == 'Z'
	})
}

func TestACheckRunsOnceAndIsGivenOnlyText(t *testing.T) {
	t.Setenv("KEPT_TOKEN", "secret")
	const task = "$(touch pwned); `touch pwned` \"; touch pwned #"
	b := newBench(t, "cat > input; env > environment; echo run >> runs", "")
	story, _ := b.result(b.sayDone(task))
	var input report.Commitment
	ledgertest.Must(t, json.Unmarshal([]byte(b.file("input")), &input))
	if input.Task != task || input.Gate.Outcome != task {
		t.Errorf("it was given %+v", input)
	}
	files, _ := filepath.Glob(filepath.Join(b.dir, "pwned"))
	if env := b.file("environment"); files != nil || b.file("runs") != "run" || strings.Contains(env, "secret") || !strings.Contains(env, "PATH=") {
		t.Errorf("it made %v, ran %q and had the environment %s", files, b.file("runs"), env)
	}
	if story.State != "FULFILLED" || !strings.Contains(story.Evidence.Counts(), "passed its check") {
		t.Errorf("it ended as %+v", story.Commitment)
	}
}

func TestTheCheckOfEachMatchingRuleMustPass(t *testing.T) {
	t.Parallel()
	b := newBench(t, "echo first >> runs", "[[gate]]\npattern = 'deploy'\ncheck = ['sh', '-c', 'echo not up; exit 4']")
	story, checked := b.result(b.sayDone("deploy"))
	if b.file("runs") != "first" || story.Status != "denied" || checked.Content != "not up" {
		t.Errorf("after the runs %q it is %q, with the output %q", b.file("runs"), story.Status, checked.Content)
	}
}

func TestAnUnrulyCheckLeavesNoProcess(t *testing.T) {
	const child = "sleep 600 & echo $! > child; "
	for name, c := range map[string]struct{ script, status, says, output string }{
		"hangs":   {child + "trap '' TERM; echo waiting; wait", "denied", "ran out of time", "waiting\n(it was stopped after 1s)"},
		"floods":  {child + "yes flood", "denied", "ran out of time", "flood"},
		"forks":   {child + "exit 0", "", "passed", ""},
		"is mute": {child + "exit 3", "denied", "failed with exit code 3", "it wrote nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, c.script, `timeout = "1s"`)
			story, checked := b.result(b.sayDone("deploy"))
			tooLong := len(checked.Content) > check.MaxOutput+50
			if story.Status != c.status || !strings.Contains(checked.Says, c.says) || !strings.Contains(checked.Content, c.output) || tooLong {
				t.Errorf("it is %q, and %s: %.200q (%d bytes)", story.Status, checked.Says, checked.Content, len(checked.Content))
			}
			b.awaitEnd("child")
		})
	}
}

func TestAMissingCheckBringsInAPerson(t *testing.T) {
	t.Parallel()
	b := benchWith(t, t.TempDir(), "[[gate]]\ncheck = [\"./no-such-check\"]")
	story, _ := b.result(b.sayDone("deploy"))
	if story.Status != "gated" || !strings.Contains(story.Gate.Says, "could not run") || !strings.Contains(story.Gate.Says, "no such file") {
		t.Errorf("it is %s: %+v", story.Status, story.Gate)
	}
}

func TestARunningCheckHoldsUpNoWriteAndEndsWithItsGate(t *testing.T) {
	t.Parallel()
	b := newBench(t, "echo $$ > check; exec sleep 600", `timeout = "1h"`)
	id := b.sayDone("deploy")
	b.until("its start", func() bool { return b.file("check") != "" })
	ledgertest.Must(t, b.Do(t.Context(), func(tx *writer.Tx) error {
		_, err := work.Operate(tx, work.Operator, "cancel", id, work.Order{})
		return err
	}))
	b.awaitEnd("check")
}
