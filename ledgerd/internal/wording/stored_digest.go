package wording

import (
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// A digest may wait for its receiver for weeks, so its report is stored when it is raised. The tasks are not, since they must
// stay erasable.
var digests = working.Digests[Day]()

const (
	digestRows = "digest/"
	// digestKept is how long a stored report is kept.
	digestKept = 400 * 24 * time.Hour
)

// DigestOf is the report of a digest, without its tasks.
func DigestOf(s writer.Snapshot, since, until time.Time) Day {
	d := DayOf(s, since, until, func(*commitment.Commitment) (entry.Ref, bool) { return "", true })
	d.AddForOperator(s)
	return d
}

// StoreDigest stores the report of the digest that entry seq raises, and drops the oldest if that has had its time.
func StoreDigest(tx *writer.Tx, seq int64, d Day) {
	digests.Put(tx.State, digestRows+working.Number(seq), d)
	for key, oldest := range digests.Under(tx.State, digestRows) {
		if d.Until.Sub(oldest.Until).Abs() > digestKept {
			digests.Delete(tx.State, key)
		}
		break
	}
}

// digestReport returns the report of a digest, with its tasks. If none is stored, it is made from what is known now.
func digestReport(s writer.Snapshot, e *entry.Entry) Day {
	d := digests.GetOrZero(s.State, digestRows+working.Number(e.Seq))
	if d.Until.IsZero() {
		d = DigestOf(s, e.At.Add(-e.DigestSpan()), e.At)
	}
	d.Since, d.Until = d.Since.In(s.Config.Location), d.Until.In(s.Config.Location)
	for _, section := range d.sections() {
		for i, item := range section.Items {
			s.Isolate(item.ID, func() {
				if c := s.Commitment(item.ID); c != nil { // it may have been pruned
					section.Items[i].Task = display.Cut(s.Words(c.Terms.Task), dayTaskRoom)
				}
			})
		}
	}
	return d
}

func (d *Day) sections() []*DaySection {
	return []*DaySection{&d.Kept, &d.Broken, &d.Unconfirmed, &d.FalseClaims, &d.Unsettled, &d.SetAside, &d.Waiting, &d.Owed}
}
