package wording

import (
	"fmt"

	"kept/guest/observed"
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
func unanswered(s writer.Snapshot, c *commitment.Commitment) string {
	switch c.Terms.Lack {
	case observed.NoRun:
		return "Your message was lost in a restart before it was read. Please send it again."
	case observed.SendCut:
		return "A restart cut off the answer to your message. If it has not reached you, please ask again."
	case observed.Interrupted:
		return "A restart cut off the work on your message, and no answer is coming. Part of it may be done. Ask again if you still want it."
	case observed.NoResult:
		return "The result that you were told to expect is not coming. Ask again if you still want it."
	case observed.PartLeft:
		return "This part of your message was not done: " + display.Quote(s.Words(c.Name()), taskRoom) + ". Ask again if you still want it."
	}
	if steps := Steps(c); steps != "" {
		return "The work that you asked for has stopped, with " + steps + ". Say so if you want it to go on."
	}
	return "Your message got no answer, and none is coming. Ask again if you still want one."
}

// missedReminder gives a reminder in the words of its promise, or else by the name of its job.
func missedReminder(s writer.Snapshot, c *commitment.Commitment) string {
	return "Missed reminder: " + display.Quote(s.Words(c.Terms.Task), taskRoom)
}
