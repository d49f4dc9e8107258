package work

import (
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Paused says until when Kept is paused, if it is.
type Paused struct {
	Paused bool      `json:"paused"`
	Until  time.Time `json:"until,omitzero"`
}

// Pause delays wake-ups and alerts until a time. It replaces the end of any present pause.
func Pause(tx *writer.Tx, by Caller, when string) (Paused, error) {
	until, err := ParseTyped(tx.Snapshot, when)
	if err != nil {
		return Paused{}, err
	}
	setPause(tx, by, until)
	return Paused{Paused: true, Until: until}, nil
}

// Resume brings the end of the pause forward to now, and reports whether there was one.
func Resume(tx *writer.Tx, by Caller) bool {
	p := tx.Pause()
	if p != nil && p.Until.After(tx.Now) {
		setPause(tx, by, tx.Now)
	}
	return p != nil
}

func setPause(tx *writer.Tx, by Caller, until time.Time) {
	e := by.Entry(entry.PauseSet, "")
	e.Until = until
	tx.Append(e)
}

// PauseIsUp reports whether a pause waits for [EndPause]. So does one that was set while the clock was far ahead.
func PauseIsUp(s writer.Snapshot) bool {
	p := s.Pause()
	return p != nil && (!p.Until.After(s.Now) || s.FarAhead(p.Since))
}

// EndPause releases as many paused commitments as fit in the transaction. After the last one it ends the pause, and raises one
// alert that sums up what was delayed.
func EndPause(tx *writer.Tx) {
	for c := range tx.In(view.Paused) {
		if tx.Full() {
			return
		}
		tx.IsolateIn(view.Paused, c, func() { Observe(tx, Watchdog, c, commitment.PauseOver{}) })
	}
	commitments, alerts := tx.HeldByPause()
	summary := Watchdog.Entry(entry.AlertRaised, "")
	summary.Alert, summary.Count, summary.DurationMs = entry.AlertUnpaused, commitments, max(tx.Now.Sub(tx.Pause().Since), 0).Milliseconds()
	tx.Append(Watchdog.Entry(entry.PauseEnded, ""))
	if commitments+alerts > 0 {
		tx.Append(summary)
	}
}
