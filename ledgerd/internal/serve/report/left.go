package report

import (
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
)

// Unfinished returns the ids of the work that a conversation owes, [wire.MaxListed] at most.
func Unfinished(s writer.Snapshot, in commitment.Place) (ids []string) {
	for c := range s.In(view.OwedIn(in)) {
		if len(ids) < wire.MaxListed {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Left returns those of some commitments that nobody has since finished, withdrawn or dismissed.
func Left(s writer.Snapshot, ids []string) (left []wire.Item) {
	for _, id := range ids {
		s.Isolate(id, func() {
			c := s.Commitment(id)
			if c != nil && (c.Live() || c.State() == commitment.Expired && !c.End.ResolvedLate && !c.End.Dismissed) {
				left = append(left, owedItem(s, c))
			}
		})
	}
	return left
}
