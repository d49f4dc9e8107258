package view

import (
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Wake is a wake-up that was given to a gateway.
type Wake struct {
	Agent       string   `json:"agent"`
	Day         string   `json:"day"`
	Commitments []string `json:"commitments"`
	Challenge   bool     `json:"challenge,omitempty"`
	// Outdated says that its message names work for which it is no longer needed.
	Outdated bool `json:"outdated,omitempty"`
}

// Wake returns a wake-up, or nil.
func (s State) Wake(id string) *Wake {
	return get[Wake](s, store.Wakes, id)
}

// WakesOn is how many wake-ups agent got on a local date: its challenges, or all the others.
func (s State) WakesOn(day, agent string, challenges bool) int {
	return int(s.counter(Wake{Day: day, Agent: agent, Challenge: challenges}.counter()))
}

func (w Wake) counter() string {
	if w.Challenge {
		return "#challenges/" + store.Key(w.Day, w.Agent)
	}
	return "#wakes/" + store.Key(w.Day, w.Agent)
}

// applyToWake counts a wake-up against its day's budget as soon as it is sent, so that a burst cannot exceed the budget. The
// count is taken back if no turn starts.
func (s State) applyToWake(e *entry.Entry, before *commitment.Commitment) {
	change := func(f func(*Wake)) { update(s, store.Wakes, store.Key(e.Wake), f) }
	switch {
	case e.Kind == entry.WakeSent:
		change(func(w *Wake) {
			if w.Agent == "" {
				w.Agent, w.Day, w.Challenge = e.Obligor, e.Day, e.Cause == string(entry.WakeChallenge)
				s.count(w.counter(), 1)
			}
			w.Commitments = append(w.Commitments, e.Commitment)
		})
	case e.Kind == entry.WakeDropped && before.Wake.Unstarted():
		change(func(w *Wake) {
			w.Commitments = slices.DeleteFunc(w.Commitments, func(id string) bool { return id == e.Commitment })
			w.Outdated = true
			if len(w.Commitments) == 0 {
				s.count(w.counter(), -1)
			}
		})
	}
}
