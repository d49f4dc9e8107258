package commitment

import (
	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// MaxChallenges is how many claims one agent is asked about in a day.
const MaxChallenges = 5

// Unchallenged is the news that the agent cannot be asked about its claim.
type Unchallenged struct{}

func (Unchallenged) decide(s *step) error {
	s.leaveUnsettled()
	return nil
}

// leaveUnsettled closes a claim, for the digest to quote, or a ballot. Neither pages anybody.
func (s *step) leaveUnsettled() {
	s.close(s.ownEntry(entry.Expired, entry.CauseLapsed), "")
}

// settleClaim takes the answer to a challenge. An agent that ran nothing is believed only if it says so by a tag.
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
		s.leaveUnsettled()
		return nil
	}
	w.Done.Cause, w.Done.Private = entry.CauseStands, true
	if w.Heard && w.Ending != observed.Stands {
		w.Done.Cause = entry.CauseAnswer
	}
	return w.Done.decide(s)
}

// Unmade reports whether c is the claim of a tool call that was only written out. The person still waits for that work.
func (c *Commitment) Unmade() bool {
	return c.Kind().ChecksClaim && effect.Effect(c.Evidence.Claim) == claim.Unmade
}

// MayEndUnsaid reports whether plain words of a wake-up can be kept from the person: that its job had nothing to
// report, or that its claim was right.
func (c *Commitment) MayEndUnsaid() bool {
	return c.Kind().ChecksClaim && !c.Unmade() || c.Jobs != nil && c.MayHaveNoNews()
}
