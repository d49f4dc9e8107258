package chat

import (
	"kept/guest/when"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/wording"
)

// spend says what was used since midnight, and how the budgets stand.
func (from sender) spend(s writer.Snapshot, _ string) (wording.Message, error) {
	if !from.operator || !from.SeesAll() {
		return wording.Message{}, errOwnersOnly
	}
	midnight, err := when.Past("today", s.Local(), false)
	if err != nil {
		return wording.Message{}, err
	}
	rows, err := report.Spending(s, midnight, "agent")
	var lines []string
	headline := "Used today"
	if len(rows) == 0 {
		headline = "Nothing was used today"
	}
	for _, row := range rows {
		lines = append(lines, wording.Row(s, wording.Usage(row.Usage), row.Name))
	}
	for _, b := range report.AllBudgets(s) {
		lines = append(lines, "• "+wording.Unnamed(s, b.Says, b.Agent))
	}
	if len(lines) > maxListed {
		lines = append(lines[:maxListed], "…and more.")
	}
	return wording.Message{Headline: headline, Facts: lines}, err
}

func (from sender) allow(tx *writer.Tx, name string) (wording.Message, error) {
	if !from.operator {
		return wording.Message{}, from.notOperator("lift a budget's hold")
	}
	if held := work.Held(tx.Snapshot); name == "" && len(held) == 1 {
		name = held[0]
	}
	agent, err := work.Allow(tx, from.caller(), name)
	return wording.Allowed(wording.Unnamed(tx.Snapshot, agent, agent)), err
}
