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
func Decide(tx *writer.Tx, by Caller, id string, approve bool, reason string) (*commitment.Commitment, error) {
	if err := CheckText("reason", reason); err != nil {
		return nil, err
	}
	gate := findGate(tx.Snapshot, id)
	switch {
	case gate == nil:
		return nil, refusal.New(refusal.GateNotFound, "no such gate: %s; ledgerd list shows the commitments that wait at one", display.Quote(id, 80))
	case gate.Decision == entry.GateApproved:
		return nil, refusal.New(refusal.GateDecided, "gate %s was already decided: it was approved", gate.ID)
	case gate.Decision == entry.GateReplaced:
		return nil, refusal.New(refusal.GateDecided,
			"the agent has corrected the report of gate %s, so nothing was decided; read the new one with ledgerd show %s",
			gate.ID, display.ShortID(gate.Commitment))
	case gate.Decision != "":
		return nil, refusal.New(refusal.GateDecided, "gate %s was already decided: it was denied", gate.ID)
	}
	c := tx.Commitment(gate.Commitment)
	if approve {
		return act(tx, by, c, commitment.Approve{Note: reason})
	}
	return act(tx, by, c, commitment.Deny{Reason: reason})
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
