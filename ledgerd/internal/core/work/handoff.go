package work

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Escalate hands work up: to an agent or, with none named, to the operator. A person is told either way. An
// agent that owes nothing yet may escalate too, and its question then becomes the work.
func Escalate(tx *writer.Tx, by Caller, id, reason, to string) (*commitment.Commitment, error) {
	holder := party.Operator
	if to != "" && party.Fold(to) != party.Operator {
		var err error
		if holder, err = recipient(tx.Snapshot, by, to); err != nil {
			return nil, err
		}
	}
	c, err := callersCommitment(tx, by, id, leaving)
	if id == "" && (err != nil && refusal.From(err).Code == refusal.NotFound || err == nil && !c.Live()) {
		c, err = Commit(tx, by, reason, "")
	}
	if err != nil {
		return nil, err
	}
	return prolong(tx, by, c, commitment.HandOff{Kind: entry.Escalated, To: holder, Reason: reason})
}

// Delegate hands work to another agent.
func Delegate(tx *writer.Tx, by Caller, id, reason, to string) (*commitment.Commitment, error) {
	c, err := callersCommitment(tx, by, id, leaving)
	if err != nil {
		return nil, err
	}
	holder, err := recipient(tx.Snapshot, by, to)
	if err != nil {
		return nil, err
	}
	return prolong(tx, by, c, commitment.HandOff{Kind: entry.Delegated, To: holder, Reason: reason})
}
