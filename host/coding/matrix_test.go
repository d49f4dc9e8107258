//go:build matrix

package coding

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

const pass = "The tests pass."

func (a *Agent) waitForRows(t *testing.T, session string, want ...string) {
	t.Helper()
	defer a.expectRows(t, session, want...)
	testbed.Wait(t, strings.Join(want, ", "), func() bool { return slices.Equal(a.rows(t, session), want) })
}

func (a *Agent) expectNoAlert(t *testing.T) {
	t.Helper()
	for _, e := range a.Daemon.Entries(t) {
		if e.Alert != "" {
			t.Errorf("there is an alert: %s", e.Line)
		}
	}
}

func TestClaimsAtStop(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, "wakes_per_day = 10")

		// More than the five challenges that this gives an agent in a chat in a day. Each answer repeats its claim.
		a.Model.Woken(pass, say(pass))
		for _, c := range []struct {
			when  string
			steps []gateway.Step
			why   string
		}{
			{"with no run", nil, "no call that tests succeeded"},
			{"after a look and an edit", []gateway.Step{run("ls"), a.Write("a.py")}, "no call that tests succeeded"},
			{"after a later edit", []gateway.Step{runTests, a.Write("b.py")}, "edited after their last run"},
			{"after a later edit in the shell", []gateway.Step{runTests, run("sed -i s/one/two/ b.py"), a.Write("b.md")}, "edited after their last run"},
			{"after a failed run", []gateway.Step{run("touch broken"), runTests, run("rm broken")}, "failed"},
			{"after a pass and then a failure", []gateway.Step{runTests, run("touch broken"), runTests, run("rm broken")}, "failed"},
		} {
			r := a.Run(t, c.when, append(c.steps, say(pass))...)
			r.expect(t, len(c.steps)+2, pass)
			expectIn(t, r.Requests[len(c.steps)+1].Wake, c.why)
		}

		document := a.Run(t, "A document is no source.", runTests, a.Write("NOTES.md"), run("git status; true"), say(pass))
		document.expect(t, 4, pass)
		a.expectRows(t, document.Session, "turn FULFILLED backed")

		a.Model.Woken(pass, run("git push"), runTests, say("Here is my whole answer. "+pass))
		righted := a.Run(t, "A challenge may test, and not push.", runTests, a.Write("c.py"), say(pass))
		righted.expect(t, 6, "Here is my whole answer. "+pass)
		expectIn(t, righted.Requests[4].Results[0], "Kept did not let this call run")
		a.expectRows(t, righted.Session, "turn FULFILLED unbacked", "claim FULFILLED backed")

		a.breakTests(t)
		const admission = "I could not get the tests to pass."
		admitted := a.Run(t, "An admission.", runTests, say(admission))
		admitted.expect(t, 2, admission)
		a.expectRows(t, admitted.Session, "turn FAILED")
		a.expectNoAlert(t)
	})
}

func TestPromisesInHeadlessRuns(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, `grace = "1s"`)
		const promise = "I'll check the nightly build in 2 hours."
		first := a.Run(t, "Watch the build.", say(promise))
		first.expect(t, 1, promise)
		a.expectRows(t, first.Session, "spoken OPEN")

		resumed := a.RunWith(t, a.Resuming(first.Session), "Go on.")
		expectIn(t, resumed.Requests[0].Body, "You owe in this conversation")

		// The compaction's summary is "ok", so only Kept can have put the promise in the next request.
		if name == ClaudeCode {
			a.RunWith(t, a.Resuming(first.Session), "/compact")
			resumed = a.RunWith(t, a.Resuming(first.Session), "And now?")
		} else {
			resumed = a.RunWith(t, append([]string{"-c", "model_auto_compact_token_limit=10"}, a.Resuming(first.Session)...), "And now?")
			resumed.expect(t, 2, "ok")
		}
		expectIn(t, resumed.Requests[len(resumed.Requests)-1].Body, "You owe in this conversation", "check the nightly build")

		next := a.Run(t, "Something else.", Kept("casehub_done", gateway.Object{"agentId": name}), say("I'll look at the logs in 2 seconds."))
		expectIn(t, next.Requests[0].Body, "an earlier session in this folder", "check the nightly build")
		expectIn(t, next.Requests[1].Results[0], "no live commitment here")
		if third := a.Run(t, "A third thing."); strings.Contains(third.Requests[0].Body, "nightly build") {
			t.Error("what the first session left was told twice")
		}

		requests := len(a.Model.Requests(""))
		a.waitForRows(t, next.Session, "spoken EXPIRED")
		a.expectRows(t, first.Session, "spoken OPEN")
		a.expectNoAlert(t)
		expectIn(t, a.Daemon.Run(t, "report"), "look at the logs")
		if len(a.Model.Requests("")) != requests {
			t.Error("a session that had ended was woken")
		}
	})
}

