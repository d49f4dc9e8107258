package wording

import (
	"fmt"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// BareAlert gives only an alert's kind and id. It reads nothing, so it works when the commitment's row is damaged.
func BareAlert(kind entry.AlertKind, commitmentID string) Message {
	m := Message{Headline: AlertName(kind), ID: display.ShortID(commitmentID)}
	if m.ID != "" {
		m.Next = step("Next: %s", Act{Show, m.ID})
	}
	return m
}

// SeveralAlerts is the next step under a list of alerts.
var SeveralAlerts = step("Next: %s, or %s for any of them.", Act{Verb: ListOpen}, Act{Show, "ID"})

// Alert puts an alert into words. It quotes at most room characters of the task.
func Alert(s writer.Snapshot, e *entry.Entry, room int) Message {
	if c := s.Commitment(e.Commitment); c != nil {
		m := Message{Subject: display.Quote(s.Words(c.Terms.Task), room), ID: display.ShortID(c.ID)}
		m.about(s, e, c)
		if settled(s, e, c) {
			m.Headline, m.Next = m.Headline+" (since settled)", nothingToDo
		}
		return m
	}
	gateway := "the OpenClaw gateway"
	if _, site, named := strings.Cut(e.Gateway, "@"); named {
		gateway = "gateway " + site
	}
	switch e.Alert {
	case entry.AlertSilent:
		return Message{
			Headline: fmt.Sprintf("%s has been silent for %s", gateway, lasted(e)),
			Facts:    []string{"It did not say goodbye. Its agents cannot be woken; their deadlines still run.", stoppedRoutines(s, e.Gateway)},
			Next:     step("Next: check that it is running, with openclaw gateway status."),
		}
	case entry.AlertRoutine, entry.AlertRecovered:
		return routine(s, e, gateway)
	case entry.AlertUnpaused:
		return unpaused(e)
	case entry.AlertBudget:
		return budget(s, e)
	case entry.AlertLooping:
		return Message{
			Headline: fmt.Sprintf("%s is stuck: its tool %s has failed %d times in a row", e.Obligor, display.Quote(e.Tool, 60), commitment.MaxStreak),
			Facts:    []string{"Each try costs tokens. Conversation: " + e.Conversation},
			Next:     step("Next: if it goes on, send /stop there."),
		}
	case entry.AlertFull:
		return Message{
			Headline: fmt.Sprintf("%s made a promise that Kept cannot follow", e.Obligor),
			Facts:    []string{fmt.Sprintf("It has %d live commitments, which is the limit. No new promise is followed until some are closed.", e.Count)},
			Next:     step("Next: cancel those that are no longer wanted, or raise max_live."),
		}
	case entry.AlertReturned:
		return Message{Headline: gateway + " is back"}
	case entry.AlertUndelivered:
		return Message{
			Headline: undelivered(e),
			Facts:    []string{"Conversation: " + e.Conversation},
			Next:     step("Next: check that channel, then ask the agent again."),
		}
	case entry.AlertRewound:
		return Message{
			Headline: "the ledger has lost its latest entries",
			Facts: []string{fmt.Sprintf("The database went back by at least %s, as after a failover to a standby that was behind. "+
				"What was promised or finished in them is forgotten. Kept goes on from what is there.", display.Count(e.Count, "entry"))},
			Next: step("Next: %s, and ask again for what is missing.", Act{Verb: ListOpen}),
		}
	case entry.AlertDamaged:
		return damaged(e.Cause)
	case entry.AlertSalvaged:
		return Message{
			Headline: "from before the ledger went back: " + s.Words(e.Text),
			Next:     step("The ledger has lost this. Next: ask the agent."),
		}
	default:
		return digest(s, e)
	}
}

var nothingToDo = step("Nothing needs doing.")

func unpaused(e *entry.Entry) Message {
	m := Message{Headline: "the pause is over, after " + lasted(e), Next: step("Next: %s", Act{Verb: ListOpen})}
	if e.Count > 0 {
		m.Headline += fmt.Sprintf("; %s waited for it, and the agents are being woken", display.Count(e.Count, "commitment"))
	}
	return m
}

func lasted(e *entry.Entry) string {
	return display.Span(time.Duration(e.DurationMs) * time.Millisecond)
}

func damaged(fault string) Message {
	return Message{
		Headline: "something was set aside",
		Facts:    []string{display.Line(fault), "Everything else is still watched. ledgerd status names all that is set aside."},
		Next:     step("Next: ledgerd rebuild, then ledgerd verify."),
	}
}

// settled reports whether what an alert asks for was done while it waited, for example during quiet hours.
func settled(s writer.Snapshot, e *entry.Entry, c *commitment.Commitment) bool {
	switch e.Alert {
	case entry.AlertGate:
		return c.Gate.ID != s.Entry(e.Prev).Gate
	case entry.AlertEscalated:
		return c.Holder.Agent != s.Entry(e.Prev).Obligor || !c.Live() && c.State() != commitment.Expired
	case entry.AlertUnwoken:
		return !c.Live() && c.State() != commitment.Expired
	default:
		return false
	}
}

func undelivered(e *entry.Entry) string {
	return fmt.Sprintf("a reply from %s was not delivered", e.Obligor)
}
