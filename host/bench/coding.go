package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"kept/host/testbed"
)

// codingHook times kept-hook as Claude Code and Codex run it, from its start to its end, with the daemon's work.
func codingHook(t testbed.T) {
	const rounds = 400
	d, bin := testbed.StartDaemon(t), testbed.Programs(t)
	baseline := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", filepath.Join(bin, "client"), "./host/bench/client")
	baseline.Dir, baseline.Env = testbed.Root(t), append(os.Environ(), "CGO_ENABLED=0")
	testbed.Output(t, baseline)
	idle := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, "{}\n")
	}))
	defer idle.Close()

	run := func(event string, call int, program string, args ...string) {
		cmd := exec.Command(filepath.Join(bin, program), args...)
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": %q, "session_id": "s", "prompt_id": "%d", "cwd": "/shop",
			"tool_name": "Bash", "tool_use_id": "%d", "tool_input": {"command": "make test"}, "tool_response": {"stdout": %q}}`,
			event, call/5, call, strings.Repeat("ok\n", 300)))
		testbed.Output(t, cmd)
	}
	hook := func(event string, call int) { run(event, call, "kept-hook", "claude-code", d.Dir, "0") }
	call := -1
	p50 := alternate(rounds,
		func() time.Duration {
			if call++; call%5 == 0 { // five calls make a turn
				hook("UserPromptSubmit", call)
			}
			took := timed(func() { hook("PreToolUse", call); hook("PostToolUse", call) })()
			if call%5 == 4 {
				hook("Stop", call)
			}
			return took / 2
		},
		timed(func() { run("PostToolUse", call, "client", idle.URL) }))
	if recorded := strings.Count(d.Run(t, "log", "--all", "--json"), `"tool.completed"`); recorded != rounds {
		t.Fatalf("the ledger has %d of the %d calls", recorded, rounds)
	}
	compare("a coding agent's hook, p50 / a minimal Go HTTP client", "ms", p50[0], p50[1], atMost(1.5))
}
