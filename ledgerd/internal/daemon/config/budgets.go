package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"kept/guest/setting"
	"kept/ledgerd/internal/ledger/entry"
)

type budgetTable struct {
	Agent  string   `toml:"agent"`
	Per    string   `toml:"per"`
	Tokens *int64   `toml:"tokens"`
	USD    *float64 `toml:"usd"`
	Action string   `toml:"action"`
}

// budgetRule gives each agent that matches a budget of its own.
type budgetRule struct {
	matches func(agent string) bool
	entry.Budget
}

// maxUSD keeps a limit, in millionths, within what every JSON reader holds exactly.
const maxUSD = 1e9

func (f *file) readBudgets(c *Config, report reporter) {
	word := func(text, byDefault string) string {
		return cmp.Or(strings.ToLower(strings.TrimSpace(text)), byDefault)
	}
	for i, table := range f.Budget {
		at := fmt.Sprintf("budget.%d.", i)
		action := word(table.Action, "warn")
		b := entry.Budget{Per: word(table.Per, "day"), Hold: action == "hold"}
		if b.Per != "day" && b.Per != "month" {
			report(at+"per", errors.New(`write "day" or "month"`))
		}
		if action != "warn" && action != "hold" {
			report(at+"action", errors.New(`write "warn" or "hold"`))
		}
		switch {
		case (table.Tokens == nil) == (table.USD == nil):
			report(at+"tokens", errors.New("a budget needs either tokens or usd; for both, write two budgets"))
		case table.Tokens != nil && *table.Tokens > 0 && *table.Tokens < 1<<53:
			b.Unit, b.Limit = entry.InTokens, *table.Tokens
		case table.Tokens != nil:
			report(at+"tokens", errors.New("write a number above 0, such as 2000000"))
		case *table.USD >= 1e-6 && *table.USD <= maxUSD:
			b.Unit, b.Limit = entry.InMicroUSD, int64(math.Round(*table.USD*1e6))
		default:
			report(at+"usd", errors.New("write an amount above 0, such as 5 or 0.50"))
		}
		agents, err := setting.Agents(table.Agent)
		report(at+"agent", err)
		c.budgets = append(c.budgets, budgetRule{matches: agents.Matcher(), Budget: b})
	}
}

// Budgets returns all that an agent has.
func (c *Config) Budgets(agent string) (budgets []entry.Budget) {
	for _, rule := range c.budgets {
		if rule.matches(agent) {
			budgets = append(budgets, rule.Budget)
		}
	}
	return budgets
}
