package recorder

import (
	"slices"
	"strconv"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

func (in *batch) wakeStarted(t *commitment.Turn) {
	for _, id := range work.WokenFor(in.Snapshot, t) {
		in.Isolate(id, func() { work.Observe(in.Tx, work.InTurn(t), in.Commitment(id), commitment.WakeStarted{ID: t.Wake}) })
	}
}

// dropLostWakes has the wake-ups given out again that a gateway has neither started nor still holds.
func dropLostWakes(tx *writer.Tx, gateway string, holding []string) {
	for c := range tx.In(view.UnstartedIn(gateway)) {
		if !slices.Contains(holding, c.Wake.ID) && !tx.Full() {
			tx.Isolate(c.ID, func() { work.Observe(tx, work.Watchdog, c, commitment.WakeLost{}) })
		}
	}
}

// noticeSent takes a gateway's word on a notice, whose id is its commitment's and the number of its entry.
func (in *batch) noticeSent(ev *wire.Event) {
	id, number, _ := strings.Cut(ev.Notice, "/")
	seq, err := strconv.ParseInt(number, 10, 64)
	c := in.Commitment(id)
	if err == nil && c != nil && work.Tells(in.Snapshot, roster.Gateway(in.State, in.gateway), c) {
		work.Observe(in.Tx, work.Watchdog, c, commitment.NoticeSent{Seq: seq, Outcome: entry.Outcome(ev.Outcome)})
	}
}
