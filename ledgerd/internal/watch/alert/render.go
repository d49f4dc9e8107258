package alert

import (
	"fmt"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/news"
)

const (
	// maxGrouped is how many alerts are read for one message; the rest are only counted.
	maxGrouped = 50
	// maxBytes leaves room for the checkpoint within ntfy's and Telegram's 4,096.
	maxBytes = 3400
	// maxAnswer is how much of an answer an alert passes on, in characters.
	maxAnswer = 400
)

// notice is one alert in words: what happened to whom, the facts, and what to do.
type notice struct {
	headline string
	subject  string // the task, quoted
	facts    []string
	next     string
	id       string
}

// render writes pending alerts, of which these are the first, as one message.
func render(s writer.Snapshot, alerts []*entry.Entry, pending int64) string {
	if pending == 1 {
		n := describe(s, alerts[0], 300)
		lines := append([]string{"Kept: " + n.headline, n.subject}, n.facts...)
		return joinLines(append(lines, n.next))
	}
	lines := []string{fmt.Sprintf("Kept: %d alerts", pending)}
	size, listed := 0, int64(0)
	for _, e := range alerts {
		n := describe(s, e, 60)
		line := "• " + n.headline
		if n.subject != "" {
			line += fmt.Sprintf(": %s (%s)", n.subject, n.id)
		}
		if e.Alert == entry.AlertDigest || e.Alert == entry.AlertSilent {
			line = joinLines(append([]string{line}, n.facts...))
		}
		if size += len(line) + 1; size > maxBytes {
			break
		}
		lines, listed = append(lines, line), listed+1
	}
	if listed < pending {
		lines = append(lines, fmt.Sprintf("…and %d more.", pending-listed))
	}
	return joinLines(append(lines, "Next: ledgerd open, or ledgerd show ID for any of them."))
}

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
		n := notice{subject: display.Quote(s.Words(c.Task), room), id: display.ShortID(c.ID)}
		n.about(s, e, c)
		if settled(s, e, c) {
			n.headline, n.next = n.headline+" (since settled)", "Nothing needs doing."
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
	case entry.AlertReturned:
		return notice{headline: gateway + " is back"}
	case entry.AlertUndelivered:
		return notice{headline: undelivered(e), facts: []string{"Conversation: " + e.Conversation}, next: "Next: check that channel, then ask the agent again."}
	default:
		return digest(s, e.Summary)
	}
}

// settled reports whether what an alert asks for was done while it waited, as through quiet hours.
func settled(s writer.Snapshot, e *entry.Entry, c *commitment.Commitment) bool {
	switch e.Alert {
	case entry.AlertGate:
		return c.Gate != s.Entry(e.Prev).Gate
	case entry.AlertEscalated:
		return c.Obligor != s.Entry(e.Prev).Obligor || !c.Live() && c.State != commitment.Expired
	case entry.AlertUnwoken:
		return !c.Live() && c.State != commitment.Expired
	default:
		return false
	}
}

func undelivered(e *entry.Entry) string {
	return fmt.Sprintf("a reply from %s was not delivered", e.Obligor)
}

// stalls takes the holder of a stage, and then its number.
var stalls = map[commitment.State]string{
	commitment.Declined: "%s declined stage %d", commitment.Failed: "%s could not do stage %d",
	commitment.Expired: "%s let stage %d expire", commitment.Fulfilled: "%s said that stage %d is done, but its last tool failed",
}

