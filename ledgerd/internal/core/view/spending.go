package view

import (
	"iter"
	"net/url"
	"slices"
	"strings"
	"time"

	"kept/guest/when"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Spending is a row for one [tallyPeriod].
type Spending = entry.Spending

// Warning is an alert about one of an agent's budgets. It applies in the period that contains At.
type Warning struct {
	entry.Budget
	Agent string    `json:"agent"`
	Cause string    `json:"cause"`
	At    time.Time `json:"at"`
	// Until is that period's end, in the time zone of the time.
	Until time.Time `json:"until"`
	// Allowed says that the operator has let the agent run although the budget is spent.
	Allowed bool `json:"allowed,omitempty"`
}

const (
	warningsKey = "budgets"
	// keptWarnings is how many of the latest warnings outlast their periods. They apply again if the clock goes back.
	keptWarnings = 32
)

func (s State) applyToSpending(e *entry.Entry) {
	switch {
	case e.Kind == entry.ModelUsed:
		s.addSpending(SpendingOf(e))
	case e.Alert == entry.AlertBudget:
		latest := Warning{Budget: *e.Budget, Agent: e.Obligor, Cause: e.Cause, At: e.At, Until: e.Until}
		update(s, store.Alerts, warningsKey, func(all *[]Warning) {
			older := max(len(*all)-keptWarnings, 0)
			standing := slices.DeleteFunc(slices.Clone((*all)[:older]), func(w Warning) bool { return !w.Until.After(e.At) })
			*all = append(append(standing, (*all)[older:]...), latest)
		})
	case e.Kind == entry.BudgetAllowed:
		update(s, store.Alerts, warningsKey, func(all *[]Warning) {
			for i, w := range *all {
				(*all)[i].Allowed = w.Allowed || w.Agent == e.Obligor && w.Cause == entry.CauseSpent
			}
		})
	}
}

// SpendingOf returns what an [entry.ModelUsed] adds to the spending.
func SpendingOf(e *entry.Entry) Spending {
	row := Spending{Spent: *e.Spent, Agent: e.Actor, Model: e.Model}
	row.At = row.At.Truncate(tallyPeriod)
	return row
}

func spendingKey(row Spending) string {
	return store.Key(row.Agent, stamp(row.At), row.Model, row.For)
}

func (s State) addSpending(row Spending) {
	s.Tx.PutValue(store.Counters, spentCounter+store.Key(row.Agent), s.SpentInAll(row.Agent).Plus(row.Usage))
	row.Usage = row.Plus(store.GetOrZero[Spending](s.Tx, store.Spending, spendingKey(row)).Usage)
	s.Tx.PutValue(store.Spending, spendingKey(row), row)
}

// Warnings returns the warnings that may still apply, oldest first.
func (s State) Warnings() []Warning {
	return store.GetOrZero[[]Warning](s.Tx, store.Alerts, warningsKey)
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

// SpendingIn yields an agent's rows for each quarter of an hour that overlaps a span.
func (s State) SpendingIn(agent string, span when.Span) iter.Seq[Spending] {
	prefix := store.Key(agent) + "/"
	within := store.Range{From: prefix + stamp(span.From.Truncate(tallyPeriod)), To: prefix + stamp(span.Until)}
	return store.ScanIntact[Spending](s.Tx, store.Spending, within)
}

// SpentIn sums [State.SpendingIn].
func (s State) SpentIn(agent string, span when.Span) (sum entry.Usage) {
	for row := range s.SpendingIn(agent, span) {
		sum = sum.Plus(row.Usage)
	}
	return sum
}
