package work

import (
	"slices"
	"time"

	"kept/guest/when"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// unpricedEvery is how often the operator is told that a budget in dollars cannot count a model, because it has no price.
const unpricedEvery = 30 * 24 * time.Hour

// Allowance is one of an agent's budgets, with what has been spent in its present period.
type Allowance struct {
	entry.Budget
	Spent entry.Usage
	Until time.Time
}

// runningTotal is what an agent has used in one period. It spares each report of usage a read of the whole period. It holds
// only while InAll is all that the agent has ever used, so one that is out of date is never believed.
type runningTotal struct {
	Period when.Span   `json:"period"`
	Spent  entry.Usage `json:"spent"`
	InAll  entry.Usage `json:"inAll"`
}

var runningTotals = working.RunningTotals[runningTotal]()

func totalKey(agent string, budget entry.Budget) string {
	return working.Key("running-total", agent, budget.Per)
}

// periodOf is the budget's present day or month.
func periodOf(s writer.Snapshot, budget entry.Budget) when.Span {
	if budget.Per == "month" {
		return when.MonthOf(s.Local())
	}
	return when.DayOf(s.Local())
}

// totalOf returns an agent's total for a budget's present period. latest is usage that the stored total may not have yet.
func totalOf(s writer.Snapshot, agent string, budget entry.Budget, latest entry.Spent) runningTotal {
	stored := runningTotals.GetOrZero(s.State, totalKey(agent, budget))
	total := runningTotal{Period: periodOf(s, budget), Spent: stored.Spent, InAll: s.SpentInAll(agent)}
	samePeriod := stored.Period.From.Equal(total.Period.From) && stored.Period.Until.Equal(total.Period.Until)
	switch {
	case !samePeriod || stored.InAll != total.InAll && stored.InAll.Plus(latest.Usage) != total.InAll:
		total.Spent = s.SpentIn(agent, total.Period)
	case stored.InAll != total.InAll && total.Period.Contains(latest.At):
		total.Spent = total.Spent.Plus(latest.Usage)
	}
	return total
}

func (t runningTotal) against(budget entry.Budget) Allowance {
	return Allowance{Budget: budget, Spent: t.Spent, Until: t.Period.Until}
}

// Allowances returns one [Allowance] for each of the agent's budgets.
func Allowances(s writer.Snapshot, agent string) (all []Allowance) {
	for _, budget := range s.Config.Budgets(agent) {
		all = append(all, totalOf(s, agent, budget, entry.Spent{}).against(budget))
	}
	return all
}

// Left is what remains of the budget, in its unit.
func (a Allowance) Left() int64 {
	return max(a.Limit-a.Unit.Of(a.Spent), 0)
}

// NearlySpent reports whether 80% of the budget is spent, which is where a person is warned.
func (a Allowance) NearlySpent() bool {
	return a.Left() <= a.Limit/5
}

// ReviewBudgets tells a person of each budget that an agent's latest usage has taken past 80% or 100%, once a period.
func ReviewBudgets(tx *writer.Tx, agent, model string, latest entry.Spent) {
	for _, budget := range tx.Config.Budgets(agent) {
		total := totalOf(tx.Snapshot, agent, budget, latest)
		runningTotals.Put(tx.State, totalKey(agent, budget), total)
		a := total.against(budget)
		warn := func(cause string, until time.Time) {
			told := func(w view.Warning) bool {
				return w.Agent == agent && w.Budget == a.Budget && w.Cause == cause && applies(tx.Snapshot, w)
			}
			if !slices.ContainsFunc(tx.Warnings(), told) {
				e := Watchdog.Entry(entry.AlertRaised, "")
				e.Alert, e.Obligor, e.Cause, e.Model = entry.AlertBudget, agent, cause, model
				e.Budget, e.Spent, e.Until = &a.Budget, &entry.Spent{Usage: a.Spent, At: tx.Now}, until
				tx.Append(e)
			}
		}
		switch {
		case a.Left() == 0:
			warn(entry.CauseSpent, a.Until)
		case a.NearlySpent():
			warn(entry.CauseNearlySpent, a.Until)
		}
		if a.Unit == entry.InMicroUSD && latest.Unpriced > 0 {
			warn(entry.CauseUnpriced, tx.Now.Add(unpricedEvery))
		}
	}
}

// applies reports whether a warning is about the present. It goes by the clock and the zone of now, so a warning from a time
// when the clock was a year ahead does not last for that year.
func applies(s writer.Snapshot, w view.Warning) bool {
	if w.Cause == entry.CauseUnpriced {
		return s.Now.Sub(w.At).Abs() < unpricedEvery
	}
	return periodOf(s, w.Budget).Contains(w.At)
}

// Held returns the agents whose routines and heartbeats are blocked now, because a budget is spent. Changing that budget in the
// settings ends the block.
func Held(s writer.Snapshot) (agents []string) {
	for _, w := range s.Warnings() {
		spent := func(a Allowance) bool { return a.Budget == w.Budget && a.Left() == 0 }
		if w.Hold && w.Cause == entry.CauseSpent && !w.Allowed && applies(s, w) && slices.ContainsFunc(Allowances(s, w.Agent), spent) {
			agents = append(agents, w.Agent)
		}
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// Allow lets an agent that a spent budget blocks run again, until that budget's period ends.
func Allow(tx *writer.Tx, by Caller, name string) (agent string, err error) {
	if agent, err = party.Agent(name, ""); err != nil {
		return "", err
	}
	if !slices.Contains(Held(tx.Snapshot), agent) {
		return "", refusal.New(refusal.InvalidArgument, "no budget holds %s; ledgerd spend shows those that do", display.Quote(agent, 80))
	}
	e := by.Entry(entry.BudgetAllowed, "")
	e.Obligor = agent
	tx.Append(e)
	return agent, nil
}
