package work

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Decide is the operator's decision on a gate, which may be named by its commitment's id too.
func Decide(tx *writer.Tx, id string, approve bool, reason string) (*commitment.Commitment, error) {
	if err := CheckText("reason", reason); err != nil {
		return nil, err
	}
	gate := findGate(tx.Snapshot, id)
	switch {
	case gate == nil:
		return nil, refusal.New(refusal.GateNotFound, "no such gate: %s; ledgerd list shows the commitments that wait at one", display.Quote(id, 80))
	case gate.Decision == entry.GateApproved:
		return nil, refusal.New(refusal.GateDecided, "gate %s was already decided: it was approved", gate.ID)
	case gate.Decision != "":
		return nil, refusal.New(refusal.GateDecided, "gate %s was already decided: it was denied", gate.ID)
	}
	c := tx.Commitment(gate.Commitment)
	if approve {
		approveGate(tx, c, reason)
	} else {
		denyGate(tx, c, reason)
	}
	return c, nil
}

func findGate(s writer.Snapshot, id string) *view.Gate {
	if gate := s.FindGate(id); gate != nil {
		return gate
	}
	if c, err := Find(s, id); err == nil {
		for e := range s.Chain(c.Last) {
			if e.Kind == entry.GateOpened {
				return s.Gate(e.Gate)
			}
		}
	}
	return nil
}

// approveGate fulfils c with the outcome and the evidence of the done that opened the gate.
func approveGate(tx *writer.Tx, c *commitment.Commitment, reason string) {
	decision := Operator.Entry(entry.GateApproved, c.ID)
	decision.Gate, decision.Text = c.Gate, tx.Keep(reason)
	Record(tx, c, decision)

	done := tx.Entry(tx.Gate(c.Gate).Claim)
	done.Kind, done.Cause = entry.Fulfilled, entry.CauseApproval
	Close(tx, c, done)
}

// denyGate gives the work back, with the time that it had left when the gate opened, and at least the ttl.
func denyGate(tx *writer.Tx, c *commitment.Commitment, reason string) {
	left := c.Deadline.Sub(tx.Gate(c.Gate).OpenedAt)
	e := Operator.Entry(entry.GateDenied, c.ID)
	e.Gate, e.Text, e.Deadline = c.Gate, tx.Keep(reason), tx.Now.Add(max(left, tx.Config.TTL))
	e.WakeFor = wakeFor(tx.Snapshot, c.Obligor, entry.WakeDenied)
	Record(tx, c, e)
}
