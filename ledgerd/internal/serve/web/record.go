package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"kept/guest/when"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
)

const (
	agentsPerPage = 50
	// fewAgents is how many can have their charts open from the start, and still be compared without much scrolling.
	fewAgents = 3
)

var spans = []int{7, 30, 90}

// record is how a holder's commitments ended, day by day. With no agent it is everybody's.
type record struct {
	Agent string
	Owed  int
	Total view.Tally
	Days  []day
	Top   int // of the chart's scale
}

// day is a tally as a stack of bars. The chart is one unit wide a day and Top high, with its origin below.
type day struct {
	view.Tally
	X    int
	Date string
}

// Due counts the commitments that were kept, late, failed or expired. The rest were never put to that test.
func (r record) Due() int { return r.Total.Kept + r.Total.Late + r.Total.Failed + r.Total.Expired }

// Rate is the share that was kept. It rounds down, so that 100% means all.
func (r record) Rate() string { return fmt.Sprint(100*r.Total.Kept/max(r.Due(), 1), "%") }

// Fulfilled counts those that were kept or late.
func (r record) Fulfilled() int { return r.Total.Kept + r.Total.Late }

// Middle is the scale's half-way mark.
func (r record) Middle() int { return r.Top / 2 }

// Last is today.
func (r record) Last() day { return r.Days[len(r.Days)-1] }

// Broken is the top of a day's bar: what failed or expired.
func (d day) Broken() int { return d.Failed + d.Expired }

// Fulfilled is where that begins.
func (d day) Fulfilled() int { return d.Kept + d.Late }

// Empty reports whether nothing ended that day.
func (d day) Empty() bool { return d.Fulfilled()+d.Broken()+d.Other+d.Unconfirmed == 0 }

// firstDay is at noon, which every day has.
func firstDay(s writer.Snapshot, days int) time.Time { return when.OnClock(s.Local(), 1-days, 12*60) }

func talliesOf(s writer.Snapshot, days int) []view.Tally { return s.Tallies(firstDay(s, days)) }

func recordOf(s writer.Snapshot, agent string, days int, tallies []view.Tally) record {
	r := record{Agent: agent, Owed: s.Len(view.OwedBy(agent)) + s.Len(view.InTurnOf(agent))}
	byDay := map[string]view.Tally{}
	for _, t := range tallies {
		byDay[t.Day] = byDay[t.Day].Plus(t)
	}
	tallest := 0
	for x := range days {
		date := firstDay(s, days).AddDate(0, 0, x)
		d := day{byDay[date.Format(time.DateOnly)], x, date.Format("2 Jan")}
		r.Days, r.Total, tallest = append(r.Days, d), r.Total.Plus(d.Tally), max(tallest, d.Fulfilled()+d.Broken())
	}
	r.Top = roundUp(tallest)
	return r
}

// roundUp returns a round number above n whose half is whole.
func roundUp(n int) int {
	for scale := 1; ; scale *= 10 {
		for _, step := range []int{4, 6, 8, 10, 12, 16, 20, 24, 30} {
			if step*scale > n {
				return step * scale
			}
		}
	}
}

type agents struct {
	Days           int
	Zone           string
	Spans          []int
	Records        []record
	Few            bool
	Previous, Next string
}

func agentsPage(s writer.Snapshot, query url.Values) (page, error) {
	a := agents{Days: 30, Spans: spans, Zone: clockOf(s).Zone()}
	if days, _ := strconv.Atoi(query.Get("days")); slices.Contains(spans, days) {
		a.Days = days
	}
	tallies := map[string][]view.Tally{}
	for _, name := range report.Agents(s) {
		tallies[name] = nil
	}
	for _, t := range talliesOf(s, a.Days) {
		tallies[t.Agent] = append(tallies[t.Agent], t)
	}
	rank := map[bool]int{true: 0, false: 1} // agents, then queues and the operator; of each, those with a record first
	names := slices.SortedFunc(maps.Keys(tallies), func(x, y string) int {
		return cmp.Or(rank[party.IsAgent(x)]-rank[party.IsAgent(y)], rank[tallies[x] != nil]-rank[tallies[y] != nil], cmp.Compare(x, y))
	})

	from, _ := strconv.Atoi(query.Get("from"))
	from = min(max(from, 0), len(names))
	to := min(from+agentsPerPage, len(names))
	a.Few = len(names) <= fewAgents
	for _, name := range names[from:to] {
		a.Records = append(a.Records, recordOf(s, name, a.Days, tallies[name]))
	}
	top := 0
	for _, name := range names { // of all pages, so that any two charts can be compared
		top = max(top, recordOf(s, name, a.Days, tallies[name]).Top)
	}
	for i := range a.Records {
		a.Records[i].Top = top
	}
	if from > 0 {
		a.Previous = fmt.Sprintf("agents?days=%d&from=%d", a.Days, max(from-agentsPerPage, 0))
	}
	if to < len(names) {
		a.Next = fmt.Sprintf("agents?days=%d&from=%d", a.Days, to)
	}
	return page{Title: "Agents", Section: "agents", Body: a}, nil
}
