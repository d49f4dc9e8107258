package commitment

import (
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// Move gives owed work a new time, as after "Make it 10, not 9". It stays one commitment.
type Move struct {
	Until time.Time
	Exact bool
	// Task is a reminder's words with the new time. It is empty if the old words still do.
	Task string
}

func (m Move) decide(s *step) error {
	if !s.c.Ticking() && s.c.Wait.On != OnJob || s.c.ForAnAgent() {
		return nil
	}
	if s.c.Gate.WasGated() { // a gate has judged those words
		m.Task = ""
	}
	e := s.entry(entry.Moved, "")
	e.Deadline, e.Exact = m.Until, m.Exact
	s.record(e, m.Task)
	return nil
}

// applyMove also lets go of a one-time job that is still set for the old time. What that delivers does not keep the new one.
func (c *Commitment) applyMove(e *entry.Entry) {
	c.Due.Vague, c.Due.Untimed, c.Due.Exact = false, false, e.Exact
	if e.Text != "" {
		c.Terms.Task = e.Text
	}
	c.Jobs = slices.DeleteFunc(slices.Clone(c.Jobs), func(l Link) bool {
		return l.State == observed.JobDue && !l.Recurs && !IsSameTime(l.At, e.Deadline)
	})
	if len(c.Jobs) == 0 {
		c.Jobs = nil
		c.enter(Owed, e)
	}
}

// IsSameTime reports whether two times are so close that reminders for them may be one.
func IsSameTime(a, b time.Time) bool {
	return a.Sub(b).Abs() <= sameTime
}
