package chat

import (
	"fmt"

	"kept/guest/when"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// spend says what was used since midnight, and how the budgets stand.
func (from sender) spend(s writer.Snapshot, _ string) (string, error) {
	if !from.operator || !from.SeesAll() {
		return "", errOwnersOnly
	}
	midnight, err := when.Past("today", s.Local(), false)
	if err != nil {
		return "", err
	}
	rows, err := report.Spending(s, midnight, "agent")
	lines := []string{"Kept: used today"}
	if len(rows) == 0 {
		lines[0] = "Kept: nothing was used today."
	}
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf("• %s: %s", display.Line(row.Name), wording.Usage(row.Usage)))
	}
	for _, b := range report.AllBudgets(s) {
		lines = append(lines, b.Says+".")
	}
	if len(lines) > maxListed {
		lines = append(lines[:maxListed], "…and more: ledgerd spend")
	}
	return reply(lines), err
}

func (from sender) allow(tx *writer.Tx, name string) (string, error) {
	if !from.operator {
		return "", errOperatorsAct
	}
	if held := work.Held(tx.Snapshot); name == "" && len(held) == 1 {
		name = held[0]
	}
	agent, err := work.Allow(tx, from.caller(), name)
	return wording.Chat.Reply(wording.Allowed(agent)), err
}
