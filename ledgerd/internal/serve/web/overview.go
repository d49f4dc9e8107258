package web

import (
	"iter"
	"net/url"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/wording"
)

// Bounds of the overview.
const (
	cardsPerGroup = 6
	liveRows      = 10
	chartDays     = 14
)

// group is the commitments that need a person for one reason.
type group struct {
	Show  string // its state on the list page
	Cards []card
	More  bool
}

// card is a commitment with the reason that it needs a person.
type card struct {
	row
	Why, Quote string
	Expires    time.Time
}

type overview struct {
	Waiting, Review []group
	Live            []row
	LiveCount       int
	Record          record
}

func overviewPage(s writer.Snapshot, _ url.Values) (page, error) {
	live, err := report.List(s, report.Filter{Limit: liveRows})
	o := overview{Live: rowsOf(s, live.Commitments), LiveCount: s.Len(view.Live), Record: recordOf(s, "", chartDays, talliesOf(s, chartDays))}
	// The oldest come first, so that what arrives does not push aside what is being read.
	for _, status := range []string{"gated", "escalated", "overdue"} {
		o.Waiting = appendGroup(o.Waiting, groupOf(s, status, s.In(view.Stuck(status))))
	}
	o.Review = appendGroup(nil, groupOf(s, report.Review, s.Newest(view.Review, 0)))
	return page{Title: "Overview", Section: "overview", Body: o}, err
}

func appendGroup(groups []group, g group) []group {
	if len(g.Cards) == 0 {
		return groups
	}
	return append(groups, g)
}

func groupOf(s writer.Snapshot, show string, all iter.Seq[*commitment.Commitment]) group {
	g := group{Show: show}
	for c := range all {
		if g.More = len(g.Cards) == cardsPerGroup; g.More {
			break
		}
		s.Isolate(c.ID, func() { g.Cards = append(g.Cards, cardOf(s, c)) })
	}
	return g
}

func cardOf(s writer.Snapshot, c *commitment.Commitment) card {
	k := card{row: row{report.Of(s, c), clockOf(s)}}
	if k.ClockStopped == "" && k.Status == "overdue" {
		k.Expires = c.Wait.Until
	}
	switch {
	case k.Gate != nil:
		k.Why, k.Quote = "Reported as done, and held because: "+k.Gate.Reason, k.Gate.Outcome
		if k.Gate.Says != "" {
			k.Why += ". " + k.Gate.Says
		}
	case k.Status == "escalated":
		k.Why, k.Quote = "Handed to you by "+who(c.LastWorker()), k.Question
	case k.Evidence != nil && (k.Evidence.Tool == commitment.JobTool || k.Evidence.Claim != ""):
		k.Why, k.Quote = "Doubted, because "+wording.Why(k.Evidence), k.Outcome
	case k.Verdict == entry.Doubtful:
		k.Why, k.Quote = "Closed as done, but the last work tool, "+k.Evidence.Tool+", failed", k.Outcome
	case k.Checkpoint != "":
		k.Why, k.Quote = wording.NoteLabel(k.NoteBy), k.Checkpoint
	}
	return k
}
