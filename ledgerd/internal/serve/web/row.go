package web

import (
	"cmp"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
)

// row is a commitment as the templates show it.
type row struct {
	report.Commitment
	Clock clock
}

func rowsOf(s writer.Snapshot, commitments []report.Commitment) []row {
	rows := make([]row, len(commitments))
	for i, c := range commitments {
		rows[i] = row{c, clockOf(s)}
	}
	return rows
}

// badge is a word, and the tone that colours it: good, warn, bad, ask, live or none.
type badge struct{ Text, Tone string }

var tones = map[string]string{
	"open": "live", "acknowledged": "live", "checking": "live", "gated": "ask", "escalated": "ask",
	"waiting": "ask", "blocked": "warn", "denied": "warn", "overdue": "bad",
	"fulfilled": "good", "failed": "bad", "expired": "bad",
	"backed": "good", "doubtful": "warn",
}

// claimEndings has the false claims that were not simply confessed.
var claimEndings = map[commitment.State]badge{
	commitment.Fulfilled: {"Claim put right", "warn"}, commitment.Expired: {"Claim unsettled", "warn"},
}

func badgeOf(word string) badge {
	return badge{strings.TrimSuffix(sentence(word), "."), tones[word]}
}

// Live reports whether the work is still owed.
func (r row) Live() bool {
	return r.ClosedAt.IsZero()
}

// Badge is the one word for where it stands.
func (r row) Badge() badge {
	switch {
	case r.Status == "job":
		return badge{Text: "Job at work", Tone: "live"}
	case r.Status != "":
		return badgeOf(r.Status)
	case r.RepeatedBy != "":
		return badge{Text: "Asked again"}
	case r.Dismissed:
		return badge{Text: badgeOf(strings.ToLower(string(r.State))).Text + ", dismissed"}
	case r.FalseClaim:
		return cmp.Or(claimEndings[r.State], badge{"False claim", "bad"})
	case r.ResolvedLate:
		return badge{"Done after expiry", "warn"}
	case r.Unconfirmed:
		return badge{Text: "Answered, not confirmed"}
	case r.State == commitment.Fulfilled && r.Late:
		return badge{"Fulfilled late", "warn"}
	}
	return badgeOf(strings.ToLower(string(r.State)))
}

// Judged is the verdict's badge, or that of the done that waits at its gate.
func (r row) Judged() badge {
	if r.Seen().Verdict == entry.Unknown {
		return badge{Text: unverified}
	}
	return badgeOf(string(r.Seen().Verdict))
}

// unverified is the verdict "unknown", in a place where it would not be clear what is unknown.
const unverified = "Not verified"

// Seen is the evidence for its done, or for the one that waits at its gate. It is nil before either.
func (r row) Seen() *entry.Evidence {
	if r.Gate != nil {
		return r.Gate.Evidence
	}
	return r.Evidence
}

// Acts lists what the operator can do with it, the likeliest first.
func (r row) Acts() []act {
	return actsNamed(r.Offered...)
}

// Holder is whom to ask again: the last obligor, unless that was the operator.
func (r row) Holder() string {
	if r.Obligor == party.Operator && len(r.Former) > 0 {
		return r.Former[len(r.Former)-1]
	}
	return r.Obligor
}

// Began says what opened it.
func (r row) Began() string {
	return commitment.KindOf(r.Origin).Name
}

// Delivery says whether the closing reply arrived, where the gateway reported that.
func (r row) Delivery() string {
	switch {
	case r.Delivered == nil:
		return ""
	case *r.Delivered:
		return "Delivered"
	}
	return "Not delivered"
}
