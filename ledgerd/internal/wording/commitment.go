package wording

import (
	"cmp"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

const beingChecked = "says done, and is being checked"

// Commitment says how c stands: `Due in 5m: "send the invoice"`. Without withTask it quotes nothing, for a reader who may not
// see the texts.
func Commitment(s writer.Snapshot, c *commitment.Commitment, withTask bool) Message {
	m := about(s, c, 0)
	m.Headline, m.Subject = capital(standing(s, c)), ""
	if steps := Steps(c); steps != "" {
		m.Headline += ", " + steps
	}
	if !withTask {
		return m
	}
	m.Subject = subject(s, c, c.Name(), maxInTitle-2)
	if question := s.Words(c.Wait.Question); question != "" && question != s.Words(c.Terms.Task) {
		m.Facts = []string{"The agent asks: " + display.Quote(question, taskRoom)}
	}
	return m
}

// underWay is what stands before the deadline of live work, by its status.
var underWay = map[string]string{
	"job": "under way, ", "blocked": "on hold, ", "denied": "sent back, ", "unacknowledged": "not yet taken up, ",
}

var ended = map[commitment.State]string{
	commitment.Fulfilled: "done", commitment.Declined: "declined", commitment.Failed: "could not be done",
	commitment.Cancelled: "cancelled", commitment.Expired: "not done in time",
}

func standing(s writer.Snapshot, c *commitment.Commitment) string {
	switch status := c.Status(); {
	case status == "checking":
		return "said to be done, and being checked"
	case status == "gated":
		return "waits for approval"
	case !c.Live():
		return howClosed(c)
	case c.Wait.On == commitment.OnPerson:
		return "waits for an answer"
	case c.Wait.On == commitment.OnBallots:
		return "waits for other agents' answers"
	case c.Wait.On == commitment.InTurn:
		return "being worked on"
	case ClockStopped(s, c) != "":
		return "clock stopped " + ClockStopped(s, c)
	case status == "overdue":
		return display.Span(s.Now.Sub(c.Due.At)) + " late"
	default:
		return underWay[status] + "due " + display.Relative(c.Due.At, s.Now)
	}
}

func howClosed(c *commitment.Commitment) string {
	switch {
	case c.End.RepeatedBy != "":
		return "asked for again"
	case c.End.ResolvedLate:
		return "done late"
	case c.End.Dismissed:
		return "dismissed"
	case c.Unconfirmed():
		return "answered, not confirmed"
	case c.Doubted():
		return "said to be done, but a step failed"
	case c.IsMissedReminder():
		return "missed reminder"
	case c.Kind().ChecksClaim && c.State() != commitment.Fulfilled:
		return "the agent said this, and nothing bears it out"
	}
	return cmp.Or(ended[c.State()], string(c.State()))
}
