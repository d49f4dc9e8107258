package wording

import (
	"fmt"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

func budget(s writer.Snapshot, e *entry.Entry) Message {
	b := e.Budget
	m := Message{
		Headline: fmt.Sprintf("%s has used %s of its budget for the %s", capital(who(s, e.Obligor)), e.Cause, b.Per),
		Facts:    []string{fmt.Sprintf("That is %s, of %s.", amount(b.Unit, b.Unit.Of(e.Spent.Usage)), amount(b.Unit, b.Limit))},
		Next:     step("Nothing has been stopped.", Act{Verb: ShowSpending}),
	}
	switch {
	case e.Cause == entry.CauseUnpriced:
		m.Headline = fmt.Sprintf("The budget of %s does not count all that it spends", who(s, e.Obligor))
		m.Facts = []string{fmt.Sprintf("The budget is in dollars, and OpenClaw knows no price for the model %s.", display.Quote(e.Model, 80))}
		m.Next = step("Give that model its cost in OpenClaw's settings, or write the budget in tokens in Kept's.")
	case e.Cause == entry.CauseSpent && b.Hold:
		m.Facts = append(m.Facts, fmt.Sprintf("What it does on a schedule is stopped until %s. It still answers messages, and keeps its promises.",
			localTime(s, e.Until)))
		m.Next = step("", Act{AllowSpending, e.Obligor}, Act{Verb: ShowSpending})
	}
	return m
}

// BudgetLeft says how much of one budget an agent has left, or how far it is over. Held means that its routines are refused for that.
func BudgetLeft(agent string, a work.Allowance, held bool) string {
	text := fmt.Sprintf("%s has %s left of %s for the %s", agent, amount(a.Unit, a.Left()), amount(a.Unit, a.Limit), a.Per)
	unpriced := ", less the unknown price of %s tokens"
	if used := a.Unit.Of(a.Spent); used > a.Limit {
		text = fmt.Sprintf("%s has used %s of %s for the %s, which is %s over", agent, amount(a.Unit, used), amount(a.Unit, a.Limit), a.Per, amount(a.Unit, used-a.Limit))
		unpriced = ", and more for %s tokens of unknown price"
	}
	if a.Unit == entry.InMicroUSD && a.Spent.Unpriced > 0 {
		text += fmt.Sprintf(unpriced, display.Number(a.Spent.Unpriced))
	}
	if held {
		text += "; its routines and heartbeats are held"
	}
	return text
}
