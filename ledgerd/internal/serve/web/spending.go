package web

import (
	"time"

	"kept/guest/when"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/wording"
)

// spending is what an agent used, day by day. Its chart is one unit wide a day and Top tokens high.
type spending struct {
	Total   string
	Days    []spendingDay
	Top     int
	Budgets []report.Budget
}

type spendingDay struct {
	X          int
	Date, Says string
	Tokens     int64
}

// spendingOf returns nil for an agent that used nothing in those days.
func spendingOf(s writer.Snapshot, agent string, days int) *spending {
	midnight := func(x int) time.Time { return when.OnClock(s.Local(), 1-days+x, 0) }
	var total entry.Usage
	byDay := map[string]entry.Usage{}
	for row := range s.SpendingIn(agent, when.Span{From: midnight(0), Until: midnight(days)}) {
		date := row.At.In(s.Config.Location).Format(time.DateOnly)
		byDay[date], total = byDay[date].Plus(row.Usage), total.Plus(row.Usage)
	}
	if total == (entry.Usage{}) {
		return nil
	}
	sp := &spending{Total: wording.Usage(total), Budgets: report.Budgets(s, agent)}
	for x := range days {
		used := byDay[midnight(x).Format(time.DateOnly)]
		sp.Days = append(sp.Days, spendingDay{X: x, Date: midnight(x).Format("2 Jan"), Says: wording.Usage(used), Tokens: used.Tokens})
		sp.Top = max(sp.Top, roundUp(int(used.Tokens)))
	}
	return sp
}

// Last is today.
func (sp *spending) Last() spendingDay { return sp.Days[len(sp.Days)-1] }
