package work

import (
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/text/display"
)

// Find returns the commitment that an id, or a unique prefix of one, names.
func Find(s writer.Snapshot, id string) (*commitment.Commitment, error) {
	switch ids := s.Matching(store.Commitments, id); len(ids) {
	case 0:
		return nil, refusal.New(refusal.NotFound, "no commitment has the id %s; give its id or the first %d characters of it",
			display.Quote(id, 80), view.MinPrefix)
	case 1:
		return s.Commitment(ids[0]), nil
	default:
		return nil, refusal.New(refusal.Ambiguous, "%s begins several ids; give one in full: %s", display.Quote(id, 80), strings.Join(ids, ", "))
	}
}

// intent is what an agent wants to do. It helps to choose the commitment when the agent gives no id.
type intent int

const (
	finishing intent = iota // done
	reporting               // checkpoint
	leaving                 // reject, block, escalate, delegate
)

// callersCommitment returns the commitment that an agent's call is about, which may be closed. With no id it infers one.
func callersCommitment(tx *writer.Tx, by Caller, id string, want intent) (*commitment.Commitment, error) {
	c, err := named(tx.Snapshot, by, id, want)
	if err != nil {
		return nil, err
	}
	return c, requireHolder(tx, by, c, want)
}

func named(s writer.Snapshot, by Caller, id string, want intent) (*commitment.Commitment, error) {
	if id == "" {
		return infer(s, by, want)
	}
	return Find(s, id)
}

// requireHolder refuses a caller that is not c's holder. First it makes the caller the holder in two cases: c is a queue's item
// that the caller was woken for, or c is the caller's own escalation, which it has now finished or got an answer to.
func requireHolder(tx *writer.Tx, by Caller, c *commitment.Commitment, want intent) error {
	claimIfWoken(tx, by, c)
	if c.EscalatedBy(by.Agent) && (want == finishing || mayBeAnswered(tx.Snapshot, by, c)) {
		Observe(tx, by, c, commitment.Resume{})
	}
	// In format 1 an escalation could expire, and its agent could finish it after that.
	lapsedEscalation := want == finishing && c.State() == commitment.Expired && c.LastWorker() == by.Agent
	if err := c.Permit(by.Agent); err != nil && !lapsedEscalation {
		return err
	}
	if c.Live() && commandMissing(tx.Snapshot, c) {
		return refusal.New(refusal.CommandNotFound,
			"the COMMAND that opened %s is missing, so nothing can reply to it; ask the operator to run ledgerd rebuild", c.ID)
	}
	return nil
}

// mayBeAnswered reports whether the caller's turn began with a message that may answer c's question.
func mayBeAnswered(s writer.Snapshot, by Caller, c *commitment.Commitment) bool {
	askedJustNow := c.Wait.Escalation != nil && c.Wait.Escalation.Turn == by.Turn
	return !askedJustNow && by.Viewer(s).Answers(s.State, c)
}
