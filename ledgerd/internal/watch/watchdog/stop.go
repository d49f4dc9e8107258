package watchdog

import (
	"context"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// ChallengeAtStop returns the challenge that a coding agent's turn has just earned, or nil. Its program can send the
// model back before it ends the turn. It does that once a turn, so the day's budget of challenges does not apply.
func ChallengeAtStop(ctx context.Context, w *writer.Writer, p roster.Producer, in commitment.Place, turn string) (*wire.Wake, error) {
	find := func(s writer.Snapshot) (found *commitment.Commitment) {
		for c := range s.Commitments(view.ToWakeFor(in.Agent)) {
			s.Isolate(c.ID, func() {
				if c.Wake.Wanted == entry.WakeChallenge && s.Entry(c.First).Turn == turn {
					found = c
				}
			})
		}
		return found
	}
	earned, err := writer.Read(ctx, w, func(s writer.Snapshot) (bool, error) { return find(s) != nil, nil })
	if err != nil || !earned {
		return nil, err
	}
	return writer.Do(ctx, w, func(tx *writer.Tx) (*wire.Wake, error) {
		c := find(tx.Snapshot)
		if c == nil {
			return nil, nil
		}
		g, ready := wakeGroupFor(tx.Snapshot, c, in.Agent, p)
		if !ready {
			return nil, nil
		}
		g.about, g.atStop = []*commitment.Commitment{c}, true
		if wake, sent := sendSkippingFaults(tx, p, g); sent {
			return &wake, nil
		}
		return nil, nil
	})
}