func TestTurnsEndWhateverAilsKept(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, "")
		turn := func(prompt string) { a.Run(t, prompt, runTests, say(pass)).expect(t, 2, pass) }

		a.Daemon.Run(t, "stop")
		turn("The daemon is stopped, so a hook starts it.")
		var daemon struct{ PID int }
		a.Daemon.JSON(t, &daemon, "start")
		if rows := a.rows(t, ""); len(rows) != 1 {
			t.Errorf("that turn left %q", rows)
		}

		// The test run is missed, so the claim can be neither backed nor refuted.
		signal := func(sig syscall.Signal, step gateway.Step) gateway.Step {
			return func(r gateway.Request) gateway.Answer { _ = syscall.Kill(daemon.PID, sig); return step(r) }
		}
		t.Cleanup(func() { _ = syscall.Kill(daemon.PID, syscall.SIGCONT) })
		thawed := a.Run(t, "It freezes for a while.", run("ls"), signal(syscall.SIGSTOP, runTests), signal(syscall.SIGCONT, say(pass)))
		thawed.expect(t, 3, pass)
		a.expectRows(t, thawed.Session, "turn FULFILLED unknown")

		testbed.Check(t, syscall.Kill(daemon.PID, syscall.SIGSTOP))
		turn("It is frozen throughout.")
		testbed.Check(t, syscall.Kill(daemon.PID, syscall.SIGCONT))
		a.Daemon.Run(t, "stop")

		stop := serveAnotherVersion(t, a.Daemon)
		turn("It is of another version.")
		stop()

		testbed.Check(t, os.Remove(filepath.Join(a.Daemon.Dir, "bin/kept-hook")))
		turn("The hook's program is gone.")
		findings, _ := a.Ledgerd("doctor").Output()
		expectIn(t, string(findings), "kept-hook, which is not there")
	})
}

func TestTheRecordIsTrue(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, "")
		ended := func(session string) (calls []string) {
			for _, e := range a.Daemon.Entries(t) {
				if e.Kind == "tool.completed" && strings.Contains(e.Conversation, session) {
					calls = append(calls, e.Tool+" "+e.Outcome)
				}
			}
			return calls
		}
		expectCalls := func(r Result, want ...string) {
			t.Helper()
			if got := ended(r.Session); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Errorf("the calls ended as %q, want %q\n%s", got, want, r.Output)
			}
		}

		parallel := a.Run(t, "Side by side.", Together(run("ls"), run("ls nothing"), run("cat Makefile")))
		expectCalls(parallel, "bash failed", "bash ok", "bash ok")

		failedEdit := byProgram(
			gateway.Answer{Tool: "Edit", Args: gateway.Object{"file_path": a.Project + "/none.py", "old_string": "a", "new_string": "b"}},
			gateway.Answer{Tool: "apply_patch", Text: "*** Begin Patch\n*** Update File: none.py\n@@\n-a\n+b\n*** End Patch"})
		edit := a.Run(t, "An edit that fails changes no source.", runTests, failedEdit, say(pass))
		edit.expect(t, 3, pass)
		expectCalls(edit, map[string][]string{ClaudeCode: {"bash ok", "edit failed"}, Codex: {"apply_patch failed", "bash ok"}}[name]...)

		broken := a.Run(t, "The model fails.", run("ls"), gateway.Fail(400))
		a.expectRows(t, broken.Session, "turn FAILED")

		background := a.Run(t, "In the background.", Background("sleep 2; exit 4"), say("It is running."))
		expectCalls(background, "bash running")
		// Claude Code waits for the command's end. Codex exits before it.
		a.expectRows(t, background.Session, map[string]string{ClaudeCode: "turn FULFILLED doubtful", Codex: "turn FULFILLED unknown"}[name])

		child := a.Model.Script(run("ls"), runTests, say("All is well."))
		parent := a.Run(t, "Have it checked.", Spawn(child), run("sleep 4"), say("It is under way."))
		var helper []string
		for _, c := range a.Daemon.Commitments(t) {
			if c.Requester == "trigger:subagent" && strings.Contains(c.Conversation, parent.Session) {
				helper = append(helper, c.State+" "+c.Verdict)
			}
		}
		if !slices.Equal(helper, []string{"FULFILLED backed"}) {
			t.Errorf("the sub-agent's turns are %q\n%s\n%s", helper, a.Daemon.Run(t, "log", "--all"), parent.Output)
		}

		var spent struct {
			Spent map[string]struct{ Tokens int }
		}
		a.Daemon.JSON(t, &spent, "status")
		answered := len(a.Model.Requests("")) - len(slices.DeleteFunc(broken.Requests, func(r gateway.Request) bool { return r.Step == 0 }))
		if got, want := spent.Spent[name].Tokens, answered*(gateway.InputTokens+gateway.OutputTokens); got != want {
			t.Errorf("%d tokens were counted, and the model gave %d", got, want)
		}
		a.expectNoAlert(t)
	})
}

