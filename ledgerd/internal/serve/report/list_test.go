package report_test

import (
	"fmt"
	"log/slog"
	"slices"
	"testing"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
)

// The live commitments lie at both ends of the log's stretches, with an empty stretch between.
func TestPagesHoldEachLiveCommitmentOnce(t *testing.T) {
	l := ledgertest.New(t, "", slog.DiscardHandler)
	var want []string
	for n := range 1700 {
		ledgertest.Must(t, l.Do(t.Context(), func(tx *writer.Tx) error {
			c, err := work.Ask(tx, work.Order{To: "main", Text: fmt.Sprint(n)})
			if err == nil && (c.First < 3 || (c.First > 1020 && c.First < 1028) || c.First > 3380) {
				want = append(want, c.ID)
			} else if err == nil {
				_, err = work.Operate(tx, work.Operator, "cancel", c.ID, work.Order{})
			}
			return err
		}))
	}
	slices.Reverse(want)
	for _, limit := range []int{1, 4, 50} {
		var got []string
		for f := (report.Filter{Limit: limit}); got == nil || f.Before > 0; {
			l.Look(t, func(s writer.Snapshot) {
				page, err := report.List(s, f)
				if err != nil || len(page.Commitments) == 0 {
					t.Fatalf("a page is empty: %v", err)
				}
				for _, c := range page.Commitments {
					got = append(got, c.ID)
				}
				f.Before = page.Next
			})
		}
		if !slices.Equal(got, want) {
			t.Errorf("pages of %d hold %d commitments, want %d", limit, len(got), len(want))
		}
	}
}
