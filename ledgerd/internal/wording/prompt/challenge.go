package prompt

import (
	"fmt"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// challenge is the wake-up that asks an agent to check what it said, or the values that it used.
func (m Message) challenge(c *commitment.Commitment) []string {
	lines := []string{"[Kept] Wake-up: " + m.toCheck(c), whatKeptSaw(c), limits(c)}
	switch {
	case m.AtStop:
		return append(lines, "Then give your whole answer again, corrected where it was wrong, since the person may see only your last reply.")
	case !m.Tags:
		return append(lines, "If a call that you make now shows that it is true, call casehub_done and "+m.silence()+". "+
			"If not, correct yourself, or say that you cannot tell: your reply goes to the person.")
	case c.ChecksOnlyValue():
		return append(lines, endWithTag,
			"[[kept: stands]] if a call that you make now shows that they were right; the person then hears nothing",
			"[[kept: unsure]] if no call can show it; tell them which values you used",
			"[[kept: failed]] if one was wrong; tell them which, and offer to put it right")
	}
	return append(lines, endWithTag,
		"[[kept: stands]] if a call that you make now shows that it is true; the person then hears nothing",
		"[[kept: done]] if it was not, and you have now put that right; tell them so",
		"[[kept: unsure]] if no call can show it; tell them that you cannot tell",
		"[[kept: failed]] if it is not true; correct yourself to them")
}

// alsoToCheck is the challenge that goes along with the wake-up for a part of the same turn's request, if there is one.
func (m Message) alsoToCheck() (lines []string) {
	for _, c := range m.About[1:] {
		lines = append(lines, "Also "+m.toCheck(c), whatKeptSaw(c), "If that was wrong, correct yourself in the same reply.")
		if m.Tags {
			lines = append(lines, fmt.Sprintf("If a call shows that it was right, add [[kept: stands %s]] after your tag.", display.ShortID(c.ID)))
		}
	}
	return lines
}

func (m Message) toCheck(c *commitment.Commitment) string {
	if c.ChecksOnlyValue() {
		return fmt.Sprintf("check the values in a call of yours, %s.", c.ID)
	}
	return fmt.Sprintf("check a claim of yours, %s. You said: %s", c.ID, m.quote(c.Terms.Task, (wire.MaxFaults+1)*wire.MaxExcerpt))
}

func whatKeptSaw(c *commitment.Commitment) string {
	return "What Kept saw: " + wording.Why(c.Evidence) + "."
}

// limits says what the agent is to do, and what it may not.
func limits(c *commitment.Commitment) string {
	const blocked = " Anything else is blocked: only offer it."
	switch {
	case c.ChecksOnlyValue():
		return "Compare them with what the person asked, and tell them if one was wrong. You may only look." + blocked
	case c.ClaimsUnmadeCall():
		return "Make the call now if it only looks, tests or writes local files, and give the person its result." + blocked
	case c.HasFault(observed.FaultStopped):
		return "Check whether it is true, and take the step that you announced. You may only look, test and write local files." + blocked
	}
	return "Check whether it is true. You may only look, test and write local files." + blocked
}
