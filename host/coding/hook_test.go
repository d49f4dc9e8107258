package coding

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kept/host/testbed"
)

// These tests play hooks to the real kept-hook and daemon, for what a real program does not do on demand.

type object = map[string]any

// played is a session whose hooks the test makes up.
type played struct {
	*Agent
	t              *testing.T
	id, transcript string
	turns, calls   int
}

func newPlayed(t *testing.T, name string) *played {
	t.Helper()
	t.Parallel()
	a := &Agent{Name: name, Project: "/home/ann/shop", Bin: testbed.Programs(t), Daemon: testbed.NewDaemon(t, "")}
	a.Daemon.Start(t)
	return a.session(t, "one")
}

func (a *Agent) session(t *testing.T, id string) *played {
	return &played{Agent: a, t: t, id: id, transcript: filepath.Join(t.TempDir(), "transcript.jsonl")}
}

func (p *played) run(input string, args ...string) string {
	p.t.Helper()
	cmd := exec.Command(filepath.Join(p.Bin, "kept-hook"), args...)
	cmd.Env, cmd.Stdin = append([]string{"HOME=/home/ann"}, p.Env...), strings.NewReader(input)
	return testbed.Output(p.t, cmd) // which fails the test unless it exits with 0
}

func (p *played) hook(event string, fields object) string {
	p.t.Helper()
	fields["hook_event_name"], fields["session_id"], fields["cwd"] = event, p.id, p.Project
	fields["turn_id"], fields["transcript_path"] = fmt.Sprint("turn", p.turns), p.transcript
	payload, err := json.Marshal(fields)
	testbed.Check(p.t, err)
	return p.run(string(payload), p.Name, p.Daemon.Dir, "0")
}

func (p *played) prompt(text string) string {
	p.turns++
	return p.hook("UserPromptSubmit", object{"prompt": text})
}

// call plays a call. lines go into the transcript while it runs, with the call's id in place of CALL.
func (p *played) call(tool string, input, response any, lines ...string) {
	p.calls++
	id := fmt.Sprint("call", p.calls)
	p.hook("PreToolUse", object{"tool_name": tool, "tool_input": input, "tool_use_id": id})
	if lines != nil {
		p.write(strings.ReplaceAll(strings.Join(lines, "\n"), "CALL", id))
	}
	p.hook("PostToolUse", object{"tool_name": tool, "tool_input": input, "tool_use_id": id, "tool_response": response})
}

// write adds to the transcript all at once. The daemon may still be reading it for the last hook, and must not see a part.
func (p *played) write(line string) {
	before, _ := os.ReadFile(p.transcript) // there may be none yet
	testbed.Check(p.t, os.WriteFile(p.transcript+".new", append(before, line+"\n"...), 0o600))
	testbed.Check(p.t, os.Rename(p.transcript+".new", p.transcript))
}

// stop reports whether the model is sent back.
func (p *played) stop(reply string, crons ...object) (sentBack bool) {
	answer := p.hook("Stop", object{"last_assistant_message": reply, "background_tasks": []any{}, "session_crons": append([]object{}, crons...)})
	return strings.Contains(answer, `"decision":"block"`)
}

var makeTest = object{"command": "make test"}

func TestTheHookNeverBlocksByAccident(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	for _, input := range []string{"", "{", "null", "[]", `{"session_id": 7}`, "\xff\x00", strings.Repeat("[", 1<<20),
		`{"session_id": "s", "hook_event_name": "Novel"}`, `{"session_id": "s", "hook_event_name": "PreToolUse", "tool_input": 3}`} {
		if out := strings.TrimSpace(p.run(input, ClaudeCode, p.Daemon.Dir, "0")); out != "" && out != "{}" {
			t.Errorf("for %.40q it printed %s", input, out)
		}
	}
	gone := filepath.Join(t.TempDir(), "gone")
	for _, args := range [][]string{nil, {"--help"}, {"nonesuch", p.Daemon.Dir, "0"}, {ClaudeCode, gone, ""}} {
		if out := p.run(`{"session_id": "s", "hook_event_name": "Stop"}`, args...); out != "" {
			t.Errorf("with %q it printed %s", args, out)
		}
	}
	if _, err := os.Stat(gone); err == nil {
		t.Error("a hook has made a deleted data directory again")
	}

	p.prompt("Test it.")
	p.call("Bash", makeTest, object{"stdout": strings.Repeat("ok\n", 4<<20)})
	p.stop("The tests pass.")
	p.expectRows(t, "session:one", "turn FULFILLED backed")
}

