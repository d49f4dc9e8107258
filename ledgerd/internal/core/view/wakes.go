package view

import (
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Wake is a wake-up that was given to a gateway.
type Wake struct {
	Agent       string           `json:"agent"`
	Reason      entry.WakeReason `json:"reason"`
	Commitments []string         `json:"commitments"`
}

// Wake returns a wake-up, or nil.
func (s State) Wake(id string) *Wake {
	return get[Wake](s, store.Wakes, id)
}

// WakesOn is how many wake-ups agent got on a local date.
func (s State) WakesOn(day, agent string) int {
	return int(s.counter(wakeCounter(day, agent)))
}

func wakeCounter(day, agent string) string {
	return "#wakes/" + store.Key(day, agent)
}

func (s State) applyToWake(e *entry.Entry, reason entry.WakeReason) {
	update(s, store.Wakes, store.Key(e.Wake), func(w *Wake) {
		if w.Agent == "" {
			w.Agent, w.Reason = e.Obligor, reason
			s.count(wakeCounter(e.Day, e.Obligor), 1)
		}
		w.Commitments = append(w.Commitments, e.Commitment)
	})
}
