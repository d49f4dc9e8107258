package commitment

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
)

// Pause is a time in which the operator wants no wake-up and no alert, and nothing expires.
type Pause struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
}

// afterPause is the extra time that a question gets if its [MaxWaiting] ran out during a pause, or while the daemon was down.
const afterPause = 24 * time.Hour

// waitOutPause delays the watchdog's next step until the pause ends. Work still becomes overdue, so it gets its wake-up then.
func (t TimeUp) waitOutPause(s *step) {
	if s.c.Ticking() && !s.c.Overdue() && !s.c.Kind().NoGrace {
		t.markOverdue(s, false)
	}
	s.recordTimer(entry.Paused, s.Pause.Until.Add(s.Grace))
}

// PauseOver is the end of the pause that a commitment has waited for. The commitment gets a full grace period from now.
type PauseOver struct{}

func (PauseOver) decide(s *step) error {
	until := s.Now.Add(s.Grace)
	switch c := &s.c; {
	case c.Wait.On == OnPerson:
		until = s.Now.Add(afterPause)
	case c.Wake.Turn != "":
		until = later(until, c.Wake.Since.Add(s.TurnTTL))
	}
	s.recordTimer(entry.Unpaused, until)
	return nil
}

// recordTimer moves the current time limit, such as the end of grace, to until. It never moves a deadline that somebody stated.
func (s *step) recordTimer(kind entry.Kind, until time.Time) {
	e := s.ownEntry(kind, "")
	switch c := &s.c; {
	case c.Wait.On == InTurn || c.Kind().NoGrace && c.Ticking():
		e.Deadline = until
	case c.Overdue() || c.Relaying() || c.Wait.On == OnPerson:
		e.Until = until
	}
	s.record(e, "")
}

func (c *Commitment) applyPause(before *Commitment, e *entry.Entry) {
	switch {
	case e.Kind == entry.Paused:
		c.Paused, c.Wake.NotBefore = true, later(c.Wake.NotBefore, e.NotBefore)
	case c.Paused && (e.Kind == entry.Unpaused || c.Wait.On != before.Wait.On):
		c.Paused, c.Wake.NotBefore = false, time.Time{}
	}
	if (e.Kind == entry.Paused || e.Kind == entry.Unpaused) && !e.Until.IsZero() {
		c.Wait.Until = e.Until
	}
}
