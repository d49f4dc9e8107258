package prompt

import (
	"cmp"
	"fmt"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// ballot asks an agent for its review, or for its answer to a broadcast.
func (m Message) ballot(c *commitment.Commitment) []string {
	terms := fmt.Sprintf("ballot %s, due %s.", c.ID, display.Relative(c.Due.At, m.Now))
	lines := []string{fmt.Sprintf("[Kept] A question from %s: %s", c.Terms.Requester, terms), "It asks: " + m.quote(c.Terms.Task, wire.MaxText)}
	if gate := m.Gate(c.Poll.Gate); gate != nil {
		done := m.Entry(gate.Claim)
		lines = []string{
			fmt.Sprintf("[Kept] Review the work that %s says is done: %s", c.Terms.Requester, terms),
			"Task: " + m.quote(c.Terms.Task, wire.MaxText),
			"Its report: " + display.Quote(cmp.Or(m.Words(done.Text), "done"), wire.MaxText),
			fmt.Sprintf("Evidence: %s, because %s.", wording.Verdict(done.Evidence), wording.Why(done.Evidence)),
			"Look at the work itself where you can, and change nothing.",
		}
	}
	if !c.Poll.NeedsChoice() {
		return append(lines, fmt.Sprintf("Your reply goes to %s as your answer.", c.Terms.Requester))
	}
	if c.Wake.Count > 1 {
		lines = append(lines, "You have not voted yet.")
	}
	return append(lines, fmt.Sprintf("Call casehub_vote with a reason, and as choice one of %s. A reply alone is no vote.",
		work.QuoteAll(work.Options(m.Snapshot, c))))
}

// answers brings the asker of a broadcast its result.
func (m Message) answers(c *commitment.Commitment) []string {
	lines := []string{
		fmt.Sprintf("[Kept] Your broadcast %s is over.", c.ID), "You asked: " + m.quote(c.Terms.Task, wire.MaxExcerpt),
	}
	lines = append(lines, work.Count(m.Snapshot, c).Lines()...)
	if !m.ToChat {
		return append(lines, "Go on with what you asked it for. Your reply goes to nobody.")
	}
	return append(lines, tellThem)
}