// about words an alert that concerns c.
func (n *notice) about(s writer.Snapshot, e *entry.Entry, c *commitment.Commitment) {
	cause := s.Entry(e.Prev) // the entry that the alert follows
	said := func(label string, ref entry.Ref) {
		if ref != "" {
			n.facts = append(n.facts, label+": "+display.Quote(s.Words(ref), 200))
		}
	}
	n.next = "Next: ledgerd show " + n.id
	switch e.Alert {
	case entry.AlertExpired:
		n.expired(s, c)
		if last := len(c.Jobs) - 1; last >= 0 {
			n.facts = append(n.facts, news.Job(s, c.Jobs[last]))
		}
		said("Last note", c.Checkpoint)
	case entry.AlertResolvedLate:
		for cause.Cause != entry.CauseLate { // a notice may stand between the two
			cause = s.Entry(cause.Prev)
		}
		n.headline = fmt.Sprintf("resolved late: %s finished %s after the deadline", cause.Actor, display.Span(e.At.Sub(c.Deadline)))
		n.next = "Nothing needs doing."
		said("Outcome", cause.Text)
	case entry.AlertEscalated:
		n.headline = fmt.Sprintf("%s escalated to %s", cause.Actor, strings.Replace(cause.Obligor, party.Operator, "you", 1))
		if s.Words(cause.Text) != s.Words(c.Task) { // an escalation that opened its commitment is named by its reason
			said("Reason", cause.Text)
		}
		if cause.Obligor != party.Operator {
			n.facts = append(n.facts, "Due "+display.Relative(c.Deadline, s.Now)+".")
		}
		n.next = fmt.Sprintf("Next: ledgerd done %[1]s, ledgerd assign %[1]s AGENT or ledgerd cancel %[1]s", n.id)
	case entry.AlertGate:
		n.id = display.ShortID(cause.Gate)
		n.headline = fmt.Sprintf("%s says done and needs your approval", cause.Actor)
		if s.Entry(cause.Prev).Kind == entry.GateReplaced {
			n.headline = fmt.Sprintf("%s has corrected its done, which needs your approval", cause.Actor)
		}
		said("Outcome", cause.Text)
		n.facts = append(n.facts, fmt.Sprintf("Gate %s: %s. Evidence: %s (%s).", cause.Gate, display.Line(cause.Cause), cause.Evidence.Verdict, cause.Evidence.Counts()))
		n.next = fmt.Sprintf("Next: ledgerd approve %[1]s or ledgerd deny %[1]s REASON (in chat, /kept approve %[1]s)", n.id)
	case entry.AlertUnwoken:
		n.headline = fmt.Sprintf("%s has work but no wake-ups left", c.Obligor)
		n.facts = append(n.facts, fmt.Sprintf("It is due %s and has had %s.", display.Relative(c.Deadline, s.Now), display.Count(c.Wake.Count, "wake-up")))
		n.next = fmt.Sprintf("Next: ask the agent yourself, or ledgerd cancel %s", n.id)
	case entry.AlertStalled:
		n.headline = "a case has stalled: " + fmt.Sprintf(stalls[c.State], c.Obligor, c.Stage)
		said("It said", c.Outcome)
		n.next = fmt.Sprintf("Next: ledgerd show %[1]s, then ledgerd ask --again %[1]s to go on", n.id)
	case entry.AlertUntold:
		n.headline = news.Headline(c, entry.News(e.Cause), "some work") + ", and Kept has no chat in which to say so"
		if words := news.Words(s, c); words != "" {
			n.facts = append(n.facts, "It said: "+display.Quote(words, maxAnswer))
		}
		n.next = "Next: pass it on to whoever asked; ledgerd show " + n.id
	default:
		n.headline = undelivered(e)
		n.facts = append(n.facts, fmt.Sprintf("The work is %s, but the person has not heard. Conversation: %s", c.State, e.Conversation))
	}
}

func (n *notice) expired(s writer.Snapshot, c *commitment.Commitment) {
	late := display.Span(s.Now.Sub(c.Deadline))
	n.headline = fmt.Sprintf("%s is %s late", c.Obligor, late)
	facts := []string{"It expired: due " + c.Deadline.In(s.Config.Location).Format("Mon 2 Jan 15:04 MST")}
	switch queue, queued := party.AsQueue(c.Obligor); {
	case c.Cause == entry.CauseSilence:
		n.headline = fmt.Sprintf("a turn of %s has been silent for %s", c.Obligor, display.Span(s.Now.Sub(c.Deadline)+s.Config.TurnTTL))
		facts = []string{"It expired without ending, in " + c.Conversation}
	case queued:
		n.headline = fmt.Sprintf("work in queue %s is unclaimed and %s late", queue, late)
	case c.Wake.Count == 0 && c.Obligor != party.Operator:
		facts = append(facts, "the agent was not woken")
	case c.Wake.Count > 0:
		facts = append(facts, "not done after "+display.Count(c.Wake.Count, "wake-up"))
	}
	if last := len(c.Former) - 1; last >= 0 {
		n.headline += ", on work handed over by " + c.Former[last]
	}
	if c.Origin == entry.FromCommand {
		facts = append(facts, "asked by "+c.Requester)
	}
	if c.Case != "" {
		facts = append(facts, fmt.Sprintf("its case has stalled at stage %d", c.Stage))
	}
	n.facts = append(n.facts, strings.Join(facts, "; ")+".")
	n.next = fmt.Sprintf("Next: ask the agent, or see what happened with ledgerd show %s", n.id)
}
