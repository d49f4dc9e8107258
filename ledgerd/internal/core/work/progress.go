package work

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Checkpoint notes progress. It ends a block, and leaves at least the ttl.
func Checkpoint(tx *writer.Tx, by Caller, id, note string) (*commitment.Commitment, error) {
	c, err := workable(tx, by, id, reporting)
	if err != nil {
		return nil, err
	}
	e := by.Entry(entry.Checkpointed, c.ID)
	e.Text, e.Deadline = tx.Keep(note), c.AtLeast(tx.Now, tx.Config.TTL)
	reply(tx, c, e, entry.MsgStatus)
	Record(tx, c, e)
	return c, nil
}

// Block puts the work off until a stated time.
func Block(tx *writer.Tx, by Caller, id, reason, until string) (*commitment.Commitment, error) {
	deadline, err := parseDeadline(tx.Snapshot, "blockedUntil", until)
	if err != nil {
		return nil, err
	}
	c, err := workable(tx, by, id, leaving)
	if err != nil {
		return nil, err
	}
	e := by.Entry(entry.Blocked, c.ID)
	e.Text, e.Deadline = tx.Keep(reason), deadline
	reply(tx, c, e, entry.MsgStatus)
	Record(tx, c, e)
	return c, nil
}
