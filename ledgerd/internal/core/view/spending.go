package view

import (
	"iter"
	"net/url"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Spending is what one agent used of one model for one purpose, in the [tallyPeriod] that begins At.
type Spending struct {
	entry.Spent
	Agent string `json:"agent"`
	Model string `json:"model,omitempty"`
}

// Warning is the last alert about one of an agent's budgets. It applies until the period's end.
type Warning struct {
	entry.Budget
	Agent string    `json:"agent"`
	Cause string    `json:"cause"`
	Until time.Time `json:"until"`
	// Allowed says that the operator has let the agent run although the budget is spent.
	Allowed bool `json:"allowed,omitempty"`
}

const warningsKey = "budgets"

func (s State) applyToSpending(e *entry.Entry) {
	switch {
	case e.Kind == entry.ModelUsed:
		row := Spending{Spent: *e.Spent, Agent: e.Actor, Model: e.Model}
		row.At = row.At.Truncate(tallyPeriod)
		key := store.Key(row.Agent, stamp(row.At), row.Model, row.For)
		earlier := store.GetOrZero[Spending](s.Tx, store.Spending, key)
		row.Usage = row.Plus(earlier.Usage)
		s.Tx.PutValue(store.Spending, key, row)
		s.Tx.PutValue(store.Counters, spentCounter+store.Key(row.Agent), s.SpentInAll(row.Agent).Plus(e.Spent.Usage))
	case e.Alert == entry.AlertBudget:
		latest := Warning{Budget: *e.Budget, Agent: e.Obligor, Cause: e.Cause, Until: e.Until}
		update(s, store.Alerts, warningsKey, func(all *[]Warning) {
			*all = append(slices.DeleteFunc(*all, func(w Warning) bool { return !w.Until.After(e.At) }), latest)
		})
	case e.Kind == entry.BudgetAllowed:
		update(s, store.Alerts, warningsKey, func(all *[]Warning) {
			for i, w := range *all {
				(*all)[i].Allowed = w.Allowed || w.Agent == e.Obligor && w.Cause == entry.CauseSpent
			}
		})
	}
}

// Warnings returns the warnings that still apply at now.
func (s State) Warnings(now time.Time) []Warning {
	standing := store.GetOrZero[[]Warning](s.Tx, store.Alerts, warningsKey)
	return slices.DeleteFunc(standing, func(w Warning) bool { return !w.Until.After(now) })
}

const spentCounter = "#spent/"

// SpentInAll is all that an agent has ever used.
func (s State) SpentInAll(agent string) entry.Usage {
	return store.GetOrZero[entry.Usage](s.Tx, store.Counters, spentCounter+store.Key(agent))
}

// Spenders returns the agents that have used anything.
func (s State) Spenders() (agents []string) {
	for row := range s.Tx.Rows(store.Counters, store.Under(spentCounter)) {
		agent, _ := url.PathUnescape(strings.TrimPrefix(row.Key, spentCounter)) // store.Key wrote it
		agents = append(agents, agent)
	}
	return agents
}

// SpendingOf yields an agent's rows, starting with the period that contains since.
func (s State) SpendingOf(agent string, since time.Time) iter.Seq[Spending] {
	within := store.Under(store.Key(agent) + "/")
	within.From += stamp(since.Truncate(tallyPeriod))
	return store.ScanIntact[Spending](s.Tx, store.Spending, within)
}

// SpentSince sums [State.SpendingOf].
func (s State) SpentSince(agent string, since time.Time) (sum entry.Usage) {
	for row := range s.SpendingOf(agent, since) {
		sum = sum.Plus(row.Usage)
	}
	return sum
}
