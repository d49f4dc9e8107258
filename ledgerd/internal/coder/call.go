package coder

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/observed"
	"kept/guest/reading"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// call is one tool call of one turn.
type call struct {
	*tracker.Call
	id    string
	input string   // its arguments, as JSON
	files []string // that it changes
	// overtaken says that source was edited while it ran. A test run then says nothing of the code as it is.
	overtaken bool
}

// arguments is those of a call that say what it does.
type arguments struct {
	Command  string  `json:"command"` // also a patch
	File     string  `json:"file_path"`
	Notebook string  `json:"notebook_path"`
	Path     string  `json:"path"`
	Action   string  `json:"action"`
	Outcome  string  `json:"outcome"` // of a done
	Timeout  float64 `json:"timeout"` // in milliseconds
}

// likeTools gives, for a tool that the table of package effect lacks, one there that does as little.
var likeTools = map[string]string{
	"skill": "todo_write", "send_user_file": "todo_write", "report_findings": "todo_write",
	"lsp": "read", "task_output": "read", "bash_output": "read",
}

func (h *host) newCall(in *hook, tool *toolCall) *call {
	name, isMCP := strings.CutPrefix(tool.Tool, "mcp__")
	if !isMCP {
		name = effect.SnakeCase(name)
	}
	args, own := decode[arguments](tool.Input), effect.OwnTool(name)
	class := effect.OfTool(cmp.Or(own, likeTools[name], name), args.Action)
	var files []string
	switch {
	case effect.Is(name, effect.Shell):
		class, files = effect.OfCommand(args.Command), effect.ChangedFiles(in.Directory, args.Command)
	case name == effect.Patch:
		class, files = effect.OfPatch(args.Command), effect.PatchedFiles(args.Command)
	case class.Effect == effect.Writes:
		files = []string{cmp.Or(args.File, args.Notebook, args.Path)}
	}
	row, _ := effect.Lookup(name)
	described := tracker.Tool{Name: name, OtherNames: append(slices.Clone(row.Like), tool.Tool), Class: class, Own: own}
	return &call{Call: h.tracker.NewCall(tool.Call, described), id: tool.Call, input: reading.Ends(string(tool.Input), tracker.MaxResult), files: files}
}

func (h *host) callRequested(_ context.Context, s *session, in *hook) Answer {
	t := h.turn(s, in)
	h.endUnhookedCalls(s, t)
	c := h.newCall(in, &in.toolCall)
	const longest = 24 * 3600 * 1000
	h.tracker.CallRequested(t.Turn, c.Call, int64(min(max(decode[arguments](in.Input).Timeout, 0), longest)))
	t.pending = append(t.pending[max(0, len(t.pending)-maxCalls+1):], c)
	answer := h.guard(t, c, in)
	if answer.ForEvent.Permission == "deny" { // no other hook follows
		h.endCall(s, t, c, tracker.Result{Outcome: observed.Failed})
	} else if announcement := c.Announcement(t.Turn); announcement != nil {
		announcement.Args = in.Input
		h.announcements = append(h.announcements, *announcement)
	}
	return answer
}

// response is what a tool's result says of how the call ended.
type response struct {
	IsError     bool
	Success     *bool
	Interrupted bool
	ExitMeaning string // as when grep finds nothing: its exit code was not 0, and Claude Code calls that a success
	Task        string `json:"backgroundTaskId"`
	Status      string
	Agent       string `json:"agentId"`
	CodexAgent  string `json:"agent_id"`
}

var exitCodeInError = regexp.MustCompile(`^Exit code (\d{1,3})\b`)

func (h *host) callEnded(_ context.Context, s *session, in *hook) Answer {
	t := h.turn(s, in)
	c := t.pendingCall(in.Call)
	if c == nil && !h.program.hooksTellAll && slices.Contains(t.endedInStep, in.Call) { // the transcript was quicker
		return Answer{}
	}
	if c == nil {
		c = h.newCall(in, &in.toolCall)
	}
	end, started := h.endOf(t, c, in)
	result := tracker.Result{
		Outcome: end.outcome, ExitCode: end.exitCode, DurationMs: int64(in.DurationMs), Summary: decode[arguments](in.Input).Outcome,
		Output: cmp.Or(in.Error, strings.Join(texts(decode[any](in.Response)), "\n")),
	}
	h.tracker.CloseGate(t.Turn, c.Call, true)
	h.endCall(s, t, c, result)
	if end.outcome == observed.OK {
		h.notePlan(s, t, c, in)
	}
	if started.Ref != "" {
		h.startJob(s, t, c, started)
	} else if end.exitCode != nil { // on Codex, the model has waited for a command of an earlier turn
		h.endCommand(s, in.Call, end, t)
	}
	return Answer{}
}

