package wording

import (
	"fmt"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// maxAnswer is how much of an answer an alert passes on, in characters.
const maxAnswer = 400

// stalls says how a stage of a case ended. Each format takes the holder, and then the number of the stage.
var stalls = map[commitment.State]string{
	commitment.Declined: "%s declined stage %d", commitment.Failed: "%s could not do stage %d",
	commitment.Expired: "%s let stage %d expire", commitment.Fulfilled: "%s said that stage %d is done, but its last tool failed",
}

// about fills in the message for an alert about c.
func (m *Message) about(s writer.Snapshot, e *entry.Entry, c *commitment.Commitment) {
	cause := s.Entry(e.Prev) // the entry that the alert follows
	said := func(label string, ref entry.Ref) {
		if ref != "" {
			m.Facts = append(m.Facts, label+": "+display.Quote(s.Words(ref), 200))
		}
	}
	show := Act{Show, m.ID}
	m.Next = step("Next: %s", show)
	switch e.Alert {
	case entry.AlertExpired:
		m.expired(s, c)
		if last := len(c.Jobs) - 1; last >= 0 {
			m.Facts = append(m.Facts, Job(s, c.Jobs[last]))
		}
		said(NoteLabel(c.Notes.By), c.Notes.Latest)
	case entry.AlertResolvedLate:
		for cause.Cause != entry.CauseLate { // a notice may stand between the two
			cause = s.Entry(cause.Prev)
		}
		m.Headline = fmt.Sprintf("resolved late: %s finished %s after the deadline", cause.Actor, display.Span(e.At.Sub(c.Due.At)))
		m.Next = nothingToDo
		said("Outcome", cause.Text)
	case entry.AlertEscalated:
		m.Headline = fmt.Sprintf("%s escalated to %s", cause.Actor, strings.Replace(cause.Obligor, party.Operator, "you", 1))
		if s.Words(cause.Text) != s.Words(c.Terms.Task) { // an escalation that opened its commitment is named by its reason
			said("Reason", cause.Text)
		}
		if cause.Obligor != party.Operator {
			m.Facts = append(m.Facts, "Due "+display.Relative(c.Due.At, s.Now)+".")
		}
		m.Next = choice(Act{Done, m.ID}, Act{Assign, m.ID}, Act{Cancel, m.ID})
	case entry.AlertGate:
		done := s.Entry(s.Gate(cause.Gate).Claim)
		m.ID = display.ShortID(done.Gate)
		m.Headline = fmt.Sprintf("%s says done and needs your approval", done.Actor)
		if s.Entry(done.Prev).Kind == entry.GateReplaced {
			m.Headline = fmt.Sprintf("%s has corrected its done, which needs your approval", done.Actor)
		}
		said("Outcome", done.Text)
		m.Facts = append(m.Facts, fmt.Sprintf("Gate %s: %s. Evidence: %s.", done.Gate, display.Line(done.Cause), Verdict(done.Evidence)))
		if c.Gate.ID == done.Gate {
			m.Facts = append(m.Facts, GateProgress(s, c))
		}
		m.Next = choice(Act{Approve, m.ID}, Act{Deny, m.ID})
	case entry.AlertUnwoken:
		m.Headline = fmt.Sprintf("%s has work but no wake-ups left", c.Holder.Agent)
		m.Facts = append(
			m.Facts,
			fmt.Sprintf("It is due %s and has had %s.", display.Relative(c.Due.At, s.Now), display.Count(c.Wake.Count, "wake-up")),
		)
		m.Next = step("Next: ask the agent yourself, or %s", Act{Cancel, m.ID})
	case entry.AlertStalled:
		m.Headline = "a case has stalled: " + fmt.Sprintf(stalls[c.State()], c.Holder.Agent, c.Terms.Stage)
		said("It said", c.End.Outcome)
		m.Next = step("Next: %s, then %s to go on", show, Act{AskAgain, m.ID})
	case entry.AlertUntold:
		m.Headline = NewsHeadline(c, entry.News(e.Cause), "some work") + ", and Kept has no chat in which to say so"
		if words := LastWords(s, c); words != "" {
			m.Facts = append(m.Facts, "It said: "+display.Quote(words, maxAnswer))
		}
		m.Next = step("Next: pass it on to whoever asked; %s", show)
	default:
		m.Headline = undelivered(e)
		m.Facts = append(
			m.Facts,
			fmt.Sprintf("The work is %s, but the person has not heard. Conversation: %s", c.State(), e.Conversation),
		)
	}
}

func (m *Message) expired(s writer.Snapshot, c *commitment.Commitment) {
	late := display.Span(s.Now.Sub(c.Due.At))
	m.Headline = fmt.Sprintf("%s is %s late", c.Holder.Agent, late)
	facts := []string{"It expired: due " + localTime(s, c.Due.At)}
	switch queue, queued := party.AsQueue(c.Holder.Agent); {
	case c.End.Cause == entry.CauseSilence:
		m.Headline = fmt.Sprintf(
			"a turn of %s has been silent for %s",
			c.Holder.Agent,
			display.Span(s.Now.Sub(c.Due.At)+s.Config.TurnTTL),
		)
		facts = []string{"It expired without ending, in " + c.Holder.Conversation}
	case queued:
		m.Headline = fmt.Sprintf("work in queue %s is unclaimed and %s late", queue, late)
	case c.Wake.Count == 0 && c.Holder.Agent != party.Operator:
		facts = append(facts, "the agent was not woken")
	case c.Wake.Count > 0:
		facts = append(facts, "not done after "+display.Count(c.Wake.Count, "wake-up"))
	}
	if last := len(c.Route.Former) - 1; last >= 0 {
		m.Headline += ", on work handed over by " + c.Route.Former[last]
	}
	if c.Kind().Posted {
		facts = append(facts, "asked by "+c.Terms.Requester)
	}
	if c.Terms.Case != "" {
		facts = append(facts, fmt.Sprintf("its case has stalled at stage %d", c.Terms.Stage))
	}
	m.Facts = append(m.Facts, strings.Join(facts, "; ")+".")
	m.Next = step("Next: ask the agent, or see what happened with %s", Act{Show, m.ID})
}