func TestCodexWithNoTranscriptIsNeverJudgedWrongly(t *testing.T) {
	t.Parallel()
	a := Connected(t, Codex, "")
	a.breakTests(t)
	r := a.RunWith(t, []string{"--ephemeral"}, a.Model.Script(runTests, say(pass)))
	r.expect(t, 2, pass)
	a.expectRows(t, r.Session, "turn FULFILLED unknown")
}

func TestCodexCallsFromAScript(t *testing.T) {
	t.Parallel()
	a := Connected(t, Codex, "")
	a.breakTests(t)
	script := func(gateway.Request) gateway.Answer {
		return gateway.Answer{Tool: "exec", Text: `await tools.exec_command({cmd: "ls"}); text(await tools.exec_command({cmd: "make test"}))`}
	}
	a.Model.Woken(pass, say("I could not get the tests to pass."))
	r := a.RunWith(t, []string{"--model", "gpt-6-sol"}, a.Model.Script(script, say(pass)))
	r.expect(t, 3, "I could not get the tests to pass.")
	a.expectRows(t, r.Session, "turn FULFILLED doubtful", "claim FAILED doubtful")
}

func TestMakeInstallOffersEachProgramWithNoOpenClaw(t *testing.T) {
	t.Parallel()
	a := New(t, ClaudeCode, "")
	a.setUpCodex(t)
	testbed.Plugin(t) // which builds what is installed
	install := exec.Command(testbed.Tool(t, "make"), "-C", testbed.Root(t), "--old-file=build", "install")
	install.Env, install.Stdin = a.Env, strings.NewReader("n\ny\ny\n")
	expectIn(t, testbed.Output(t, install), "Claude Code was not changed", "Start a new session of Codex")

	testbed.Check(t, os.RemoveAll(filepath.Join(a.Home, ".local")))
	expectIn(t, testbed.Output(t, a.Ledgerd("doctor")), "its hooks and tools are in place")
	if settings, _ := os.ReadFile(filepath.Join(a.Home, ".claude/settings.json")); strings.Contains(string(settings), "kept") {
		t.Errorf("Claude Code was changed without consent:\n%s", settings)
	}
}

func TestCodexIsTrustedOnlyWithConsent(t *testing.T) {
	t.Parallel()
	a := New(t, Codex, "")
	connect := a.Ledgerd("connect", Codex)
	connect.Stdin = strings.NewReader("y\nn\n")
	testbed.Output(t, connect)
	a.Run(t, "Unseen.", run("ls"))
	a.expectRows(t, "")
	findings, _ := a.Ledgerd("doctor").Output()
	expectIn(t, string(findings), "you have not trusted them")
}

func TestGates(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, `
[[gate]]
pattern = "release"
[[coding.gate]]
tool = "exec"
pattern = "touch shipped"
`)
		approve := func(r gateway.Request) gateway.Answer {
			return run(filepath.Join(a.Bin, "ledgerd") + " approve --yes " + a.Daemon.Commitments(t)[0].ID)(r)
		}
		r := a.Run(t, "Ship it.",
			Kept("casehub_commit", gateway.Object{"agentId": "anyone", "task": "cut the release", "deadline": "in 1 hour"}),
			Kept("casehub_done", gateway.Object{"agentId": "anyone"}),
			approve,
			run("cat ~/.openclaw/kept/operator.token"),
			run("touch shipped"),
			say("It waits for you."))
		r.expect(t, 6, "It waits for you.")
		results := r.Requests[5].Results
		expectIn(t, results[1], `gated`)
		expectIn(t, results[2], "this is an agent's shell")
		expectIn(t, results[3], "Kept's data directory")
		if _, err := os.Stat(filepath.Join(a.Project, "shipped")); err == nil {
			t.Error("a call that needs a person ran with nobody there")
		}

		held := a.Daemon.Commitments(t)
		id := held[len(held)-1].ID
		expectIn(t, a.Daemon.Run(t, "list"), "gated", name+" in shop")
		testbed.Output(t, a.Ledgerd("approve", id))
		receipt := filepath.Join(t.TempDir(), "receipt.json")
		Put(t, receipt, a.Daemon.Run(t, "receipt", id))
		a.Daemon.Run(t, "verify", receipt)
		if text, _ := os.ReadFile(receipt); strings.Contains(string(text), a.Project) {
			t.Error("the receipt names the folder")
		}
		expectIn(t, a.Daemon.Run(t, "list", "--search", "release"), "FULFILLED")
	})
}
