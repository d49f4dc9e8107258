package commitment

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
)

// TimeUp is the watchdog's look at a commitment whose CheckAt has come.
type TimeUp struct {
	// Resumed is when the daemon last began to watch, after downtime or sleep. Nobody is blamed for what
	// fell due before it.
	Resumed time.Time
	// Turn is the commitment's own turn or its running wake-up, if it has either.
	Turn *Turn
	// WakeQueued says that a living gateway holds its wake-up until the conversation is free.
	WakeQueued bool
}

func (t TimeUp) decide(s *step) error {
	c := &s.c
	unwatched := c.CheckAt.Before(t.Resumed)
	// Extending by nothing would fall due again at once, for ever.
	extensible := s.Grace > 0
	switch {
	case s.Pause != nil && c.Wait.On != OnJob && (c.Wait.On != InTurn || !t.Turn.Running(s.Now)):
		t.waitOutPause(s)
	case c.Wait.On == InTurn:
		t.checkTurn(s, unwatched)
	case c.Wait.On == OnPerson:
		s.close(s.entry(entry.Cancelled, entry.CauseUnanswered), "")
	case c.Kind().NoGrace && c.Ticking():
		t.endUnlessUnderWay(s, unwatched)
	case c.Wait.On == OnJob && unwatched:
		s.allowCatchUp(entry.CauseDowntime)
	case c.Wait.On == OnJob: // which follow looks into
	case c.Ticking() && !c.Overdue():
		t.markOverdue(s, unwatched)
	case extensible && unwatched:
		s.extendGrace(entry.CauseDowntime)
	case extensible && t.WakeQueued && s.Now.Sub(c.Wake.Since) < s.TurnTTL:
		s.extendGrace(entry.CauseTurn)
	case c.Live():
		s.expire("")
	default: // the relay came to nothing
		if c.Wake.ID != "" {
			s.dropWake(entry.CauseSilence, "")
		}
		if c.Wake.Wanted != "" {
			s.record(s.entry(entry.WakeWithheld, ""), "")
		}
		s.tell(c.Ending())
	}
	return nil
}

// checkTurn lets a turn live for as long as it shows life.
func (t TimeUp) checkTurn(s *step, unwatched bool) {
	e := s.entry(entry.Extended, "")
	switch {
	case t.Turn.Running(s.Now):
		e.Cause, e.Deadline = entry.CauseTurn, t.Turn.AliveUntil
	case unwatched:
		e.Cause, e.Deadline = entry.CauseDowntime, s.Now.Add(s.TurnTTL)
	default:
		s.expire(entry.CauseSilence)
		return
	}
	s.record(e, "")
}

// endUnlessUnderWay waits for a challenge or a review that is on its way or at work, and no longer. A broadcast keeps
// to its time.
func (t TimeUp) endUnlessUnderWay(s *step, unwatched bool) {
	underWay := (t.WakeQueued || t.Turn.Running(s.Now)) && s.Now.Sub(s.c.Wake.Since) < s.TurnTTL
	if s.c.Kind().IsBallot() && s.c.Poll.Gate == "" {
		underWay = false
	}
	if s.Grace == 0 || !underWay && !unwatched {
		s.leaveUnsettled()
		return
	}
	e := s.entry(entry.Extended, entry.CauseTurn)
	e.Deadline = s.Now.Add(s.Grace)
	s.record(e, "")
}

// markOverdue begins the grace period. A wake-up that is on its way or at work is not sent a second time.
func (t TimeUp) markOverdue(s *step, unwatched bool) {
	if s.c.Wake.Turn != "" && !t.Turn.Running(s.Now) {
		s.dropWake(entry.CauseSilence, "")
	}
	e := s.entry(entry.Overdue, "")
	e.Until = s.Now.Add(s.Grace)
	if unwatched {
		e.Cause = entry.CauseDowntime
	}
	switch w := s.c.Wake; {
	case w.Wanted != "":
		e.WakeFor = w.Wanted
	case w.ID == "":
		e.WakeFor = s.wakeFor(s.c.Holder.Agent, entry.WakeDue)
	}
	if s.c.Wake.Turn != "" {
		e.Until = later(e.Until, s.c.Wake.Since.Add(s.TurnTTL))
	}
	s.record(e, "")
}

func (s *step) extendGrace(cause string) {
	e := s.entry(entry.GraceExtended, cause)
	e.Until = s.Now.Add(s.Grace)
	s.record(e, "")
}

// expire alerts, unless the operator has already been told that the work is stuck. The digest then has it.
func (s *step) expire(cause string) {
	s.close(s.entry(entry.Expired, cause), "")
	if !s.c.Told.Alerted {
		s.alert(entry.AlertExpired)
	}
}
