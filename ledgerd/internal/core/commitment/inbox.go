package commitment

import (
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/ledger/entry"
)

// Doubted reports whether it ended as done against the evidence, and no challenge has a row of its own for that.
func (c *Commitment) Doubted() bool {
	return c.State() == Fulfilled && !c.Evidence.Challenged && doubted(c.Evidence, c.End.Cause)
}

// NeedsReview reports whether it ended in a way that a person should see, and they have not dealt with it.
func (c *Commitment) NeedsReview() bool {
	return !c.End.Dismissed && c.Gate.ID == "" && !c.Kind().Vote && (c.State() == Expired && !c.End.ResolvedLate || c.Doubted())
}

// Dismiss is a person's word that closed work is dealt with. Saying it twice is saying it once.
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
	case c.NeedsReview():
		s.record(s.entry(entry.Dismissed, ""), d.Note)
	}
	return nil
}
