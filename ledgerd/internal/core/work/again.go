package work

import (
	"time"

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
	var next *commitment.Commitment
	var err error
	if expired.Terms.Case != "" {
		next, err = resumeCase(tx, expired, Item{Description: tx.Words(expired.Terms.Task), Assignee: expired.LastWorker(), again: last.ID})
	} else {
		e := by.Entry(entry.Opened, "")
		e.Cause, e.Again, e.Deadline = entry.CauseDenied, last.ID, tx.Now.Add(tx.Config.TTL)
		next = reopen(tx, e, expired)
	}
	if err != nil {
		return err
	}
	Observe(tx, by, next, commitment.GivenBack{Denial: denial.Entry, Rules: expired.Gate.Rules, Reason: denial.Words})
	_, err = Step(tx, by, last, commitment.Dismiss{Again: next.ID})
	return err
}

// remindAgain sets a missed reminder anew, for another time.
func remindAgain(tx *writer.Tx, by Caller, missed *commitment.Commitment, at time.Time) error {
	e := by.Entry(entry.Opened, "")
	e.Cause, e.Again, e.Deadline = entry.CausePutOff, missed.ID, at
	e.Reminder, e.Exact = true, true
	_, err := Step(tx, by, missed, commitment.Dismiss{Again: reopen(tx, e, missed).ID})
	return err
}

// reopen opens a commitment with the task, the holder and the audience of c. e has its deadline.
func reopen(tx *writer.Tx, e *entry.Entry, c *commitment.Commitment) *commitment.Commitment {
	home := c.Home()
	e.Origin, e.Text = entry.FromSelf, tx.StoreText(tx.Words(c.Terms.Task))
	e.Obligor, e.Requester = c.LastWorker(), c.Terms.Requester
	e.Conversation, e.Gateway = home.Conversation, home.Gateway
	switch {
	case c.ForAnAgent():
		e.Origin, e.Requester = entry.FromCommand, home.Agent
	case c.Kind().Promise:
		e.Origin = c.Terms.Origin
	}
	return Open(tx, e, c.ID)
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
