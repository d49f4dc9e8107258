package view

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

const pauseKey = "pause"

type pause struct {
	commitment.Pause
	Released int   `json:"released,omitempty"`
	Alerts   int64 `json:"alerts,omitempty"` // how many had been raised when it began
}

// Pause returns the present pause, or nil. One whose time is up lasts until the watchdog has ended it.
func (s State) Pause() *commitment.Pause {
	if p := s.pause(); p != nil {
		return &p.Pause
	}
	return nil
}

// HeldByPause counts the commitments that the present pause delayed and has released, and the alerts that were raised in it.
func (s State) HeldByPause() (commitments, alerts int) {
	p := s.pause()
	return p.Released, int(s.AlertCount() - p.Alerts)
}

func (s State) pause() *pause {
	return store.GetOrZero[*pause](s.Tx, store.Alerts, pauseKey)
}

func (s State) applyToPause(e *entry.Entry) {
	switch e.Kind {
	case entry.PauseSet:
		update(s, store.Alerts, pauseKey, func(p *pause) {
			if p.Until.IsZero() {
				p.Since, p.Alerts = e.At, s.AlertCount()
			}
			p.Until = e.Until
		})
	case entry.Unpaused:
		update(s, store.Alerts, pauseKey, func(p *pause) { p.Released++ })
	case entry.PauseEnded:
		s.Tx.Delete(store.Alerts, pauseKey)
	default:
	}
}