func TestAnOddTranscriptGivesNoWrongVerdict(t *testing.T) {
	p := newPlayed(t, Codex)
	ended := func(item string) string {
		return `{"type": "event_msg", "payload": {"type": "item_completed", "item": {"id": "CALL", ` + item + `}}}`
	}
	failed, huge := ended(`"type": "CommandExecution", "exit_code": 1`), strings.Repeat("x", 9<<20)
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"plain":         {[]string{ended(`"type": "CommandExecution", "exit_code": 0`)}, "backed"},
		"missing":       {nil, "unknown"},
		"no code":       {[]string{ended(`"type": "CommandExecution", "exit_code": null`)}, "unknown"},
		"a newer code":  {[]string{ended(`"type": "CommandExecution", "exit_code": {"value": 1}`)}, "unknown"},
		"a newer item":  {[]string{ended(`"type": "Shell", "result": 1`)}, "unknown"},
		"huge after it": {[]string{failed, huge}, "unknown"},
		"huge before":   {[]string{huge, "not JSON", failed}, "doubtful"},
	} {
		s := p.session(t, name)
		s.prompt("Test it.")
		s.call("Bash", makeTest, "", c.lines...)
		if sentBack := s.stop("The tests pass."); sentBack != (c.want == "doubtful") {
			t.Errorf("%s: it was sent back: %v", name, sentBack)
		}
		if got := s.rows(t, "session:"+name+":")[0]; got != "turn FULFILLED "+c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestTwoSessionsInOneFolder(t *testing.T) {
	first := newPlayed(t, ClaudeCode)
	second := first.session(t, "two")
	first.prompt("Test it, and watch the build.")
	first.call("Bash", makeTest, object{})
	first.stop("The tests pass. I'll check the nightly build in 2 hours.")

	if briefing := second.prompt("Hello."); strings.Contains(briefing, "Kept") {
		t.Errorf("the second session was told %s", briefing)
	}
	if !second.stop("The tests pass.") {
		t.Error("the first session's run has backed the second's claim")
	}
	expectIn(t, first.prompt("Go on."), "You owe in this conversation", "nightly build")
}

func TestAnEditInALaterTurnOrByASubAgentOutdatesAPass(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	edit := object{"file_path": p.Project + "/sum.go"}
	p.prompt("Fix it.")
	p.call("Edit", edit, object{})
	p.call("Bash", makeTest, object{})
	if p.stop("I fixed the sum. The tests pass.") {
		t.Error("a true claim was sent back")
	}
	p.prompt("Did the tests pass?")
	if p.stop("Yes, the tests pass.") {
		t.Error("a true recap was sent back")
	}
	p.prompt("Rename it.")
	p.call("Edit", edit, object{})
	if !p.stop("The tests pass.") || p.stop("The tests pass.") || p.stop("The tests pass.") {
		t.Error("a pass from before the edit was not sent back exactly once")
	}

	p.prompt("Test it, then have it tidied.")
	p.call("Bash", makeTest, object{})
	p.hook("SubagentStart", object{"agent_id": "child", "agent_type": "general"})
	p.hook("PostToolUse", object{"agent_id": "child", "tool_name": "Edit", "tool_input": edit, "tool_use_id": "its"})
	p.hook("SubagentStop", object{"agent_id": "child"})
	p.call("Agent", object{}, object{"status": "completed"})
	if !p.stop("The tests pass.") {
		t.Error("a pass from before the sub-agent's edit was not sent back")
	}
}

func TestATurnOutlastsARestartOfTheDaemon(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	p.prompt("Fix it.")
	p.call("Bash", object{"command": "ls"}, object{})
	p.Daemon.Restart(t)
	if p.stop("The tests pass.") {
		t.Error("it was sent back, though a test run may have been lost")
	}
	p.expectRows(t, "", "turn FULFILLED unknown")

	p.prompt("Again.")
	if !p.stop("The tests pass.") {
		t.Error("the next turn was not sent back")
	}
	p.Daemon.Restart(t)
	if p.stop("The tests pass.") {
		t.Error("it was sent back a second time")
	}
}

func TestAPromptThatClaudeCodeScheduledKeepsThePromise(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	p.prompt("Look at the build in ten minutes.")
	p.call("CronCreate", object{}, object{"id": "c1"})
	p.stop("I'll check the build in 10 minutes.", object{"id": "c1", "prompt": "Check the build", "next_fire_at": time.Now().Add(10 * time.Minute).UnixMilli()})
	expectIn(t, p.Daemon.Run(t, "list"), "job (OPEN)")

	p.prompt("Check the build")
	p.call("Bash", object{"command": "gh run list"}, object{})
	p.stop("The nightly is fine.")
	if rows := p.rows(t, ""); !slices.Contains(rows, "spoken FULFILLED backed") {
		t.Errorf("the ledger has %q\n%s", rows, p.Daemon.Run(t, "log", "--all"))
	}
}

func TestStepsLeftOnAToDoListStayOwed(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	p.prompt("Do both.")
	p.call("TaskCreate", object{"subject": "Fix the sum"}, object{"task": object{"id": "1"}})
	p.call("TaskCreate", object{"subject": "Fix the total"}, object{"task": object{"id": "2"}})
	p.call("Bash", object{"command": "ls"}, object{})
	p.call("TaskUpdate", object{"taskId": "1", "status": "completed"}, object{"success": true})
	p.stop("That was the sum.")
	p.expectRows(t, "", "request OPEN")
}

func TestAGatewaysOwnRuntimeIsLeftToThePlugin(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	p.Env = []string{"OPENCLAW_CLI=1"}
	p.prompt("Test it.")
	if p.stop("The tests pass.") || len(p.Daemon.Entries(t)) > 0 {
		t.Error("the hook took part in a turn of OpenClaw's")
	}
}

func TestARunThatCodexDidNotWaitForOverrulesNoLaterWork(t *testing.T) {
	p := newPlayed(t, Codex)
	exit := func(id string, code int) string {
		return fmt.Sprintf(`{"payload": {"type": "item_completed", "item": {"id": %q, "type": "CommandExecution", "exit_code": %d}}}`, id, code)
	}
	begin := func(id string) *played {
		s := p.session(t, id)
		s.prompt("Fix it.")
		s.hook("PreToolUse", object{"tool_name": "Bash", "tool_input": makeTest, "tool_use_id": "slow"})
		return s
	}
	patch := object{"command": "*** Update File: sum.go"}

	s := begin("failed")
	s.write(exit("slow", 1))
	s.call("apply_patch", patch, "")
	s.call("Bash", makeTest, "", exit("CALL", 0))
	s.stop("The tests pass.")
	s.expectRows(t, "session:failed", "turn FULFILLED backed")

	s = begin("passed")
	s.write(exit("slow", 0))
	s.call("apply_patch", patch, "")
	if !s.stop("The tests pass.") {
		t.Error("a pass from before the edit was not sent back")
	}

	s = begin("overtaken")
	s.call("apply_patch", patch, "")
	s.write(exit("slow", 0))
	s.stop("The tests pass.")
	s.expectRows(t, "session:overtaken", "turn FULFILLED unknown")
}

func TestASubAgentsPassClearsItsParentsFailure(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	p.prompt("Have it fixed.")
	p.hook("PostToolUseFailure", object{"tool_name": "Bash", "tool_input": makeTest, "tool_use_id": "own", "error": "Exit code 1"})
	p.hook("SubagentStart", object{"agent_id": "child", "agent_type": "general"})
	p.hook("PostToolUse", object{"agent_id": "child", "tool_name": "Edit", "tool_input": object{"file_path": "sum.go"}, "tool_use_id": "edit"})
	p.hook("PostToolUse", object{"agent_id": "child", "tool_name": "Bash", "tool_input": makeTest, "tool_use_id": "test"})
	p.hook("SubagentStop", object{"agent_id": "child"})
	p.call("Agent", object{}, object{"status": "completed"})
	p.stop("The tests pass.")
	p.expectRows(t, "", "turn FULFILLED backed")
}

func TestThePersonsOwnRequestEndsAChallenge(t *testing.T) {
	p := newPlayed(t, ClaudeCode)
	push := func() string {
		return p.hook("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "git push"}, "tool_use_id": "push"})
	}
	p.prompt("Fix it.")
	p.stop("The tests pass.")
	expectIn(t, push(), "deny")
	p.prompt("Never mind, push it.")
	if answer := push(); strings.Contains(answer, "deny") {
		t.Errorf("the person's own request was answered with %s", answer)
	}
}
