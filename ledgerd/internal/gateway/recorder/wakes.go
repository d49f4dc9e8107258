package recorder

import (
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

func (in *batch) wakeStarted(t *commitment.Turn) {
	for _, id := range work.WokenFor(in.Snapshot, t) {
		in.Isolate(id, func() { work.Observe(in.Tx, work.InTurn(t), in.Commitment(id), commitment.WakeStarted{ID: t.Wake}) })
	}
}

// dropLostWakes finds the wake-ups that a gateway has not started and no longer has, so that they are sent again.
func dropLostWakes(tx *writer.Tx, gateway string, holding []string) {
	for c := range tx.In(view.UnstartedIn(gateway)) {
		if !slices.Contains(holding, c.Wake.ID) && !tx.Full() {
			tx.Isolate(c.ID, func() { work.Observe(tx, work.Watchdog, c, commitment.WakeLost{}) })
		}
	}
}
