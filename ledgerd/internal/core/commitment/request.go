package commitment

import (
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	// settleTime is how long a request waits before its wake-up, so that the person can drop the work.
	settleTime = 20 * time.Second
	// excuseTime is how long the host is given to tell the person that a turn has failed, which is slow on a busy machine.
	excuseTime = 40 * time.Second
	// RecoveryTime is how long a gateway that has restarted is given to take up a message by itself.
	RecoveryTime = 45 * time.Second
	// resendTime is how long the plugin may take to send an answer again, and to say how that went.
	resendTime = 10 * time.Minute
	// resultTime is how long after a job's end the host is given to bring the person its result.
	resultTime = 30 * time.Second
)

// Lack is how the rules treat the requests that lack one thing.
type Lack struct {
	// Task stands for the request, whose own words are not stored.
	Task string
	// Wait is the time from its opening to its deadline.
	Wait time.Duration
	// NoWake says that a model cannot help. At its deadline the person is told, or else the operator.
	NoWake bool
	// MetByReply says that the person's next answered message deals with it.
	MetByReply bool
	// AfterRestart says that the gateway may yet deal with it by itself, once it has started again.
	AfterRestart bool
	// MayNeedNothing says that the agent is believed if it says that no answer was called for.
	MayNeedNothing bool
	// OnlyLooks says that its wake-up has the limits of a challenge, since only a model says that something is missing.
	OnlyLooks bool
}

var lacks = map[observed.Lack]Lack{
	observed.NoAnswer:    {Task: "a message that got no answer", Wait: excuseTime, MetByReply: true, MayNeedNothing: true},
	observed.NoResult:    {Task: "a result that was to follow", Wait: settleTime},
	observed.Interrupted: {Task: "a message whose turn a restart ended", Wait: RecoveryTime, MetByReply: true, AfterRestart: true},
	observed.StepsLeft:   {Task: "a plan with steps left", Wait: settleTime, MetByReply: true},
	observed.PartLeft:    {Task: "a part of a request that was left out", Wait: settleTime, OnlyLooks: true, MayNeedNothing: true},
	observed.NoRun:       {Task: "a message that was lost in a restart", Wait: RecoveryTime, NoWake: true, AfterRestart: true},
	observed.SendCut:     {Task: "an answer that a restart cut off", Wait: RecoveryTime, NoWake: true, AfterRestart: true},
	observed.SendFailed:  {Task: "an answer that could not be sent", Wait: resendTime, NoWake: true},
}

// LackOf returns how the rules treat a lack. It is the zero Lack for a word that is none.
func LackOf(lack observed.Lack) Lack {
	return lacks[lack]
}

// Lack is the zero Lack unless c is a request.
func (c *Commitment) Lack() Lack {
	return LackOf(c.Terms.Lack)
}

// Unfinished makes a turn's own commitment a request, so that it stays owed after the turn.
type Unfinished struct{ Lack observed.Lack }

func (u Unfinished) decide(s *step) error {
	lack := LackOf(u.Lack)
	e := s.entry(entry.Unfinished, string(u.Lack))
	e.Origin, e.Deadline, e.Vague = entry.FromRequest, s.Now.Add(lack.Wait), true
	s.record(e, lack.Task)
	return nil
}

func (c *Commitment) applyUnfinished(e *entry.Entry) {
	c.enter(Owed, e)
	c.Terms.Origin, c.Terms.Lack, c.Terms.Task = e.Origin, observed.Lack(e.Cause), e.Text
	c.Due.First, c.Due.Vague, c.Due.Untimed = e.Deadline, true, true
}

// Plan is how far the agent's plan for the work has got.
type Plan struct {
	observed.Progress
	// DoneAtWake is how many steps were done when the latest wake-up began.
	DoneAtWake int `json:"doneAtWake,omitempty"`
}

// Planned is a change in the progress of the agent's plan.
type Planned struct{ observed.Progress }

