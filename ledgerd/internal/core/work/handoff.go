package work

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Escalate hands work up: to an agent or, with none named, to the operator. A person is told either way.
func Escalate(tx *writer.Tx, by Caller, id, reason, to string) (*commitment.Commitment, error) {
	c, err := workable(tx, by, id, leaving)
	if err != nil {
		return nil, err
	}
	holder := party.Operator
	if to != "" && party.Fold(to) != party.Operator {
		if holder, err = recipient(tx.Snapshot, by, to); err != nil {
			return nil, err
		}
	}
	if err := handOff(tx, by, c, entry.Escalated, holder, reason); err != nil {
		return nil, err
	}
	Alert(tx, c, entry.AlertEscalated)
	return c, nil
}

// Delegate hands work to another agent.
func Delegate(tx *writer.Tx, by Caller, id, reason, to string) (*commitment.Commitment, error) {
	c, err := workable(tx, by, id, leaving)
	if err != nil {
		return nil, err
	}
	holder, err := recipient(tx.Snapshot, by, to)
	if err != nil {
		return nil, err
	}
	return c, handOff(tx, by, c, entry.Delegated, holder, reason)
}

func handOff(tx *writer.Tx, by Caller, c *commitment.Commitment, kind entry.Kind, holder, reason string) error {
	if holder == c.Obligor {
		return refusal.New(refusal.InvalidArgument, "%s already holds %s; name another agent", holder, c.ID)
	}
	e := by.Entry(kind, c.ID)
	e.Obligor, e.Text, e.Deadline, e.WakeFor = holder, tx.Keep(reason), c.AtLeast(tx.Now, tx.Config.TTL), wakeFor(tx.Snapshot, holder, entry.WakeNew)
	reply(tx, c, e, entry.MsgHandoff, party.Channel(holder))
	Record(tx, c, e)
	return nil
}

// AgentToWake is the agent that is woken for what holder owes: itself, or its queue's first member. It is empty
// if there is none, or if wake-ups are turned off.
func AgentToWake(s writer.Snapshot, holder string) string {
	name, queued := party.AsQueue(holder)
	switch q := s.Config.Queue(name); {
	case s.Config.WakesPerDay == 0:
		return ""
	case queued && q != nil && len(q.Members) > 0:
		return q.Members[0]
	case party.IsAgent(holder):
		return holder
	}
	return ""
}

func wakeFor(s writer.Snapshot, holder string, reason entry.WakeReason) entry.WakeReason {
	if AgentToWake(s, holder) == "" {
		return ""
	}
	return reason
}
