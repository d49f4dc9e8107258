package work

import (
	"regexp"
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Checkpoint notes progress. On another agent's work that waits on the person in this chat, it passes their
// answer on.
func Checkpoint(tx *writer.Tx, by Caller, id, note string) (*commitment.Commitment, error) {
	c, err := named(tx.Snapshot, by, id, reporting)
	if err != nil {
		return nil, err
	}
	if c.Holder.Agent != by.Agent && !c.EscalatedBy(by.Agent) && mayPassAnswer(tx.Snapshot, by, c) {
		return act(tx, by, c, commitment.Resume{Answer: note})
	}
	if err := requireHolder(tx, by, c, reporting); err != nil {
		return nil, err
	}
	return act(tx, by, c, commitment.Checkpoint{Note: note})
}

func mayPassAnswer(s writer.Snapshot, by Caller, c *commitment.Commitment) bool {
	v := by.Viewer(s)
	if c.Wait.Escalation != nil && !v.Chat.Owner {
		return false
	}
	return slices.ContainsFunc(v.Questions(s.State), func(q *commitment.Commitment) bool { return q.ID == c.ID })
}

// untilReply matches the blockedUntil "reply", as models write it.
var untilReply = regexp.MustCompile(`(?i)^\W*(until )?(an? |the |their )?(user|person|they)?('s)?[ _-]?(repl(y|ies)|answers?)\W*$`)

// Block puts the work off until a stated time, or until the person's reply.
func Block(tx *writer.Tx, by Caller, id, reason, until string) (*commitment.Commitment, error) {
	var event commitment.Event = commitment.Ask{Question: reason}
	if !untilReply.MatchString(until) {
		deadline, err := ParseDeadline(tx.Snapshot, "blockedUntil", until)
		if err != nil {
			return nil, err
		}
		event = commitment.Block{Reason: reason, Until: deadline}
	}
	c, err := callersCommitment(tx, by, id, leaving)
	if err != nil {
		return nil, err
	}
	return prolong(tx, by, c, event)
}

// Reject is the holder's report that the work will not be done. kind is as in [commitment.GiveUp].
func Reject(tx *writer.Tx, by Caller, id, reason string, kind entry.Kind) (*commitment.Commitment, error) {
	c, err := callersCommitment(tx, by, id, leaving)
	if err != nil {
		return nil, err
	}
	return act(tx, by, c, commitment.GiveUp{Kind: kind, Reason: reason})
}
