package claim

import (
	"strings"

	"kept/guest/effect"
)

// Stale is the outcome of a test run that passed before the source was last edited. It says nothing of the code as it is.
const Stale Outcome = "stale"

// afterEdits returns what a claim's call is still worth, once later edits of source are counted. A script or a push
// since the edit, or in the same command, may have run the tests again, so that call is returned, and sure is false.
func (calls Calls) afterEdits(claim Claim, own Call) (call Call, sure bool) {
	edit, edited := calls.latest(func(c Call) bool { return c.EditsSource })
	if !claim.saysTestsPass() || own.Outcome != OK || !edited || edit.Seq <= own.Seq {
		return own, true
	}
	if script, ran := calls.latest(Call.mayTest); ran && script.Seq >= edit.Seq {
		return script, false
	}
	own.Outcome = Stale
	return own, true
}

// SubAgentPrefix begins the name under which a sub-agent's edit of source, passing tests or script is repeated in its parent's
// turn. They are no work of the parent's, but they bear on what it says of the tests.
const SubAgentPrefix = "subagent:"

// mayTest reports whether the call may have run tests unseen. Starting a sub-agent has not: its own calls tell.
func (c Call) mayTest() bool {
	counts := strings.HasPrefix(c.Tool, SubAgentPrefix) || !c.Aside && !effect.Is(c.Tool, effect.Spawn)
	return counts && (c.Effect == effect.Unknown || c.Effect == effect.Other)
}

// earlier is the outcome of the call in an earlier turn that a recap rests on, given the calls of the claim's own turn.
func (c *Claim) earlier(calls Calls) Outcome {
	if c.Earlier == OK && calls.outdateTests(*c) {
		return Stale
	}
	return c.Earlier
}

// outdateTests reports whether the claim is that tests pass, and the calls have edited source. Then neither an earlier turn
// nor a file that was read can bear it out.
func (calls Calls) outdateTests(claim Claim) bool {
	_, edited := calls.latest(func(c Call) bool { return c.EditsSource })
	return edited && claim.saysTestsPass()
}

func (c Claim) saysTestsPass() bool {
	return c.Effect == effect.Tests && !c.Attempt
}
