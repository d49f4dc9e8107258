package commitment

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
)

// awake is how long after their last message a person is taken to be up.
const awake = time.Hour

// holdsWake keeps back the wake-up that is wanted, if it is a pause or quiet hours, and reports whether it did. Quiet
// hours let one through that speaks to another agent.
func (s *step) holdsWake() bool {
	switch {
	case s.Pause != nil && !s.cannotWait(s.Pause.Since):
		e := s.ownEntry(entry.Paused, "")
		e.NotBefore = s.Pause.Until
		s.record(e, "")
	case !s.QuietUntil.IsZero() && (!s.c.ForAnAgent() || s.c.Relaying()) && !s.cannotWait(time.Time{}):
		s.holdWake(entry.CauseQuiet, s.QuietUntil)
	default:
		return false
	}
	return true
}

// cannotWait is true of a reminder for an exact time, and of what a person who has just written or acted waits for.
// What the operator asked for counts only if that was after a time.
func (s *step) cannotWait(askedAfter time.Time) bool {
	c := &s.c
	switch {
	case c.Wake.Wanted == entry.WakeDenied || c.Wake.Wanted == entry.WakeAnswered:
		return true
	case c.Reminder && (c.Exact || len(c.Jobs) > 0) || c.Origin == entry.FromJob:
		return true
	case s.Audience().Asked:
		return s.Now.Sub(c.OpenedAt) < awake && !c.OpenedAt.Before(askedAfter)
	}
	return s.Now.Sub(s.Audience().WroteAt) < awake
}

// holdWake leaves the work, once the hold is over, the time that it has now: the ttl at most, and a grace at least.
func (s *step) holdWake(cause string, until time.Time) {
	e := s.ownEntry(entry.WakeHeld, cause)
	e.NotBefore = until
	if s.c.Overdue() || s.c.Relaying() {
		e.Until = until.Add(s.Grace)
	} else {
		left := max(min(s.c.Deadline.Sub(s.Now), s.TTL), s.Grace)
		e.Deadline = later(until.Add(left), s.c.Deadline)
	}
	s.record(e, "")
}
