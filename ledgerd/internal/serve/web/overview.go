package web

import (
	"net/url"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/news"
)

// Bounds of the overview.
const (
	cardsPerGroup = 4
	liveRows      = 10
	chartDays     = 14
	// A closed commitment needs no decision, so it leaves the overview by itself.
	recently = 24 * time.Hour
	// Lists are in order of opening, so the recently closed are looked for among this many of the newest.
	lookBack = 200
)

// group is the commitments that need a person for one reason.
type group struct {
	Show  string // its filter on the list page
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
	for _, status := range []string{"gated", "escalated", "overdue"} {
		o.Waiting = appendGroup(o.Waiting, waiting(s, status))
	}
	o.Review = appendGroup(o.Review, closedRecently(s, "expired", view.ClosedAs(commitment.Expired)))
	o.Review = appendGroup(o.Review, closedRecently(s, "doubtful", view.Judged(entry.Doubtful)))
	return page{Title: "Overview", Section: "overview", Body: o}, err
}

func appendGroup(groups []group, g group) []group {
	if len(g.Cards) == 0 {
		return groups
	}
	return append(groups, g)
}

// add reports whether the group had room.
func (g *group) add(s writer.Snapshot, c *commitment.Commitment) bool {
	if g.More = len(g.Cards) == cardsPerGroup; !g.More {
		g.Cards = append(g.Cards, cardOf(s, c))
	}
	return !g.More
}

// waiting has the oldest first, so that what arrives does not push aside what is being read.
func waiting(s writer.Snapshot, status string) group {
	g := group{Show: status}
	for c := range s.In(view.Stuck(status)) {
		if !g.add(s, c) {
			break
		}
	}
	return g
}

func closedRecently(s writer.Snapshot, show string, list view.List) group {
	g, looked := group{Show: show}, 0
	for c := range s.Commitments(list.Range().Backward()) {
		if looked++; looked > lookBack || (s.Now.Sub(c.ClosedAt) < recently && !c.ResolvedLate && !isChallenged(c) && !g.add(s, c)) {
			break
		}
	}
	return g
}

// isChallenged is true of a turn whose claim has a row of its own, and of a claim that its agent has settled.
func isChallenged(c *commitment.Commitment) bool {
	return c.Evidence != nil && c.Evidence.Challenged && c.State != commitment.Expired
}

func cardOf(s writer.Snapshot, c *commitment.Commitment) card {
	k := card{row: row{report.Of(s, c), clockOf(s)}, Expires: c.Until}
	switch {
	case k.Gate != nil:
		k.Why, k.Quote = "Reported as done, and held because: "+k.Gate.Reason, k.Gate.Outcome
	case k.Status == "escalated":
		k.Why, k.Quote = "Handed to you by "+who(c.LastWorker()), k.Question
	case k.Evidence != nil && (k.Evidence.Tool == commitment.JobTool || k.Evidence.Claim != ""):
		k.Why, k.Quote = "Doubted, because "+news.Why(k.Evidence), k.Outcome
	case k.Verdict == entry.Doubtful:
		k.Why, k.Quote = "Closed as done, but the last work tool, "+k.Evidence.Tool+", failed", k.Outcome
	case k.Checkpoint != "":
		k.Why, k.Quote = "Latest note", k.Checkpoint
	}
	return k
}
