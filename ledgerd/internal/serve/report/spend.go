package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"kept/guest/when"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Spend is one row of `ledgerd spend`.
type Spend struct {
	Name string `json:"name"`
	entry.Usage
	// USD is the cost of the tokens that have a price. It is null if none has.
	USD *float64 `json:"usd"`
}

// ownRows names what Kept itself causes, which is in no other row.
var ownRows = map[string]string{entry.ForWake: "Kept's wake-ups", entry.ForRead: "reader"}

var groupings = map[string]func(writer.Snapshot, view.Spending) string{
	"agent": func(_ writer.Snapshot, row view.Spending) string { return row.Agent },
	"model": func(_ writer.Snapshot, row view.Spending) string { return cmp.Or(row.Model, "unknown") },
	"day": func(s writer.Snapshot, row view.Spending) string {
		return row.At.In(s.Config.Location).Format(time.DateOnly)
	},
	"routine": routineName,
}

func routineName(s writer.Snapshot, row view.Spending) string {
	switch j := s.Job(row.For); {
	case row.For == "":
		return "no routine"
	case row.For == entry.ForHeartbeat:
		return "heartbeats of " + row.Agent
	case j == nil:
		return "OpenClaw's own jobs"
	default:
		return fmt.Sprintf("%s (%s)", cmp.Or(audience.OfJob(s.State, j.ID).Name, "routine "+display.ShortID(j.Ref)), row.Agent)
	}
}

// Spending sums what was used since a time: the largest row first, or day by day, and then Kept's own.
func Spending(s writer.Snapshot, since time.Time, by string) ([]Spend, error) {
	by = cmp.Or(party.Fold(by), "agent")
	name := groupings[by]
	if name == nil {
		return nil, refusal.New(refusal.InvalidArgument, "by is %s; use agent, model, routine or day", display.Quote(by, 40))
	}
	sums, own := map[string]entry.Usage{}, map[string]entry.Usage{}
	for _, agent := range s.Spenders() {
		for row, used := range sumsOf(s, agent, since, by == "day") {
			into, key := own, ownRows[row.For]
			if key == "" {
				into, key = sums, name(s, row)
			}
			into[key] = into[key].Plus(used)
		}
	}
	rows := spendRows(sums)
	if by != "day" {
		slices.SortStableFunc(rows, func(a, b Spend) int { return cmp.Compare(b.Tokens, a.Tokens) })
	}
	return append(rows, spendRows(own)...), nil
}

// sumsOf adds up an agent's rows that differ only in their time, so that each name is looked up once and not for each row.
// A sum since some time ends with today, and so leaves out what was used while the clock was set far ahead.
func sumsOf(s writer.Snapshot, agent string, since time.Time, byDay bool) map[view.Spending]entry.Usage {
	span := when.Span{From: since, Until: when.DayOf(s.Local()).Until}
	if since.IsZero() {
		span.Until = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	sums := map[view.Spending]entry.Usage{}
	var day when.Span
	for row := range s.SpendingIn(agent, span) {
		if byDay && !day.Contains(row.At) {
			day = when.DayOf(row.At.In(s.Config.Location))
		}
		used := row.Usage
		row.Usage, row.At = entry.Usage{}, day.From
		sums[row] = sums[row].Plus(used)
	}
	return sums
}

func spendRows(sums map[string]entry.Usage) []Spend {
	rows := []Spend{}
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		row := Spend{Name: name, Usage: sums[name]}
		if row.Unpriced < row.Tokens {
			row.USD = new(float64(row.MicroUSD) / 1e6)
		}
		rows = append(rows, row)
	}
	return rows
}
