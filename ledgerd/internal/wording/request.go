package wording

import (
	"fmt"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

// Steps says how far c's plan has got: "1 of 3 steps done". It is empty unless steps are left.
func Steps(c *commitment.Commitment) string {
	plan := c.Notes.Plan
	if !plan.Unfinished() {
		return ""
	}
	return fmt.Sprintf("%d of %s done", plan.Done, display.Count(plan.Total, "step"))
}

// unanswered tells a person that Kept has given up on their request, and what they can do.
func unanswered(s writer.Snapshot, c *commitment.Commitment) Message {
	again := step("Ask again if you still want it.")
	switch c.Terms.Lack {
	case observed.NoRun:
		return Message{Headline: "Your message was lost in a restart before it was read", Next: step("Please send it again.")}
	case observed.SendCut:
		return Message{Headline: "A restart cut off the answer to your message", Next: step("If it has not reached you, please ask again.")}
	case observed.Interrupted:
		return Message{
			Headline: "A restart cut off the work on your message, and no answer is coming", Facts: []string{"Part of it may be done."}, Next: again,
		}
	case observed.NoResult:
		return Message{Headline: "The result that you were told to expect is not coming", Next: again}
	case observed.PartLeft:
		return Message{Headline: "This part of your message was not done", Subject: display.Quote(s.Words(c.Name()), taskRoom), Next: again}
	}
	if steps := Steps(c); steps != "" {
		return Message{Headline: "The work that you asked for has stopped, with " + steps, Next: step("Say so if you want it to go on.")}
	}
	return Message{Headline: "Your message got no answer, and none is coming", Next: again}
}

// missed gives a reminder in the words of its promise, or else by the name of its job. The owner may close it or put it off.
func missed(s writer.Snapshot, c *commitment.Commitment) Message {
	m := about(s, c, taskRoom)
	m.Headline = missedReminder
	m.Facts = []string{fmt.Sprintf("It was due %s. %s did not send it, so Kept does.", localTime(s, c.Due.At), capital(who(s, c.LastWorker())))}
	if chat := audience.Of(s.State, c).Address(); chat.Owner && chat.Direct && c.IsMissedReminder() {
		m.Next = choice(Act{Done, m.ID}, Act{Later, m.ID})
		m.Next.seen = c.Last
	}
	return m
}
