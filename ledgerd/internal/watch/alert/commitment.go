package alert

import (
	"fmt"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/news"
)

// maxAnswer is how much of an answer an alert passes on, in characters.
const maxAnswer = 400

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
		said(news.NoteLabel(c.Notes.By), c.Notes.Latest)
	case entry.AlertResolvedLate:
		for cause.Cause != entry.CauseLate { // a notice may stand between the two
			cause = s.Entry(cause.Prev)
		}
		n.headline = fmt.Sprintf("resolved late: %s finished %s after the deadline", cause.Actor, display.Span(e.At.Sub(c.Due.At)))
		n.next = "Nothing needs doing."
		said("Outcome", cause.Text)
	case entry.AlertEscalated:
		n.headline = fmt.Sprintf("%s escalated to %s", cause.Actor, strings.Replace(cause.Obligor, party.Operator, "you", 1))
		if s.Words(cause.Text) != s.Words(c.Terms.Task) { // an escalation that opened its commitment is named by its reason
			said("Reason", cause.Text)
		}
		if cause.Obligor != party.Operator {
			n.facts = append(n.facts, "Due "+display.Relative(c.Due.At, s.Now)+".")
		}
		n.next = fmt.Sprintf("Next: ledgerd done %[1]s, ledgerd assign %[1]s AGENT or ledgerd cancel %[1]s", n.id)
		n.nextInChat = fmt.Sprintf("Next: /kept done %[1]s or /kept cancel %[1]s", n.id)
	case entry.AlertGate:
		done := s.Entry(s.Gate(cause.Gate).Claim)
		n.id = display.ShortID(done.Gate)
		n.headline = fmt.Sprintf("%s says done and needs your approval", done.Actor)
		if s.Entry(done.Prev).Kind == entry.GateReplaced {
			n.headline = fmt.Sprintf("%s has corrected its done, which needs your approval", done.Actor)
		}
		said("Outcome", done.Text)
		n.facts = append(n.facts, fmt.Sprintf("Gate %s: %s. Evidence: %s (%s).",
			done.Gate, display.Line(done.Cause), done.Evidence.Verdict, done.Evidence.Counts()))
		if c.Gate.ID == done.Gate {
			n.facts = append(n.facts, news.Trial(s, c))
		}
		n.next = fmt.Sprintf("Next: ledgerd approve %[1]s or ledgerd deny %[1]s REASON (in chat, /kept approve %[1]s)", n.id)
		n.nextInChat = fmt.Sprintf("Next: /kept approve %[1]s or /kept deny %[1]s REASON", n.id)
	case entry.AlertUnwoken:
		n.headline = fmt.Sprintf("%s has work but no wake-ups left", c.Holder.Agent)
		n.facts = append(
			n.facts,
			fmt.Sprintf("It is due %s and has had %s.", display.Relative(c.Due.At, s.Now), display.Count(c.Wake.Count, "wake-up")),
		)
		n.next = fmt.Sprintf("Next: ask the agent yourself, or ledgerd cancel %s", n.id)
	case entry.AlertStalled:
		n.headline = "a case has stalled: " + fmt.Sprintf(stalls[c.State()], c.Holder.Agent, c.Terms.Stage)
		said("It said", c.End.Outcome)
		n.next = fmt.Sprintf("Next: ledgerd show %[1]s, then ledgerd ask --again %[1]s to go on", n.id)
	case entry.AlertUntold:
		n.headline = news.Headline(c, entry.News(e.Cause), "some work") + ", and Kept has no chat in which to say so"
		if words := news.Words(s, c); words != "" {
			n.facts = append(n.facts, "It said: "+display.Quote(words, maxAnswer))
		}
		n.next = "Next: pass it on to whoever asked; ledgerd show " + n.id
	default:
		n.headline = undelivered(e)
		n.facts = append(
			n.facts,
			fmt.Sprintf("The work is %s, but the person has not heard. Conversation: %s", c.State(), e.Conversation),
		)
	}
}

func (n *notice) expired(s writer.Snapshot, c *commitment.Commitment) {
	late := display.Span(s.Now.Sub(c.Due.At))
	n.headline = fmt.Sprintf("%s is %s late", c.Holder.Agent, late)
	facts := []string{"It expired: due " + c.Due.At.In(s.Config.Location).Format("Mon 2 Jan 15:04 MST")}
	switch queue, queued := party.AsQueue(c.Holder.Agent); {
	case c.End.Cause == entry.CauseSilence:
		n.headline = fmt.Sprintf(
			"a turn of %s has been silent for %s",
			c.Holder.Agent,
			display.Span(s.Now.Sub(c.Due.At)+s.Config.TurnTTL),
		)
		facts = []string{"It expired without ending, in " + c.Holder.Conversation}
	case queued:
		n.headline = fmt.Sprintf("work in queue %s is unclaimed and %s late", queue, late)
	case c.Wake.Count == 0 && c.Holder.Agent != party.Operator:
		facts = append(facts, "the agent was not woken")
	case c.Wake.Count > 0:
		facts = append(facts, "not done after "+display.Count(c.Wake.Count, "wake-up"))
	}
	if last := len(c.Route.Former) - 1; last >= 0 {
		n.headline += ", on work handed over by " + c.Route.Former[last]
	}
	if c.Kind().Posted {
		facts = append(facts, "asked by "+c.Terms.Requester)
	}
	if c.Terms.Case != "" {
		facts = append(facts, fmt.Sprintf("its case has stalled at stage %d", c.Terms.Stage))
	}
	n.facts = append(n.facts, strings.Join(facts, "; ")+".")
	n.next = fmt.Sprintf("Next: ask the agent, or see what happened with ledgerd show %s", n.id)
}
