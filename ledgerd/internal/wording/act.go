package wording

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
)

// Act is something that a person can do.
type Act struct {
	Verb Verb
	// On is the id of a commitment or a gate, or the name of an agent. Some verbs need none.
	On string
}

// Verb says which act it is.
type Verb string

// The acts on a commitment or its gate. Each has the name by which the chat, the dashboard and the API take it.
const (
	Show     Verb = "show"
	Answer   Verb = "answer"
	Done     Verb = "done"
	Cancel   Verb = "cancel"
	Extend   Verb = "extend"
	Assign   Verb = "assign"
	Approve  Verb = "approve"
	Deny     Verb = "deny"
	AskAgain Verb = "ask"
	Dismiss  Verb = "dismiss"
)

// LaterBy is how long [Later] puts a reminder off.
const LaterBy = "1h"

// The other acts.
const (
	Later         Verb = "later" // [Extend] by [LaterBy]
	ListOpen      Verb = "list"
	ListRoutines  Verb = "routines"
	ShowSpending  Verb = "spend"
	AllowSpending Verb = "allow"
	Resume        Verb = "resume"
	CheckGateway  Verb = "gateway"
	Diagnose      Verb = "doctor"
	Repair        Verb = "rebuild"
)

// Offered returns the acts to offer for c, the likeliest first.
func Offered(c *commitment.Commitment) (verbs []Verb) {
	switch {
	case atGate(c):
		return []Verb{Approve, Deny}
	case c.Kind().Vote && c.Live():
		return []Verb{Cancel}
	case c.Kind().Vote:
		return nil
	case c.Wait.On == commitment.OnPerson:
		return []Verb{Answer, Assign, Done, Cancel}
	case c.Status() == "overdue":
		return []Verb{Extend, Done, Assign, Cancel}
	case c.Live():
		return []Verb{Done, Assign, Extend, Cancel}
	}
	if c.State() == commitment.Expired && !c.End.ResolvedLate {
		verbs = append(verbs, Done)
	}
	backed := c.Evidence != nil && c.Evidence.Verdict == entry.Backed
	if canAskAgain(c) && !backed && c.End.RepeatedBy == "" {
		verbs = append(verbs, AskAgain)
	}
	if c.NeedsReview() {
		verbs = append(verbs, Dismiss)
	}
	return verbs
}

// MayMean reports whether a person who types the verb with no id may mean c. This is not the same as [Offered]:
// expired work can be marked done, but "/kept done" by itself means work that is still open.
func (v Verb) MayMean(c *commitment.Commitment) bool {
	switch v {
	case Approve, Deny:
		return atGate(c)
	case Answer:
		return c.Wait.On == commitment.OnPerson
	case Done, Extend:
		return (c.Live() || c.IsMissedReminder()) && !atGate(c)
	case Cancel:
		return c.Live()
	case AskAgain, Dismiss:
		return c.NeedsReview()
	}
	return v == Show
}

// canAskAgain reports whether c's task says what is to be done. A turn's names just a trigger and a tool, a claim's is a report,
// and a request's stands for words that are not stored.
func canAskAgain(c *commitment.Commitment) bool { return c.Kind().Promise && !c.Kind().Request }

func atGate(c *commitment.Commitment) bool { return c.Gate.ID != "" }
