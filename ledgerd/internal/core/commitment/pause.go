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

// afterPause is how long a question whose week ran out in a pause still waits.
const afterPause = 24 * time.Hour

// waitOutPause puts off whatever the watchdog would now do. Work falls overdue as ever, so that its wake-up is wanted.
func (t TimeUp) waitOutPause(s *step) {
	if s.c.Ticking() && !s.c.Overdue() && !s.c.Kind().NoGrace {
		t.markOverdue(s, false)
	}
	s.recordTimer(entry.Paused, s.Pause.Until.Add(s.Grace))
}

// PauseOver is the end of the pause that a commitment has waited for. It then has its grace.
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

// recordTimer moves the wait that is running out, if one is. A deadline that somebody named stays.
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
