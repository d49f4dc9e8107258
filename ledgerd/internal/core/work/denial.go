package work

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// giveBack makes expired work owed again after its late done was denied. It does nothing if the work was asked for again
// meanwhile, and is owed or done under that id.
func giveBack(tx *writer.Tx, expired *commitment.Commitment, denial commitment.Decision) error {
	last := Latest(tx.Snapshot, expired)
	if last.Live() || last.Gate.ID != "" || last.State() == commitment.Fulfilled {
		return nil
	}
	by := Caller{Actor: commitment.Actor{Agent: denial.Actor, Once: denial.Call}}
	next, err := reopen(tx, by, expired, last.ID)
	if err != nil {
		return err
	}
	Observe(tx, by, next, commitment.GivenBack{Denial: denial.Entry, Rules: expired.Gate.Rules, Reason: denial.Words})
	_, err = Step(tx, by, last, commitment.Dismiss{Again: next.ID})
	return err
}

// reopen opens a commitment with the task, the holder and the audience of c.
func reopen(tx *writer.Tx, by Caller, c *commitment.Commitment, repeats string) (*commitment.Commitment, error) {
	task := tx.Words(c.Terms.Task)
	if c.Terms.Case != "" {
		return resumeCase(tx, c, Item{Description: task, Assignee: c.LastWorker(), again: repeats})
	}
	home := c.Home()
	e := by.Entry(entry.Opened, "")
	e.Origin, e.Cause, e.Again, e.Text = entry.FromSelf, entry.CauseDenied, repeats, tx.StoreText(task)
	e.Obligor, e.Requester, e.Deadline = c.LastWorker(), c.Terms.Requester, tx.Now.Add(tx.Config.TTL)
	e.Conversation, e.Gateway = home.Conversation, home.Gateway
	switch {
	case c.ForAnAgent():
		e.Origin, e.Requester = entry.FromCommand, home.Agent
	case c.Kind().Promise:
		e.Origin = c.Terms.Origin
	}
	return Open(tx, e, c.ID), nil
}

// Latest returns the commitment that has taken c's place by asking for the same work again, or else c.
func Latest(s writer.Snapshot, c *commitment.Commitment) *commitment.Commitment {
	for {
		next := s.Commitment(c.End.RepeatedBy)
		if next == nil {
			return c
		}
		c = next
	}
}
