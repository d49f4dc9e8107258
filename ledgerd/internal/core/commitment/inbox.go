package commitment

import (
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/ledger/entry"
)

// Doubted reports whether the work was closed as done although the deciding call failed. It is false if the claim was
// challenged, because the challenge is listed as a commitment of its own, and if the failure needs no person.
func (c *Commitment) Doubted() bool {
	return c.State() == Fulfilled && !c.Evidence.Challenged && !c.Evidence.Handled && doubted(c.Evidence, c.End.Cause)
}

// NeedsReview reports whether it ended in a way that a person should see, and they have not dealt with it.
func (c *Commitment) NeedsReview() bool {
	dropped := c.State() == Expired && !c.End.ResolvedLate && c.End.Cause != entry.CauseUnsure && c.End.Cause != entry.CauseReminded
	return !c.End.Dismissed && c.Gate.ID == "" && !c.Kind().Vote && (dropped || c.Doubted())
}

// Dismiss is a person's report that they have dealt with closed work. A second dismissal changes nothing.
type Dismiss struct {
	Note string
	// Again is the commitment by which they have asked for the work again, if they have.
	Again string
}

func (d Dismiss) decide(s *step) error {
	switch c := &s.c; {
	case c.Gate.ID != "":
		return refusal.New(refusal.InvalidArgument, "%s waits at a gate; approve or deny it", c.ID)
	case c.Live():
		return refusal.New(refusal.InvalidArgument, "%s is still open; cancel it if it is no longer wanted", c.ID)
	case d.Again != "":
		e := s.entry(entry.Dismissed, entry.CauseAskedAgain)
		e.Again = d.Again
		s.record(e, "")
	case c.NeedsReview(), !c.End.Dismissed && (c.Unconfirmed() || c.WasFalseClaim()):
		s.record(s.entry(entry.Dismissed, ""), d.Note)
	}
	return nil
}
