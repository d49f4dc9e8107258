package wording

import (
	"cmp"
	"fmt"

	"kept/ledgerd/internal/ledger/entry"
)

var alertNames = map[entry.AlertKind]string{
	entry.AlertExpired:      "work expired",
	entry.AlertResolvedLate: "expired work was done after all",
	entry.AlertEscalated:    "an escalation",
	entry.AlertGate:         "a done needs approval",
	entry.AlertUnwoken:      "no wake-ups are left",
	entry.AlertUndelivered:  "a message was not delivered",
	entry.AlertUntold:       "news has no chat to go to",
	entry.AlertStalled:      "a case has stalled",
	entry.AlertSilent:       "a gateway is silent",
	entry.AlertReturned:     "a gateway is back",
	entry.AlertRoutine:      "a routine is in trouble",
	entry.AlertRecovered:    "a routine works again",
	entry.AlertUnpaused:     "the pause is over",
	entry.AlertBudget:       "an agent is running out of its budget",
	entry.AlertLooping:      "a tool keeps failing",
	entry.AlertFull:         "an agent has too many live commitments",
	entry.AlertRewound:      "the ledger has lost entries",
	entry.AlertDamaged:      "a row is damaged",
	entry.AlertSalvaged:     "news from before a restore",
	entry.AlertDigest:       "the daily digest",
}

// AlertName says in a few words what an alert is about. A kind from a later release is its own name.
func AlertName(kind entry.AlertKind) string {
	return cmp.Or(alertNames[kind], string(kind))
}

// sums has the kinds of which one cause raises many, as when a channel is down and every reply fails.
var sums = map[entry.AlertKind]string{
	entry.AlertSilent:      "%d gateways have gone silent",
	entry.AlertReturned:    "%d gateways are back",
	entry.AlertUndelivered: "%d replies were not delivered",
}

// Sum says count alerts of one kind in one phrase. It is empty for a kind whose alerts must each have their own line.
func Sum(kind entry.AlertKind, count int) string {
	if sums[kind] == "" {
		return ""
	}
	return fmt.Sprintf(sums[kind], count)
}
