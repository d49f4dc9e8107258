package commitment

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
)

// awake is how long after their last message a person is taken to be up.
const awake = time.Hour

// holdsWake reports whether quiet hours keep a wake-up back. They do not keep back one that speaks to another agent, that
// a person has just asked for, or that is a reminder for an exact time.
func (s *step) holdsWake() bool {
	c := &s.c
	switch {
	case s.QuietUntil.IsZero(), c.ForAnAgent() && !c.Relaying():
		return false
	case c.Wake.Wanted == entry.WakeDenied || c.Wake.Wanted == entry.WakeAnswered:
		return false
	case c.Reminder && (c.Exact || len(c.Jobs) > 0) || c.Origin == entry.FromJob:
		return false
	}
	audience := s.Audience()
	wrote := audience.WroteAt
	if audience.Asked {
		wrote = c.OpenedAt
	}
	return s.Now.Sub(wrote) >= awake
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