// endOf returns how a call has ended, and the job that it has left running, if any. That it has a PostToolUse says little:
// Codex gives one whatever the exit code, and Claude Code gives one when a command goes to the background.
func (h *host) endOf(t *turn, c *call, in *hook) (callEnd, wire.Task) {
	r, isShell := decode[response](in.Response), effect.Is(c.Name, effect.Shell)
	if effect.Is(c.Name, effect.Spawn) && !h.program.hooksTellAll { // its result is JSON in a text
		r = decode[response]([]byte(decode[string](in.Response)))
	}
	switch code := exitCodeInError.FindStringSubmatch(in.Error); {
	case in.Interrupt || r.Interrupted:
		return callEnd{outcome: observed.Unknown}, wire.Task{}
	case isShell && code != nil:
		return exited(code[1]), wire.Task{}
	case in.Event == "PostToolUseFailure" || r.IsError || r.Success != nil && !*r.Success:
		return callEnd{outcome: observed.Failed}, wire.Task{}
	case isShell && r.Task != "":
		return callEnd{outcome: observed.Running}, wire.Task{Kind: observed.JobCommand, Ref: r.Task}
	case effect.Is(c.Name, effect.Spawn) && (r.Status == "async_launched" || r.CodexAgent != ""):
		return callEnd{outcome: observed.Running}, wire.Task{Kind: observed.JobSubagent, Ref: cmp.Or(r.Agent, r.CodexAgent)}
	case isShell && !h.program.hooksTellAll:
		if end := t.transcript.calls[in.Call]; end.exitCode != nil {
			return end, wire.Task{}
		}
		return callEnd{outcome: observed.Unknown}, wire.Task{}
	case isShell && r.ExitMeaning == "":
		return exited("0"), wire.Task{}
	}
	return callEnd{outcome: observed.OK}, wire.Task{}
}

func (t *turn) pendingCall(id string) *call {
	if i := slices.IndexFunc(t.pending, func(c *call) bool { return c.id == id }); i >= 0 {
		return t.pending[i]
	}
	return nil
}

func (h *host) endCall(s *session, t *turn, c *call, result tracker.Result) {
	t.pending = slices.DeleteFunc(t.pending, func(other *call) bool { return other == c })
	t.endedInStep = append(t.endedInStep[max(0, len(t.endedInStep)-maxCalls+1):], c.id)
	h.tracker.CloseGate(t.Turn, c.Call, false)
	result.Arguments = c.input
	isSource := func(file string) bool { return effect.IsSource(s.Folder, file) }
	result.EditsSource = result.Outcome != observed.Failed && slices.ContainsFunc(c.files, isSource)
	if c.Class.Effect == effect.Tests && c.overtaken && result.Outcome != observed.Running {
		result.Outcome = observed.Unknown
	}
	for _, other := range t.pending {
		other.overtaken = other.overtaken || result.EditsSource
	}
	passed := h.tracker.CallEnded(t.Turn, c.Call, result) == observed.OK && c.Class.Effect == effect.Tests
	script := c.Own == "" && (c.Class.Effect == effect.Unknown || c.Class.Effect == effect.Other)
	if t != s.latest && s.latest.running() && (passed || script || result.EditsSource) {
		inParent := h.tracker.NewCall(c.id, tracker.Tool{Name: claim.SubAgentPrefix + c.Name, Class: c.Class})
		h.tracker.CallEnded(s.latest.Turn, inParent, result)
	}
}

// batchEnded fails the calls of one step that had no hook of their own: the person refused them, or their input was wrong.
func (h *host) batchEnded(_ context.Context, s *session, in *hook) Answer {
	t := s.latest
	if in.Child != "" {
		t = s.children[in.Child]
	}
	if !t.running() {
		return Answer{}
	}
	for i := range in.Batch {
		tool := &in.Batch[i]
		switch c := t.pendingCall(tool.Call); {
		case c != nil && t.missedHooks:
			h.endCall(s, t, c, tracker.Result{Outcome: observed.Unknown})
		case c != nil:
			h.endCall(s, t, c, tracker.Result{Outcome: observed.Failed})
		case strings.HasPrefix(decode[string](tool.Response), "<tool_use_error>") && !slices.Contains(t.endedInStep, tool.Call):
			c = h.newCall(in, tool)
			h.tracker.CallRequested(t.Turn, c.Call, 0)
			h.endCall(s, t, c, tracker.Result{Outcome: observed.Failed})
		}
	}
	t.endedInStep = nil
	return Answer{}
}

// endUnhookedCalls ends the calls that only the transcript shows to be over, such as a patch that failed on Codex, or a
// command that the model did not wait for. They must be recorded before a later call, which they would otherwise overrule.
func (h *host) endUnhookedCalls(s *session, t *turn) {
	for _, c := range slices.Clone(t.pending) {
		if end := t.transcript.calls[c.id]; end.outcome != "" && end.outcome != observed.Running {
			h.endCall(s, t, c, tracker.Result{Outcome: end.outcome, ExitCode: end.exitCode})
		}
	}
}

// endPendingCalls ends each call that is still open when its turn ends. On Codex, a command may go on as a job.
func (h *host) endPendingCalls(s *session, t *turn, outcome observed.Outcome) {
	for _, c := range slices.Clone(t.pending) {
		end := t.transcript.calls[c.id]
		// A call from a script has no line of its own until it ends.
		unfinished := end.outcome == "" && strings.HasPrefix(c.id, "exec-") && t.transcript.latestID != "" && effect.Is(c.Name, effect.Shell)
		if outcome == observed.OK && (end.outcome == observed.Running || unfinished) {
			h.endCall(s, t, c, tracker.Result{Outcome: observed.Running})
			h.startJob(s, t, c, wire.Task{Kind: observed.JobCommand, Ref: c.id})
			continue
		}
		if end.outcome == "" || end.outcome == observed.Running {
			end.outcome = observed.Unknown
		}
		h.endCall(s, t, c, tracker.Result{Outcome: end.outcome, ExitCode: end.exitCode})
	}
}
