package commitment

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	// MaxWakes is the wake-ups that one commitment gets, until the operator assigns, extends, answers or denies it.
	MaxWakes = 5
	// maxLost is how often a wake-up that never starts is given out again.
	maxLost = 5
)

// Wake is a commitment's wake-ups. It has at most one at a time, from wake.sent to wake.ended or wake.dropped.
type Wake struct {
	Wanted entry.WakeReason `json:"wanted,omitempty"` // why it needs one that no gateway has fetched yet

	// The present one. Turn is empty until it has started.
	ID      string           `json:"id,omitempty"`
	Reason  entry.WakeReason `json:"reason,omitempty"`
	Gateway string           `json:"gateway,omitempty"`
	Turn    string           `json:"turn,omitempty"`
	Since   time.Time        `json:"since,omitzero"` // when it was sent, and then when it started

	LastStart time.Time `json:"lastStart,omitzero"`
	NotBefore time.Time `json:"notBefore,omitzero"` // the wanted one is delayed until then

	Count int `json:"count,omitempty"` // all that it has had
	Spent int `json:"spent,omitempty"` // of MaxWakes
	Lost  int `json:"lost,omitempty"`
	// CutOff says that a restart ended the last one, which may have done part of the work.
	CutOff bool `json:"cutOff,omitempty"`
	// Stalled says that the last one's answer did no work, and put the work off by less than the ttl.
	Stalled bool `json:"stalled,omitempty"`
	// Crashed says that the last one's turn failed.
	Crashed bool `json:"crashed,omitempty"`
}

// Unstarted reports whether a gateway has a wake-up whose turn has not begun.
func (w *Wake) Unstarted() bool {
	return w.ID != "" && w.Turn == ""
}

// count adds n to the counts of wake-ups. A relay is not counted, because it wakes the asker and not the holder.
func (w *Wake) count(n int) {
	if w.Reason != entry.WakeRelay {
		w.Count, w.Spent = w.Count+n, max(w.Spent+n, 0)
	}
}

// Relaying reports whether the agent that asked for closed work has yet to tell the person.
func (c *Commitment) Relaying() bool {
	return c.Wake.Wanted == entry.WakeRelay || c.Wake.Reason == entry.WakeRelay
}

func (c *Commitment) applyWake(e *entry.Entry) {
	w := &c.Wake
	switch e.Kind {
	case entry.Opened:
		w.Count, w.Spent, w.Stalled = e.Wakes, e.Wakes, e.Cause == entry.CauseStalled
	case entry.WakeSent:
		w.ID, w.Reason, w.Gateway, w.Turn, w.Since = e.Wake, entry.WakeReason(e.Cause), e.Gateway, "", e.At
		w.Wanted = ""
		w.count(1)
	case entry.WakeHeld:
		w.NotBefore = e.NotBefore
	case entry.WakeStarted:
		w.ID, w.Turn, w.Since, w.LastStart = e.Wake, e.Turn, e.At, e.At
	case entry.WakeDropped, entry.WakeEnded:
		if w.Unstarted() { // only a turn costs anything
			w.count(-1)
		}
		if e.Cause == entry.CauseLost {
			w.Lost++
		}
		if e.Outcome == observed.OK {
			w.Stalled = e.Cause == entry.CauseStalled
		}
		w.CutOff = e.Cause == entry.CauseRestart
		w.Crashed = e.Outcome == observed.Failed
		w.ID, w.Reason, w.Gateway, w.Turn, w.Since = "", "", "", "", time.Time{}
	case entry.WakeWithheld, entry.Overdue:
		w.Wanted = ""
	case entry.Assigned, entry.Extended, entry.Resumed, entry.GateDenied:
		if e.Actor == party.Operator {
			w.Spent, w.Lost, w.NotBefore, w.Stalled = 0, 0, time.Time{}, false
		}
	case entry.Delegated, entry.Escalated:
		w.Stalled = false
	default:
	}
	if w.Wanted == entry.WakeDue && !c.Overdue() {
		w.Wanted = ""
	}
	w.Wanted = cmp.Or(e.WakeFor, w.Wanted)
}

