package report

import (
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

// Day reports to the operator on the time since an instant.
func Day(s writer.Snapshot, since time.Time) wording.Day {
	r := wording.DayOf(s, since, s.Now, func(c *commitment.Commitment) (entry.Ref, bool) { return c.Name(), true })
	r.AddForOperator(s)
	return r
}
