package work

import (
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// moves is the entries after which a person who was asked about some work would be asked something else, or nothing.
var moves = []entry.Kind{
	entry.GateOpened, entry.GateReplaced, entry.GateApproved, entry.GateDenied, entry.Resumed, entry.Waiting, entry.Escalated,
	entry.Delegated, entry.Assigned, entry.Fulfilled, entry.Declined, entry.Failed, entry.Cancelled, entry.Dismissed,
}

// OvertakenBy returns the first entry after seen that has settled or changed what a person was asked about c, or nil.
func OvertakenBy(s writer.Snapshot, c *commitment.Commitment, seen int64) (first *entry.Entry) {
	for e := range s.Chain(c.Last) {
		if e.Seq <= seen {
			break
		}
		movedByPerson := e.Kind == entry.Extended && (e.Actor == party.Operator || e.Actor == party.Member) && c.Wait.On != commitment.OnPerson
		if slices.Contains(moves, e.Kind) || e.Cause == entry.CauseLate || movedByPerson {
			first = e
		}
	}
	return first
}