// dropUnneededWake takes back a wake-up that has not started, if the work has moved on since it was sent.
func (s *step) dropUnneededWake() {
	c := &s.c
	if !c.Wake.Unstarted() {
		return
	}
	needed := c.Ticking() && c.Wake.Wanted == ""
	switch c.Wake.Reason {
	case entry.WakeRelay:
		needed = true
	case entry.WakeDue:
		needed = needed && c.Overdue()
	case entry.WakeNew:
		needed = needed && c.Offered()
	default:
	}
	if !needed {
		s.dropWake(entry.CauseUnneeded, "")
	}
}

func (s *step) dropWake(cause string, again entry.WakeReason) {
	e := s.ownEntry(entry.WakeDropped, cause)
	e.Wake, e.WakeFor = s.c.Wake.ID, again
	s.record(e, "")
}

// SendWake gives a gateway the wake-up that the commitment wants, unless one of the [wakeStages] stops it.
type SendWake struct {
	ID string
	To Seat
	// Day is the local date whose budget it spends, and Affordable whether that budget has room.
	Day        string
	Affordable bool
}

func (w SendWake) decide(s *step) error {
	reason := s.c.Wake.Wanted
	if s.c.Wake.ID != "" { // its turn's end was never recorded
		s.dropWake(entry.CauseSilence, "")
	}
	if slices.ContainsFunc(wakeStages, func(holdsBack wakeStage) bool { return holdsBack(s, w) }) {
		return nil
	}
	e := s.ownEntry(entry.WakeSent, string(reason))
	e.Wake, e.Day = w.ID, w.Day
	e.Obligor, e.Gateway, e.Conversation = w.To.Agent, w.To.Gateway, w.To.Conversation
	s.record(e, "")
	return nil
}

// WakeLost is the news that a gateway will not start the wake-up that it was given. Another is wanted.
type WakeLost struct {
	// Regrouped says that it was given up only because other work that it was for has moved on.
	Regrouped bool
}

func (l WakeLost) decide(s *step) error {
	switch w := s.c.Wake; {
	case !w.Unstarted():
	case l.Regrouped:
		s.dropWake(entry.CauseUnneeded, w.Reason)
	case w.Lost < maxLost:
		s.dropWake(entry.CauseLost, s.stillWanted(w.Reason))
	default:
		s.dropWake(entry.CauseLost, "")
		if w.Reason == entry.WakeRelay {
			s.tell(s.c.Ending())
		}
	}
	return nil
}

// stillWanted returns the reason for a new wake-up after one was lost or had no effect, or "" if none is needed.
func (s *step) stillWanted(reason entry.WakeReason) entry.WakeReason {
	switch {
	case s.c.Wake.Wanted != "":
		return s.c.Wake.Wanted
	case reason == entry.WakeRelay:
		return reason
	case s.c.Overdue() && reason != entry.WakeNew:
		return entry.WakeDue
	case s.c.Ticking() && reason != entry.WakeDue:
		return reason
	}
	return ""
}

// WakeStarted is the start of a wake-up's turn. It delays the expiry, by turn_ttl at most.
type WakeStarted struct{ ID string }

func (w WakeStarted) decide(s *step) error {
	if s.c.Wake.ID != w.ID || !s.c.Wake.Unstarted() {
		return nil
	}
	e := s.entry(entry.WakeStarted, "")
	e.Wake, e.Until = w.ID, s.Now.Add(s.TurnTTL)
	s.record(e, "")
	return nil
}

// WakeSeat is where its next wake-up runs: with the holder or, for a relay or for work that an agent gave to
// itself, in the conversation that asked.
func (c *Commitment) WakeSeat() Seat {
	if c.Relaying() || !c.ForAnAgent() {
		return c.Home()
	}
	return c.Holder
}
