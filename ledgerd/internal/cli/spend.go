package cli

import (
	"slices"
	"strconv"
	"strings"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/api"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

type spendCmd struct {
	Show  spendShowCmd  `cmd:"" default:"withargs" help:"Sum the tokens and their cost."`
	Allow spendAllowCmd `cmd:"" help:"Lift a budget's hold on an agent, until the period ends."`
}

func (spendCmd) Help() string {
	return examples("ledgerd spend --since today", "ledgerd spend --since 30d --by routine", "ledgerd spend allow ops")
}

type spendShowCmd struct {
	Since string `help:"From this time on, to the quarter of an hour: 7d, today or 2027-03-01 (all time)." placeholder:"WHEN"`
	By    string `help:"A row for each agent, model, routine or day." enum:"agent,model,routine,day" default:"agent"`
	CSV   bool   `help:"Print CSV." name:"csv"`
}

func (c *spendShowCmd) Run(a *app) error {
	q, err := filter{Since: c.Since}.query(a.now())
	if err != nil {
		return err
	}
	q.Set("by", c.By)
	rows, err := get[[]report.Spend](a, "/v1/spend?"+q.Encode())
	if err != nil {
		return err
	}
	if c.CSV {
		return c.printCSV(a, rows)
	}
	budgets, err := get[[]report.Budget](a, "/v1/budgets")
	if err != nil {
		return err
	}
	return a.result(rows, func() {
		c.printTable(a, rows)
		for _, b := range budgets {
			a.say("%s.", b.Says)
		}
	})
}

func (c *spendShowCmd) printTable(a *app, rows []report.Spend) {
	if len(rows) == 0 {
		a.say("No usage was reported for that time.")
		return
	}
	var total entry.Usage
	table := [][]string{{strings.ToUpper(c.By), "TOKENS", "COST"}}
	for _, row := range rows {
		table, total = append(table, []string{row.Name, wording.Tokens(row.Usage), wording.Cost(row.Usage)}), total.Plus(row.Usage)
	}
	a.table(append(table, []string{"In all", wording.Tokens(total), wording.Cost(total)}), false)
	if total.Unmetered > 0 {
		a.note("For %s the gateway reported no figures, or only a part.", display.Count(total.Unmetered, "run"))
	}
}

func (c *spendShowCmd) printCSV(a *app, rows []report.Spend) error {
	var table [][]string
	for _, row := range rows {
		cells := []string{row.Name, ""}
		if row.USD != nil {
			cells[1] = strconv.FormatFloat(*row.USD, 'f', -1, 64)
		}
		for _, n := range []int64{row.Tokens, row.Input, row.Output, row.CacheRead, row.CacheWrite, row.Unpriced, row.Unmetered} {
			cells = append(cells, strconv.FormatInt(n, 10))
		}
		table = append(table, cells)
	}
	header := []string{"name", "usd", "tokens", "input", "output", "cacheRead", "cacheWrite", "unpriced", "unmetered"}
	return report.Sheet(a.out, header, slices.Values(table))
}

type spendAllowCmd struct {
	Agent string `arg:"" help:"The agent that is held."`
}

func (c *spendAllowCmd) Run(a *app) error {
	allowed, err := post[api.Allowed](a, "/v1/spend/allow", api.Allowed{Agent: c.Agent})
	if err != nil {
		return err
	}
	return a.result(allowed, func() { a.reply(wording.Allowed(allowed.Agent)) })
}
