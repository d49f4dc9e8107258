package commitment

import (
	"slices"

	"kept/guest/observed"
)

// HasFault reports whether c is a challenge for a kind of fault.
func (c *Commitment) HasFault(kind observed.FaultKind) bool {
	return c.Kind().ChecksClaim && slices.Contains(c.Evidence.Faults, kind)
}

// ChecksOnlyValue reports whether c is a challenge of a call's values, and of no words. To try again with other values
// could do the harm twice, so its wake-up may only look.
func (c *Commitment) ChecksOnlyValue() bool {
	return c.HasFault(observed.FaultValue) && !c.HasFault(observed.FaultClaim) && !c.HasFault(observed.FaultStopped)
}

// DueWithChallenge brings forward the wake-up of a request whose turn is also challenged, so that the two are one.
type DueWithChallenge struct{}

func (DueWithChallenge) decide(s *step) error {
	if s.c.Ticking() && !s.c.Overdue() {
		TimeUp{}.markOverdue(s, false)
	}
	return nil
}
