package commitment

import (
	"slices"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/observed"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/ledger/entry"
)

// ChallengesPerDay is how many claims one agent is asked about in a day. They are counted apart from its other wake-ups, so
// that false claims leave no promise without one.
func ChallengesPerDay(wakesPerDay int) int {
	return max(5, wakesPerDay/2)
}

// Unchallenged is the event that the agent cannot be woken to check its claim.
type Unchallenged struct{}

func (Unchallenged) decide(s *step) error {
	s.expireWithoutAlert()
	return nil
}

// expireWithoutAlert closes a claim or a ballot as expired, with no alert. The digest quotes such a claim.
func (s *step) expireWithoutAlert() {
	s.close(s.ownEntry(entry.Expired, entry.CauseLapsed), "")
}

// settleClaim handles the agent's answer to a challenge. The claim stands only if a call bears it out. "Yes, I sent it" alone
// leaves it unsettled, with a tag or without.
func (w WakeEnded) settleClaim(s *step) error {
	switch {
	case w.Ending == observed.CouldNot, w.Ending == observed.AsksPerson, w.Ending == observed.NeedsLonger,
		w.Ending == observed.GaveResult && w.Heard && s.c.ChecksOnlyValue(): // which no look puts right
		s.close(s.entry(entry.Failed, entry.CauseRetracted), "")
	case w.Ending == observed.Unsure && w.Heard:
		s.close(s.ownEntry(entry.Expired, entry.CauseUnsure), "")
	case w.Ending == observed.Unsure, w.Idle, w.Faulted, !w.Done.bearsOut(&s.c):
		s.expireWithoutAlert()
	default:
		w.Done.Cause, w.Done.Private = entry.CauseStands, true
		if w.Heard && w.Ending == observed.GaveResult && (w.Tagged || !w.Done.Evidence.Looked) {
			w.Done.Cause = entry.CauseAnswer
		}
		return w.Done.decide(s)
	}
	return nil
}

// bearsOut reports whether the calls of a challenge can show that the claim is true. Tests that were seen to fail must be
// run again: to look is not enough.
func (d Done) bearsOut(c *Commitment) bool {
	testsFailed := effect.Effect(c.Evidence.Claim) == effect.Tests && c.Evidence.Verdict == entry.Doubtful
	return d.Evidence.Failed < d.Evidence.Ran && !DecidingCallFailed(d.Evidence) && (!testsFailed || d.ran(effect.Tests))
}

// ran reports whether the turn made a work call with some effect, and that call did not fail.
func (d Done) ran(e effect.Effect) bool {
	return slices.ContainsFunc(d.Calls, func(c claim.Call) bool { return c.Effect == e && c.Outcome != claim.Failed && !c.Aside })
}

// checkClaim returns the cause with which an agent's done closes a claim, or a refusal if no call bears the claim out. A file
// that had to be written first shows that the claim was false, and is now put right.
func (d Done) checkClaim(c *Commitment) (cause string, err error) {
	claimed := effect.Effect(c.Evidence.Claim)
	switch {
	case !d.bearsOut(c):
		return "", refusal.New(refusal.InvalidArgument,
			"no call has borne out %s; check it with one first, or else tell the person that it is not so, or that you cannot tell", c.ID)
	case d.Cause == entry.CauseAnswer, d.ran(effect.Writes) && (claimed == effect.Writes || claimed == effect.Tests):
		return entry.CauseAnswer, nil
	}
	return entry.CauseStands, nil
}

// ClaimsUnmadeCall reports whether c is about a tool call that the agent wrote as text in its reply and never made. The person still
// waits for that work.
func (c *Commitment) ClaimsUnmadeCall() bool {
	return c.Kind().ChecksClaim && effect.Effect(c.Evidence.Claim) == claim.Unmade
}

// MayOmitAnswer reports whether a wake-up's untagged answer may be left unsent, if it says only that a job had nothing to
// report, or that a claim was right. What the reader objected to may be put right in words alone, so that answer is sent.
// A person who was given a time is told that the job is still at work.
func (c *Commitment) MayOmitAnswer() bool {
	return c.Kind().ChecksClaim && !c.ClaimsUnmadeCall() && c.Evidence.Faults == nil || c.Jobs != nil && c.MayHaveNoNews() && (c.awaited() == nil || c.Due.Untimed)
}
