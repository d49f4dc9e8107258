package wording

import (
	"fmt"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

const beingChecked = "says done, and is being checked"

// Commitment says in one line who has c and how it stands: `main, 5m late: "send the invoice" (3f2a9c1e)`.
// Without withTask it quotes nothing, for a reader who may not see the texts.
func Commitment(s writer.Snapshot, c *commitment.Commitment, withTask bool) string {
	standing := strings.ToLower(string(c.State()))
	switch status := c.Status(); {
	case status == "checking":
		standing = beingChecked
	case c.Wait.On == commitment.OnBallots:
		standing = "waits for other agents' answers"
	case status == "gated":
		standing = "waits for approval"
	case c.End.Dismissed:
		standing += ", dealt with"
	case c.Doubted():
		standing = "said done, but doubtful"
	case c.End.ResolvedLate:
		standing = "resolved late"
	case status == "escalated":
		standing = "escalated to the owner"
	case status == "waiting":
		standing = "waits for an answer"
	case status == "overdue":
		standing = display.Span(s.Now.Sub(c.Due.At)) + " late"
	case c.Live():
		standing = strings.TrimPrefix(status+", due "+display.Relative(c.Due.At, s.Now), ", ")
	}
	line := fmt.Sprintf("%s, %s", c.LastWorker(), standing)
	id := " (" + display.ShortID(c.ID) + ")"
	if !withTask {
		return line + id
	}
	line += ": " + display.Quote(s.Words(c.Name()), 100)
	if question := s.Words(c.Wait.Question); question != "" && question != s.Words(c.Terms.Task) {
		line += "; it asks: " + display.Quote(question, 200)
	}
	return line + id
}
