package commitment

import (
	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// MaxChallenges is how many claims one agent is asked about in a day.
const MaxChallenges = 5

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

// settleClaim handles the agent's answer to a challenge. The answer counts if it has a [[kept: ...]] tag, or if the agent ran a
// tool that succeeded and the verdict is not doubtful. "Yes, I sent it" alone leaves the claim unsettled.
func (w WakeEnded) settleClaim(s *step) error {
	switch w.Ending {
	case observed.CouldNot, observed.AsksPerson, observed.NeedsLonger:
		s.close(s.entry(entry.Failed, entry.CauseRetracted), "")
		return nil
	default:
	}
	evidence := w.Done.Evidence
	checked := !w.Idle && evidence.Failed < evidence.Ran && evidence.Verdict != entry.Doubtful
	if !w.Tagged && !checked {
		s.expireWithoutAlert()
		return nil
	}
	w.Done.Cause, w.Done.Private = entry.CauseStands, true
	if w.Heard && w.Ending != observed.Stands {
		w.Done.Cause = entry.CauseAnswer
	}
	return w.Done.decide(s)
}

// ClaimsUnmadeCall reports whether c is about a tool call that the agent wrote as text in its reply and never made. The person still
// waits for that work.
func (c *Commitment) ClaimsUnmadeCall() bool {
	return c.Kind().ChecksClaim && effect.Effect(c.Evidence.Claim) == claim.Unmade
}

// MayOmitAnswer reports whether a wake-up's untagged answer may be left unsent, if it says only that a job had nothing to
// report, or that a claim was right. A person who was given a time is told that the job is still at work.
func (c *Commitment) MayOmitAnswer() bool {
	return c.Kind().ChecksClaim && !c.ClaimsUnmadeCall() || c.Jobs != nil && c.MayHaveNoNews() && (c.awaited() == nil || c.Due.Untimed)
}
