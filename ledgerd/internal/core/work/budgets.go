package work

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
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

// Allowances returns one [Allowance] for each of the agent's budgets.
func Allowances(s writer.Snapshot, agent string) (all []Allowance) {
	for _, budget := range s.Config.Budgets(agent) {
		year, month, day := s.Local().Date()
		from, until := time.Date(year, month, day, 0, 0, 0, 0, s.Config.Location), time.Date(year, month, day+1, 0, 0, 0, 0, s.Config.Location)
		if budget.Per == "month" {
			from = time.Date(year, month, 1, 0, 0, 0, 0, s.Config.Location)
			until = from.AddDate(0, 1, 0)
		}
		all = append(all, Allowance{Budget: budget, Spent: s.SpentSince(agent, from), Until: until})
	}
	return all
}

// Left is what remains of the budget, in its unit.
func (a Allowance) Left() int64 {
	return max(a.Limit-a.Unit.Of(a.Spent), 0)
}

// ReviewBudgets tells a person of each budget that an agent's latest usage has taken past 80% or 100%, once a period.
func ReviewBudgets(tx *writer.Tx, agent, model string, latest entry.Usage) {
	for _, a := range Allowances(tx.Snapshot, agent) {
		warn := func(cause string, until time.Time) {
			told := func(w view.Warning) bool { return w.Agent == agent && w.Budget == a.Budget && w.Cause == cause }
			if !slices.ContainsFunc(tx.Warnings(tx.Now), told) {
				e := Watchdog.Entry(entry.AlertRaised, "")
				e.Alert, e.Obligor, e.Cause, e.Model = entry.AlertBudget, agent, cause, model
				e.Budget, e.Spent, e.Until = &a.Budget, &entry.Spent{Usage: a.Spent, At: tx.Now}, until
				tx.Append(e)
			}
		}
		switch {
		case a.Left() == 0:
			warn(entry.CauseSpent, a.Until)
		case a.Left() <= a.Limit/5:
			warn(entry.CauseNearlySpent, a.Until)
		}
		if a.Unit == entry.InMicroUSD && latest.Unpriced > 0 {
			warn(entry.CauseUnpriced, tx.Now.Add(unpricedEvery))
		}
	}
}

// Held returns the agents whose routines and heartbeats are blocked now, because a budget is spent. Changing that budget in the
// settings ends the block.
func Held(s writer.Snapshot) (agents []string) {
	for _, w := range s.Warnings(s.Now) {
		if w.Hold && w.Cause == entry.CauseSpent && !w.Allowed && slices.Contains(s.Config.Budgets(w.Agent), w.Budget) {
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
