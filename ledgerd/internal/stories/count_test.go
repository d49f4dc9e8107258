package stories

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/wording"
)

// The charts draw the tallies. On the fifth of these days the clocks of Adak, ten hours behind UTC, go forward.
func TestChartsAndReportAgreeWithACount(t *testing.T) {
	w := newWorld(t, `timezone = "America/Adak"`)
	w.terse = true
	zone, random := w.Config().Location, rand.New(rand.NewPCG(1, 2))
	type counts struct{ kept, broken int }
	counted := map[string]counts{}
	for i := 1; w.Now().Before(ledgertest.Start.AddDate(0, 0, 7)); i++ {
		ledgertest.Must(t, w.run("commit main task=chore deadline=2d"))
		w.Move(time.Duration(random.IntN(150)) * time.Minute)
		date := w.Now().In(zone).Format(time.DateOnly)
		count := counted[date]
		switch random.IntN(3) {
		case 0:
			ledgertest.Must(t, w.run(fmt.Sprintf("done main id=c%d", i)))
			count.kept++
		case 1:
			ledgertest.Must(t, w.run(fmt.Sprintf("reject main id=c%d as=failed reason=no", i)))
			count.broken++
		default:
			ledgertest.Must(t, w.run(fmt.Sprintf("operator done c%d", i)))
		}
		counted[date] = count
	}

	w.Look(t, func(s writer.Snapshot) {
		charted := map[string]counts{}
		for _, tally := range s.Tallies(ledgertest.Start.In(zone)) {
			charted[tally.Day] = counts{kept: tally.Kept + tally.Late, broken: tally.Failed + tally.Expired}
		}
		for date, want := range counted {
			from, err := time.ParseInLocation(time.DateOnly, date, zone)
			ledgertest.Must(t, err)
			r := wording.DayOf(s, from, from.AddDate(0, 0, 1).Add(-time.Millisecond), func(c *commitment.Commitment) (entry.Ref, bool) { return c.Terms.Task, true })
			if reported := (counts{kept: r.Kept.Count, broken: r.Broken.Count}); reported != want || charted[date] != want {
				t.Errorf("%s: counted %v, charted %v, reported %v", date, want, charted[date], reported)
			}
		}
	})
	if len(counted) < 7 {
		t.Errorf("only %d days were played", len(counted))
	}
}
