package commitment

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
)

// TimeUp is the event that a commitment's CheckAt has come. The watchdog sends it.
type TimeUp struct {
	// Resumed is when the daemon last began to watch, after downtime or sleep. Nobody is blamed for what
	// fell due before it.
	Resumed time.Time
	// Turn is the commitment's own turn or its running wake-up, if it has either.
	Turn *Turn
	// AwaitsReading says that Turn has ended, and that its end is not settled until the reader has answered.
	AwaitsReading bool
	// WakeQueued says that a connected gateway has the wake-up, and will start it when the conversation is free.
	WakeQueued bool
}

func (t TimeUp) decide(s *step) error {
	c := &s.c
	unwatched := c.CheckAt.Before(t.Resumed)
	// Extending by nothing would fall due again at once, for ever.
	extensible := s.Grace > 0
	switch {
	case s.Pause != nil && c.Wait.On != OnJob && (c.Wait.On != InTurn || !t.turnGoesOn(s)):
		t.waitOutPause(s)
	case c.Wait.On == InTurn:
		t.checkTurn(s, unwatched)
	case c.Wait.On == OnPerson && unwatched: // the answer may have come, or could not be taken
		e := s.ownEntry(entry.GraceExtended, entry.CauseDowntime)
		e.Until = s.Now.Add(afterPause)
		s.record(e, "")
	case c.Wait.On == OnPerson:
		s.close(s.entry(entry.Cancelled, entry.CauseUnanswered), "")
	case c.Lack().NoWake && c.Ticking() && c.Due.Untimed:
		t.endUnwoken(s, unwatched)
	case c.Kind().NoGrace && c.Ticking():
		t.endUnlessUnderWay(s, unwatched)
	case c.Wait.On == OnJob && unwatched:
		s.allowCatchUp(entry.CauseDowntime)
	case c.Wait.On == OnJob: // syncWithJobs handles this, after the event
	case c.Ticking() && !c.Overdue():
		t.markOverdue(s, unwatched)
	case extensible && unwatched:
		s.extendGrace(entry.CauseDowntime)
	case extensible && t.WakeQueued && s.Now.Sub(c.Wake.Since) < s.TurnTTL:
		s.extendGrace(entry.CauseTurn)
	case extensible && t.AwaitsReading:
		s.extendGrace(entry.CauseTurn)
	case c.Live():
		s.expire("")
	default: // closed work, whose asker did not tell the person in time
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

func (t TimeUp) turnGoesOn(s *step) bool {
	return t.Turn.Running(s.Now) || t.AwaitsReading
}

// checkTurn extends the deadline of a turn that is still active, and expires a turn that has gone silent.
func (t TimeUp) checkTurn(s *step, unwatched bool) {
	e := s.entry(entry.Extended, "")
	switch {
	case t.Turn.Running(s.Now):
		e.Cause, e.Deadline = entry.CauseTurn, t.Turn.AliveUntil
	case t.AwaitsReading:
		e.Cause, e.Deadline = entry.CauseTurn, s.Now.Add(time.Minute)
	case unwatched:
		e.Cause, e.Deadline = entry.CauseDowntime, s.Now.Add(s.TurnTTL)
	default:
		s.expire(entry.CauseSilence)
		return
	}
	s.record(e, "")
}

// endUnlessUnderWay closes a challenge or a ballot at its deadline. A challenge or a review gets more time while its wake-up is
// queued or running; an answer to a broadcast does not. All get more time after the daemon's downtime.
func (t TimeUp) endUnlessUnderWay(s *step, unwatched bool) {
	underWay := (t.WakeQueued || t.turnGoesOn(s)) && s.Now.Sub(s.c.Wake.Since) < s.TurnTTL
	if s.c.Kind().IsBallot() && s.c.Poll.Gate == "" {
		underWay = false
	}
	if s.Grace == 0 || !underWay && !unwatched {
		s.expireWithoutAlert()
		return
	}
	e := s.entry(entry.Extended, entry.CauseTurn)
	e.Deadline = s.Now.Add(s.Grace)
	s.record(e, "")
}

// markOverdue begins the grace period and asks for a wake-up, unless one is already queued or running.
func (t TimeUp) markOverdue(s *step, unwatched bool) {
	if s.c.Wake.Turn != "" && !t.turnGoesOn(s) {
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

// expire closes the work as expired and raises an alert. If the operator already knows that the work is stuck, or has ended
// the session that owed it, the expiry is only in the digest.
func (s *step) expire(cause string) {
	if s.c.tellsOfExpiry() {
		s.miss()
		return
	}
	s.close(s.entry(entry.Expired, cause), "")
	if !s.c.Told.Alerted && !s.Audience().Gone {
		s.alert(entry.AlertExpired)
	}
}
