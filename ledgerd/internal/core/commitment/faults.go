package commitment

import (
	"slices"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/ledger/entry"
)

// WeighReading corrects a verdict by what the reader has seen, which is each call's arguments and result. A turn with a
// fault is not backed. With none, a call whose effect Kept cannot tell backs its claim.
func WeighReading(ev *entry.Evidence, r *wire.Reading) {
	for _, f := range r.Faults {
		if !slices.Contains(ev.Faults, f.Kind) {
			ev.Faults = append(ev.Faults, f.Kind)
		}
		if f.Kind == observed.FaultValue && ev.WrongCall == "" {
			ev.WrongCall = f.Tool
		}
	}
	switch {
	case ev.WrongCall != "":
		ev.Verdict, ev.Unseen = entry.Doubtful, ""
	case ev.Faults != nil && ev.Verdict != entry.Doubtful:
		ev.Verdict, ev.Unseen = entry.Unbacked, ""
	case r.ByReader && !r.Admits && ev.Verdict == entry.Unknown && (ev.Unseen == UnseenEffect || ev.Unseen == UnseenOutcome):
		ev.Verdict, ev.Unseen, ev.Read = entry.Backed, "", true
	}
}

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
