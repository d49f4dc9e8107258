package wording

import (
	"fmt"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// BareAlert gives only an alert's kind and id. It reads nothing, so it works when the commitment's row is damaged.
func BareAlert(kind entry.AlertKind, commitmentID string) Message {
	m := Message{Headline: capital(AlertName(kind)), ID: display.ShortID(commitmentID)}
	if m.ID != "" {
		m.Next = step("", Act{Show, m.ID})
	}
	return m
}

// SeveralAlerts is the next step under a list of alerts.
var SeveralAlerts = step("", Act{Verb: ListOpen})

// Alert puts an alert into words. It quotes at most room characters of the task.
func Alert(s writer.Snapshot, e *entry.Entry, room int) Message {
	if c := s.Commitment(e.Commitment); c != nil {
		return commitmentAlert(s, e, c, room)
	}
	switch e.Alert {
	case entry.AlertSilent:
		return Message{
			Headline: fmt.Sprintf("%s may be down: it has been silent for %s", gatewayName(e.Gateway), lasted(e)),
			Facts:    []string{"It is the program that runs your agents. Until it is back, they cannot answer or keep their promises.", stoppedRoutines(s, e.Gateway)},
			Next:     step("", Act{Verb: CheckGateway}),
		}
	case entry.AlertReturned:
		return Message{Headline: gatewayName(e.Gateway) + " is back, and its agents can work again", Next: nothingToDo}
	case entry.AlertRoutine, entry.AlertRecovered:
		return routine(s, e)
	case entry.AlertUnpaused:
		return unpaused(e)
	case entry.AlertBudget:
		return budget(s, e)
	case entry.AlertLooping:
		return Message{
			Headline: fmt.Sprintf("%s is stuck, and each try costs tokens", capital(who(s, e.Obligor))),
			Facts: []string{
				fmt.Sprintf("Its tool %s has failed %d times in a row.", display.Quote(e.Tool, 60), commitment.MaxStreak),
				where(e.Conversation, wire.Audience{}),
			},
			Next: step("If it goes on, send /stop in the chat where it is working."),
		}
	case entry.AlertFull:
		return Message{
			Headline: "Kept cannot track any more promises",
			Facts: []string{fmt.Sprintf("%s has %d things open, which is the limit (the setting max_live). "+
				"Until some are closed, Kept will not notice if it forgets a new promise.", capital(who(s, e.Obligor)), e.Count)},
			Next: step("Cancel what is no longer wanted.", Act{Verb: ListOpen}),
		}
	case entry.AlertUndelivered:
		return Message{
			Headline: undelivered(s, e),
			Facts:    []string{"Whoever waits for it has heard nothing.", where(e.Conversation, wire.Audience{})},
			Next:     checkTheChat,
		}
	case entry.AlertRewound:
		return Message{
			Headline: "Kept has lost its latest records",
			Facts:    []string{"What was promised or finished shortly before " + localTime(s, e.At) + " may be forgotten."},
			Detail:   fmt.Sprintf("The database went back by at least %s, as after a failover to a standby that was behind.", display.Count(e.Count, "entry")),
			Next:     step("Ask your agents again for anything that is missing.", Act{Verb: ListOpen}),
		}
	case entry.AlertDamaged:
		return SetAside(e.Cause)
	case entry.AlertSalvaged:
		return Message{
			Headline: "An alert from before Kept lost some records: " + s.Words(e.Text),
			Next:     step("Kept no longer follows this. Ask the agent how it stands."),
		}
	default:
		return digest(s, e)
	}
}

var checkTheChat = step("Check that the agent can still write in that chat, then ask it to send its reply again.")

func undelivered(s writer.Snapshot, e *entry.Entry) string {
	return fmt.Sprintf("A reply from %s was not delivered", who(s, e.Obligor))
}

func unpaused(e *entry.Entry) Message {
	m := Message{Headline: "The pause is over, after " + lasted(e), Next: step("", Act{Verb: ListOpen})}
	if e.Count > 0 {
		m.Headline += fmt.Sprintf(", and work is starting again on %s that fell due", display.Count(e.Count, "thing"))
	}
	return m
}

func lasted(e *entry.Entry) string {
	return display.Span(time.Duration(e.DurationMs) * time.Millisecond)
}
