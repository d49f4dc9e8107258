package web

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"kept/guest/when"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// period is one of the Spending page's tabs.
type period struct {
	Value, Label string
	days         int // counting today; 0 is all time
}

var periods = []period{
	{Value: "1", Label: "Today", days: 1}, {Value: "7", Label: "7 days", days: 7},
	{Value: "30", Label: "30 days", days: 30}, {Value: "90", Label: "90 days", days: 90}, {Value: "all", Label: "All"},
}

// maxChartDays is how far back the chart of all time goes.
const maxChartDays = 90

// spending is `ledgerd spend` in each of its groupings.
type spending struct {
	Period  period
	Periods []period
	Since   string // as --since takes it
	Total   entry.Usage
	// InDollars says that every token has a price, so that bars can show cost. Otherwise they show tokens.
	InDollars bool
	Budgets   []budget
	Tables    []spendingTable
	ByDay     spendingTable
	Chart     spendingChart
}

type spendingTable struct {
	By, Column string
	Rows       []spendingRow
}

type spendingRow struct {
	report.Spend
	Percent float64 // of the total
}

// spendingChart is one unit wide a day, and 100 high.
type spendingChart struct {
	Top, Middle string
	Days        []spendingDay
}

type spendingDay struct {
	X          int
	Date, Says string // Says is empty if nothing was used
	Percent    float64
}

type budget struct {
	report.Budget
	Percent float64
	Tone    string
}

func spendingPage(s writer.Snapshot, query url.Values) (page, error) {
	sp := spending{Period: periods[2], Periods: periods, Budgets: budgetsOf(s)}
	if i := slices.IndexFunc(periods, func(p period) bool { return p.Value == query.Get("days") }); i >= 0 {
		sp.Period = periods[i]
	}
	var since time.Time
	if sp.Period.days > 0 {
		since = when.OnClock(s.Local(), 1-sp.Period.days, 0)
		sp.Since = since.Format(time.DateOnly)
	}
	for _, table := range []spendingTable{{By: "agent", Column: "Agent"}, {By: "model", Column: "Model"}, {By: "routine", Column: "Routine"}, {By: "day", Column: "Day"}} {
		rows, err := report.Spending(s, since, table.By)
		if err != nil {
			return page{}, err
		}
		sp.add(table, rows)
	}
	sp.Chart = sp.chart(s)
	return page{Title: "Spending", Section: "spending", Body: sp}, nil
}

// add fills in a table: day by day, or the longest bar first. Each grouping has the same total.
func (sp *spending) add(table spendingTable, rows []report.Spend) {
	sp.Total = entry.Usage{}
	for _, row := range rows {
		sp.Total = sp.Total.Plus(row.Usage)
	}
	sp.InDollars = sp.Total.MicroUSD > 0 && sp.Total.Unpriced == 0
	for _, row := range rows {
		table.Rows = append(table.Rows, spendingRow{Spend: row, Percent: percent(sp.size(row.Usage), sp.size(sp.Total))})
	}
	if table.By == "day" {
		sp.ByDay = table
		return
	}
	slices.SortStableFunc(table.Rows, func(a, b spendingRow) int { return cmp.Compare(b.Percent, a.Percent) })
	sp.Tables = append(sp.Tables, table)
}

// size is what a bar shows of u.
func (sp *spending) size(u entry.Usage) int64 {
	if sp.InDollars {
		return u.MicroUSD
	}
	return u.Tokens
}

// mark labels a size on the chart's scale.
func (sp *spending) mark(size int) string {
	if sp.InDollars {
		return wording.Cost(entry.Usage{MicroUSD: int64(size)})
	}
	return display.Number(int64(size))
}

func (sp *spending) chart(s writer.Snapshot) spendingChart {
	days := sp.Period.days
	if days == 0 {
		days = maxChartDays
	}
	byDay := map[string]entry.Usage{}
	for _, row := range sp.ByDay.Rows {
		byDay[row.Name] = row.Usage
	}
	var chart spendingChart
	sizes := make([]int64, days)
	for x := range days {
		date := when.OnClock(s.Local(), 1-days+x, 0)
		day := spendingDay{X: x, Date: date.Format("2 Jan")}
		if used, found := byDay[date.Format(time.DateOnly)]; found {
			day.Says, sizes[x] = wording.Usage(used), sp.size(used)
		}
		chart.Days = append(chart.Days, day)
	}
	top := roundUp(int(slices.Max(sizes)))
	for x, size := range sizes {
		chart.Days[x].Percent = percent(size, int64(top))
	}
	chart.Top, chart.Middle = sp.mark(top), sp.mark(top/2)
	return chart
}

// Last is today.
func (c spendingChart) Last() spendingDay { return c.Days[len(c.Days)-1] }

func budgetsOf(s writer.Snapshot) (budgets []budget) {
	for _, b := range report.AllBudgets(s) {
		shown := budget{Budget: b, Percent: percent(min(b.Used, b.Limit), b.Limit), Tone: "good"}
		switch {
		case b.Left == 0:
			shown.Tone = "bad"
		case b.Left <= b.Limit/5:
			shown.Tone = "warn"
		}
		budgets = append(budgets, shown)
	}
	slices.SortStableFunc(budgets, func(a, b budget) int { return cmp.Compare(b.Percent, a.Percent) })
	return budgets
}

func percent[N int | int64 | float64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}
