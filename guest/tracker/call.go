package tracker

import (
	"slices"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// Tool describes one call of a tool.
type Tool struct {
	Name string
	// OtherNames is what else the operator's rules may call it.
	OtherNames []string
	// Class has no effect if the call only wraps other calls.
	Class effect.Class
	// Own is the bare name of one of Kept's tools, such as casehub_done. It is empty for any other tool.
	Own string
	// Replies says that the call is a message to the turn's own chat, which is no work.
	Replies bool
}

// Call is one tool call of one turn.
type Call struct {
	Tool
	id               string
	work             bool
	requested, ended bool
	approval         *approval // set once a gate has matched it
}

// NewCall names a call, and reports nothing. id is the host's.
func (tr *Tracker) NewCall(id string, tool Tool) *Call {
	return &Call{Tool: tool, id: bounded.ID(id), work: tr.isWork(tool)}
}

// Requested reports whether [Tracker.CallRequested] was called.
func (c *Call) Requested() bool { return c.requested }

// Ended reports whether [Tracker.CallEnded] was called.
func (c *Call) Ended() bool { return c.ended }

func (tr *Tracker) isWork(tool Tool) bool {
	if tool.Replies || tool.Class.Effect == "" || tool.Class.Effect == effect.Plans || tool.Own != "" {
		return false
	}
	for _, glob := range tr.excluded {
		if glob.MatchString(tool.Name) || slices.ContainsFunc(tool.OtherNames, glob.MatchString) {
			return false
		}
	}
	return true
}

func (c *Call) event(kind wire.Kind, t *Turn) wire.Event {
	e := t.Event(kind)
	e.Tool, e.Call = bounded.ID(c.Name), c.id
	return e
}

// CallRequested is called once, before a call runs. A turn's first work opens its commitment. timeoutMs is the time
// that the call says it may take, or 0.
func (tr *Tracker) CallRequested(t *Turn, c *Call, timeoutMs int64) {
	c.requested = true
	if c.work {
		t.speech.beforeWork = len(t.speech.messages)
	}
	e := c.event(wire.ToolRequested, t)
	e.Work, e.TimeoutMs = c.work, timeoutMs
	t.addAudience(&e)
	if c.work && tr.settings.AutoCommit && t.mayOpen() {
		t.opened = true
		e.Opens, e.Trigger, e.Run, e.Parent = true, t.Trigger, t.Run, t.parent
		e.Label, e.Request = tr.jobName(t), tr.request(t)
		e.Progress = t.progress()
	}
	tr.Report(e)
}

// Announcement tells the daemon which turn is about to call one of Kept's tools. It is nil for any other tool.
func (c *Call) Announcement(t *Turn) *wire.Announcement {
	if c.Own == "" {
		return nil
	}
	return &wire.Announcement{Turn: t.ID, Call: c.id, Tool: c.Own, Owner: t.Owner, Agent: t.Agent, Conversation: t.Conversation}
}

// Result is how a call ended.
type Result struct {
	Outcome    observed.Outcome
	DurationMs int64
	ExitCode   *int
	// EndOf is the background command whose exit status the call has fetched, or nil. The call then counts as that command.
	EndOf *Job
	// OnlyWords says that the call sent the turn's own chat a text and nothing else. A claim cannot rest on that.
	OnlyWords bool
	// EditsSource says that the call has changed the project's source code.
	EditsSource bool
	// Summary is the outcome that the agent gave to casehub_done.
	Summary string
	// Arguments, as JSON, and Output are for the reader. They are held in memory until it has answered, and are in no event.
	Arguments, Output string
}

// CallEnded is called once for a call, even one whose request was missed. It returns the outcome as it is recorded:
// `npm test | tail` exits with the status of tail, so its outcome is unknown.
func (tr *Tracker) CallEnded(t *Turn, c *Call, r Result) observed.Outcome {
	c.ended = true
	e := c.event(wire.ToolCompleted, t)
	e.Work, e.Outcome, e.DurationMs, e.ExitCode = c.work, r.Outcome, r.DurationMs, r.ExitCode
	class := c.Class
	if r.EndOf != nil {
		class = r.EndOf.class
	}
	switch {
	case class.Status.Shows(r.Outcome == observed.Failed):
	case r.Outcome == observed.Running: // so that a good end of its job backs no claim
		class.Effect = effect.Unknown
	case r.ExitCode != nil || r.Outcome == observed.OK:
		e.Outcome = observed.Unknown
	}
	if !r.OnlyWords && class.Effect != "" {
		e.Effect, e.EditsSource = class.Effect, r.EditsSource
		tr.noteCall(t, c, r, e.Outcome)
		t.callCount++
		t.calls = t.calls.With(claim.Call{
			Tool: e.Tool, Effect: e.Effect, Outcome: claim.Outcome(e.Outcome), Seq: t.callCount, Aside: !c.work, EditsSource: r.EditsSource,
		})
	}
	tr.Report(e)

	switch {
	case c.Own == "casehub_commit" && e.Outcome == observed.OK:
		t.committed = true
	case c.Own == "casehub_done" && e.Outcome != observed.Failed:
		claims := slices.Concat(t.speech.doneClaims, claim.InOutcome(r.Summary))
		t.speech.doneClaims = claims[:min(len(claims), claim.Max)]
	}
	return e.Outcome
}
