package report

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

// Budget is how one of an agent's budgets stands. Its amounts are in tokens, or in dollars.
type Budget struct {
	Agent string    `json:"agent"`
	Per   string    `json:"per"`
	Unit  string    `json:"unit"` // tokens or usd
	Limit float64   `json:"limit"`
	Used  float64   `json:"used"`
	Left  float64   `json:"left"`
	Until time.Time `json:"until"`
	// Held says that the agent's routines and heartbeats are refused.
	Held bool   `json:"held,omitempty"`
	Says string `json:"says"`
}

// Budgets returns those of the agents.
func Budgets(s writer.Snapshot, agents ...string) []Budget {
	budgets, held := []Budget{}, work.Held(s)
	for _, agent := range agents {
		for _, a := range work.Allowances(s, agent) {
			b := Budget{Agent: agent, Per: a.Per, Unit: "tokens", Limit: float64(a.Limit), Left: float64(a.Left()), Until: a.Until}
			b.Used = float64(a.Unit.Of(a.Spent))
			if a.Unit == entry.InMicroUSD {
				b.Unit, b.Limit, b.Used, b.Left = "usd", b.Limit/1e6, b.Used/1e6, b.Left/1e6
			}
			b.Held = a.Hold && a.Left() == 0 && slices.Contains(held, agent)
			b.Says = wording.BudgetLeft(agent, a, b.Held)
			budgets = append(budgets, b)
		}
	}
	return budgets
}

// AllBudgets returns those of every agent, whether or not it has spent anything.
func AllBudgets(s writer.Snapshot) []Budget {
	return Budgets(s, Agents(s)...)
}

// Agents lists the agents that a gateway has named, that have called, or that have spent.
func Agents(s writer.Snapshot) []string {
	names := slices.Concat(roster.Named(s.State), s.Spenders())
	for _, caller := range roster.Callers(s.State) {
		names = append(names, caller.Agent)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !party.IsAgent(name) })
}
