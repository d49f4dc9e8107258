package wording

import (
	"slices"
	"testing"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
)

func TestWhichActsApplyToACommitment(t *testing.T) {
	live := func(origin entry.Origin, wait commitment.Wait, gate string) *commitment.Commitment {
		return &commitment.Commitment{Terms: commitment.Terms{Origin: origin}, Wait: wait, Gate: commitment.GateProgress{ID: gate}}
	}
	closed := func(origin entry.Origin, end commitment.End) *commitment.Commitment {
		return &commitment.Commitment{Terms: commitment.Terms{Origin: origin}, End: end}
	}
	owed, expired := commitment.Wait{On: commitment.Owed}, commitment.End{State: commitment.Expired}
	overdue := commitment.Wait{On: commitment.Owed, Until: time.Unix(1, 0)}
	for name, c := range map[string]struct {
		*commitment.Commitment
		offered, meant []Verb
	}{
		"owed":              {live(entry.FromSelf, owed, ""), []Verb{Done, Assign, Extend, Cancel}, []Verb{Done, Cancel, Extend}},
		"overdue":           {live(entry.FromSelf, overdue, ""), []Verb{Extend, Done, Assign, Cancel}, []Verb{Done, Cancel, Extend}},
		"at a gate":         {live(entry.FromSelf, commitment.Wait{On: commitment.AtGate}, "g1"), []Verb{Approve, Deny}, []Verb{Cancel, Approve, Deny}},
		"a question":        {live(entry.FromSelf, commitment.Wait{On: commitment.OnPerson}, ""), []Verb{Answer, Assign, Done, Cancel}, []Verb{Answer, Done, Cancel, Extend}},
		"a ballot":          {live(entry.FromBallot, owed, ""), []Verb{Cancel}, []Verb{Done, Cancel, Extend}},
		"an expired ballot": {closed(entry.FromBallot, expired), nil, nil},
		"expired":           {closed(entry.FromSelf, expired), []Verb{Done, AskAgain, Dismiss}, []Verb{AskAgain, Dismiss}},
		"an expired turn":   {closed(entry.FromTurn, expired), []Verb{Done, Dismiss}, []Verb{AskAgain, Dismiss}},
		"declined":          {closed(entry.FromSelf, commitment.End{State: commitment.Declined}), []Verb{AskAgain}, nil},
		"asked again":       {closed(entry.FromSelf, commitment.End{State: commitment.Declined, RepeatedBy: "c2"}), nil, nil},
	} {
		if got := Offered(c.Commitment); !slices.Equal(got, c.offered) {
			t.Errorf("%s: offered %v, want %v", name, got, c.offered)
		}
		meant := slices.DeleteFunc([]Verb{Answer, Done, Cancel, Extend, Approve, Deny, AskAgain, Dismiss}, func(v Verb) bool { return !v.MayMean(c.Commitment) })
		if !slices.Equal(meant, c.meant) {
			t.Errorf("%s: may be meant by %v, want %v", name, meant, c.meant)
		}
	}
}
