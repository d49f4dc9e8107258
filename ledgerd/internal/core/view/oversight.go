package view

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Gate is a done that waits, or waited, for a decision.
type Gate struct {
	ID         string    `json:"id"`
	Commitment string    `json:"commitment"`
	Agent      string    `json:"agent"`
	Reason     string    `json:"reason"`
	OpenedAt   time.Time `json:"openedAt"`
	// Claim is the entry that opened it, which holds the outcome and the evidence of the done.
	Claim int64 `json:"claim"`
	// Decision is the kind of entry that decided it, if any has.
	Decision entry.Kind `json:"decision,omitempty"`
}

// Gate returns a gate, or nil.
func (s State) Gate(id string) *Gate {
	return get[Gate](s, store.Gates, id)
}

// FindGate returns the gate that an id, or a unique prefix of one, names, or nil.
func (s State) FindGate(id string) *Gate {
	if ids := s.Matching(store.Gates, id); len(ids) == 1 {
		return s.Gate(ids[0])
	}
	return nil
}

func (s State) applyToGate(e *entry.Entry) {
	switch e.Kind {
	case entry.GateOpened:
		s.Tx.Put(store.Gates, store.Key(e.Gate), Gate{
			ID: e.Gate, Commitment: e.Commitment, Agent: e.Actor, Reason: e.Cause, OpenedAt: e.At, Claim: e.Seq,
		})
	case entry.GateApproved, entry.GateDenied, entry.GateReplaced:
		update(s, store.Gates, store.Key(e.Gate), func(g *Gate) { g.Decision = e.Kind })
	default:
	}
}

// Case is work that follows a plan.
type Case struct {
	ID           string     `json:"id"`
	Plan         entry.Plan `json:"plan"`
	Description  entry.Ref  `json:"description"`
	Requester    string     `json:"requester"`
	Conversation string     `json:"conversation,omitempty"`
	State        string     `json:"state"` // OPEN, STALLED, COMPLETED or CANCELLED
	Stage        int        `json:"stage"` // from 1
	Item         string     `json:"item"`  // that stage's commitment
	// Earlier is the commitments that finished the stages before it.
	Earlier []string `json:"earlier,omitempty"`
}

// Case returns a case, or nil.
func (s State) Case(id string) *Case {
	return get[Case](s, store.Cases, id)
}

// FindCase returns the case that an id, or a unique prefix of one, names, or nil.
func (s State) FindCase(id string) *Case {
	if ids := s.Matching(store.Cases, id); len(ids) == 1 {
		return s.Case(ids[0])
	}
	return nil
}

// CaseStalled is the state of a case that waits for the operator to ask again.
const CaseStalled = "STALLED"

var caseStates = map[entry.Kind]string{
	entry.CaseOpened: "OPEN", entry.CaseResumed: "OPEN",
	entry.CaseStalled: CaseStalled, entry.CaseCompleted: "COMPLETED", entry.CaseCancelled: "CANCELLED",
}

func (s State) applyToCase(e *entry.Entry) {
	if e.Case == "" {
		return
	}
	update(s, store.Cases, store.Key(e.Case), func(c *Case) {
		switch e.Kind {
		case entry.CaseOpened:
			*c = Case{ID: e.Case, Plan: *e.Plan, Description: e.Text, Requester: e.Actor, Conversation: e.Conversation}
		case entry.Opened:
			if e.Stage > c.Stage && c.Item != "" {
				c.Earlier = append(c.Earlier, c.Item)
			}
			c.Stage, c.Item = e.Stage, e.Commitment
		default:
		}
		if state, changes := caseStates[e.Kind]; changes {
			c.State = state
		}
	})
}
