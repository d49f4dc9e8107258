package alert

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// notice is one alert in words: what happened to whom, the facts, and what to do.
type notice struct {
	headline   string
	subject    string // the task, quoted
	facts      []string
	next       string
	nextInChat string // if it is not next with the chat's commands
	id         string
}

// chatCommands turns the commands that a chat has too into their form there.
var chatCommands = strings.NewReplacer(
	"ledgerd open", "/kept", "ledgerd show", "/kept show", "ledgerd cancel", "/kept cancel", "ledgerd routines", "/kept routines",
	"ledgerd ask --again", "/kept ask", "ledgerd spend allow", "/kept allow", "ledgerd spend", "/kept spend",
)

func (n notice) nextStep(inChat bool) string {
	if inChat {
		return cmp.Or(n.nextInChat, chatCommands.Replace(n.next))
	}
	return n.next
}

// describe words an alert, with room for so many characters of its task. The bare form is for a receiver that refuses
// all else, and for an alert about a row that is damaged.
func (d draft) describe(a numbered, room int) notice {
	n := notice{headline: a.kind().Phrase(), id: display.ShortID(a.Commitment)}
	if n.id != "" {
		n.next = "Next: ledgerd show " + n.id
	}
	if d.room > bareRoom {
		d.Tx.Sound(func() { n = describe(d.Snapshot, a.Entry, room) })
	} else if a.Alert == entry.AlertSalvaged {
		n.id = strings.Trim(salvagedID.FindString(d.Words(a.Text)), "()")
	}
	return n
}

var salvagedID = regexp.MustCompile(`^\(\w+\)`)

func joinLines(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		if line != "" {
			b.WriteString(line + "\n")
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func describe(s writer.Snapshot, e *entry.Entry, room int) notice {
	if c := s.Commitment(e.Commitment); c != nil {
		n := notice{subject: display.Quote(s.Words(c.Terms.Task), room), id: display.ShortID(c.ID)}
		n.about(s, e, c)
		if settled(s, e, c) {
			n.headline, n.next, n.nextInChat = n.headline+" (since settled)", "Nothing needs doing.", ""
		}
		return n
	}
	gateway := "the OpenClaw gateway"
	if _, site, named := strings.Cut(e.Gateway, "@"); named {
		gateway = "gateway " + site
	}
	switch e.Alert {
	case entry.AlertSilent:
		return notice{
			headline: fmt.Sprintf("%s has been silent for %s", gateway, display.Span(time.Duration(e.DurationMs)*time.Millisecond)),
			facts:    []string{"It did not say goodbye. Its agents cannot be woken; their deadlines still run.", heldUp(s, e.Gateway)},
			next:     "Next: check that it is running, with openclaw gateway status.",
		}
	case entry.AlertRoutine, entry.AlertRecovered:
		return routine(s, e, gateway)
	case entry.AlertUnpaused:
		return unpaused(e)
	case entry.AlertBudget:
		return budget(s, e)
	case entry.AlertLooping:
		return notice{
			headline: fmt.Sprintf("%s is stuck: its tool %s has failed %d times in a row", e.Obligor, display.Quote(e.Tool, 60), commitment.MaxStreak),
			facts:    []string{"Each try costs tokens. Conversation: " + e.Conversation},
			next:     "Next: if it goes on, send /stop there.",
		}
	case entry.AlertFull:
		return notice{
			headline: fmt.Sprintf("%s made a promise that Kept cannot follow", e.Obligor),
			facts:    []string{fmt.Sprintf("It has %d live commitments, which is the limit. No new promise is followed until some are closed.", e.Count)},
			next:     "Next: cancel those that are no longer wanted, or raise max_live.",
		}
	case entry.AlertReturned:
		return notice{headline: gateway + " is back"}
	case entry.AlertUndelivered:
		return notice{
			headline: undelivered(e),
			facts:    []string{"Conversation: " + e.Conversation},
			next:     "Next: check that channel, then ask the agent again.",
		}
	case entry.AlertRewound:
		return notice{
			headline: "the ledger has lost its latest entries",
			facts: []string{fmt.Sprintf("The database went back by at least %s, as after a failover to a standby that was behind. "+
				"What was promised or finished in them is forgotten. Kept goes on from what is there.", display.Count(e.Count, "entry"))},
			next: "Next: ledgerd open, and ask again for what is missing.",
		}
	case entry.AlertDamaged:
		return damaged(e.Cause)
	case entry.AlertSalvaged:
		return notice{
			headline: "from before the ledger went back: " + s.Words(e.Text),
			next:     "The ledger has lost this. Next: ask the agent.",
		}
	default:
		return digest(s, e)
	}
}

func unpaused(e *entry.Entry) notice {
	n := notice{headline: "the pause is over, after " + display.Span(time.Duration(e.DurationMs)*time.Millisecond), next: "Next: ledgerd open"}
	if e.Count > 0 {
		n.headline += fmt.Sprintf("; %s waited for it, and the agents are being woken", display.Count(e.Count, "commitment"))
	}
	return n
}

func damaged(fault string) notice {
	return notice{
		headline: "something was set aside",
		facts:    []string{display.Line(fault), "Everything else is still watched. ledgerd status names all that is set aside."},
		next:     "Next: ledgerd rebuild, then ledgerd verify.",
	}
}

// settled reports whether what an alert asks for was done while it waited, as through quiet hours.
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
