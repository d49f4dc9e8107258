package alert

import (
	"fmt"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/news"
)

func budget(s writer.Snapshot, e *entry.Entry) notice {
	b := e.Budget
	n := notice{
		headline: fmt.Sprintf("%s has used %s of its budget for the %s", e.Obligor, e.Cause, b.Per),
		facts:    []string{fmt.Sprintf("That is %s, of %s.", news.Amount(b.Unit, b.Unit.Of(e.Spent.Usage)), news.Amount(b.Unit, b.Limit))},
		next:     "Next: ledgerd spend",
	}
	switch {
	case e.Cause == entry.CauseUnpriced:
		n.headline = fmt.Sprintf("the budget of %s cannot see what %s costs", e.Obligor, display.Quote(e.Model, 80))
		n.facts = []string{"The gateway knows no price for that model, and the budget is in dollars."}
		n.next = "Next: give the model its cost in OpenClaw's settings, or write the budget in tokens."
	case e.Cause == entry.CauseSpent && b.Hold:
		n.facts = append(n.facts, fmt.Sprintf("Its routines and heartbeats are held until %s. Messages, one-time jobs and wake-ups still run.",
			e.Until.In(s.Config.Location).Format("Mon 2 Jan 15:04 MST")))
		n.next = "Next: ledgerd spend, or lift the hold with ledgerd spend allow " + e.Obligor
	}
	return n
}