func (p Planned) decide(s *step) error {
	if s.c.Live() && s.c.Notes.Plan.Progress != p.Progress {
		e := s.entry(entry.Planned, "")
		e.Progress = &p.Progress
		s.record(e, "")
	}
	return nil
}

// AwaitHost sets the time for which a request is left to its host, before Kept acts on it.
type AwaitHost struct {
	// Recovering says that the host is still taking up the messages from before its restart, or that a reply which may
	// settle this one is being read. Otherwise the host has tried this one.
	Recovering bool
}

func (a AwaitHost) decide(s *step) error {
	if !s.c.Ticking() || s.c.Wake.Count > 0 && !s.c.Wake.Unstarted() {
		return nil
	}
	e := s.ownEntry(entry.Extended, entry.CauseRestart)
	e.Deadline, e.Vague = s.Now.Add(settleTime), true
	if a.Recovering {
		e.Deadline = s.Now.Add(RecoveryTime)
	}
	s.record(e, "")
	return nil
}

// RequestOver closes a request that needs nothing more from Kept, and has no result to show. The person knows why.
type RequestOver struct {
	// Kind is [entry.Failed] or [entry.Cancelled].
	Kind  entry.Kind
	Cause string
}

func (r RequestOver) decide(s *step) error {
	if s.c.Kind().Request && s.c.Live() && !s.c.Gate.WasGated() {
		s.close(s.ownEntry(r.Kind, r.Cause), "")
	}
	return nil
}

// ResendFailed is the news that Kept could not send an answer again either.
type ResendFailed struct{}

func (ResendFailed) decide(s *step) error {
	if s.c.Live() {
		s.close(s.ownEntry(entry.Failed, string(observed.SendFailed)), "")
		s.undelivered()
	}
	return nil
}

// endUnwoken ends, at its deadline, a request that no model can help with.
func (t TimeUp) endUnwoken(s *step, unwatched bool) {
	switch {
	case unwatched || t.Turn.Running(s.Now): // news of it may be in the gateway's spool, or it may be queued behind that turn
		e := s.entry(entry.Extended, entry.CauseRestart)
		e.Deadline, e.Vague = s.Now.Add(RecoveryTime), true
		s.record(e, "")
	case s.c.Terms.Lack == observed.SendFailed:
		_ = ResendFailed{}.decide(s) // which refuses nothing
	default:
		s.close(s.entry(entry.Failed, entry.CauseRestart), "")
		s.tell(entry.NewsUnanswered)
	}
}

// settleRequest takes the end of a request's wake-up, and reports whether that leaves nothing for the general rules. A
// wake-up that moves a plan on earns another. One that gets no further is the last.
func (w WakeEnded) settleRequest(s *step, wake Wake) (settled bool) {
	if w.Acted || w.LeavesJob {
		return false
	}
	plan, ending := s.c.Notes.Plan, w.ending(s, wake.Reason)
	goesOn := ending == "" || ending == observed.GaveResult || ending == observed.NeedsLonger && w.TaggedUntil.IsZero() && !w.namesTime()
	onlyTalked := w.Idle && plan.Unfinished() && (w.Ending == "" || ending == observed.NeedsLonger)
	switch {
	case w.Outcome == observed.Aborted:
		s.close(s.entry(entry.Cancelled, entry.CauseTurn), "")
	case wake.Stalled && s.c.Wake.Stalled:
		s.miss()
	case w.Outcome == observed.OK && !goesOn:
		return false
	case w.LeavesSteps && plan.Done > plan.DoneAtWake:
		e := s.entry(entry.Extended, entry.CausePlan)
		e.Deadline, e.Vague = s.Now.Add(settleTime), true
		s.record(e, "")
	case w.Undelivered: // which raises its own alert
		return false
	case w.Outcome != observed.OK || ending == "" || w.LeavesSteps || onlyTalked:
		s.miss()
	default:
		return false
	}
	return true
}

func (w WakeEnded) namesTime() bool {
	return slices.ContainsFunc(w.Promises, func(p Promise) bool { return !p.Vague && !p.Starting })
}
