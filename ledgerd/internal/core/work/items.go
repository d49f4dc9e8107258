package work

import (
	"cmp"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Item is work that is asked of an agent or a queue. With neither, it goes to the general queue.
type Item struct {
	Description     string
	Due             string // the queue's allowance, or an agent's ttl, if empty
	Assignee, Queue string
	Urgent          bool

	again string // the commitment that it repeats
}

// Request posts a COMMAND, which is a commitment from that moment.
func Request(tx *writer.Tx, by Caller, item Item) (*commitment.Commitment, error) {
	e, err := item.entry(tx, by, tx.Config.TTL)
	if err != nil {
		return nil, err
	}
	return command(tx, by.Place(), e, by.Turn), nil
}

// entry begins the entry that opens the item. allow is the time that an agent gets unless the item says.
func (item Item) entry(tx *writer.Tx, by Caller, allow time.Duration) (*entry.Entry, error) {
	if item.Assignee != "" && item.Queue != "" {
		return nil, refusal.New(refusal.AssigneeAndQueue, "a work item goes to an agent or to a queue; give assignee or queueName, not both")
	}
	e := by.Entry(entry.Opened, "")
	var err error
	if item.Assignee != "" {
		e.Obligor, err = recipient(tx.Snapshot, by, item.Assignee)
	} else {
		var q *config.Queue
		if q, err = findQueue(tx.Config, cmp.Or(item.Queue, party.General)); err == nil {
			e.Obligor, allow = party.Queue(q.Name), q.Allow
		}
	}
	if err != nil {
		return nil, err
	}
	if e.Deadline, err = deadlineOr(tx.Snapshot, item.Due, allow); err != nil {
		return nil, err
	}
	if err := withinLimits(tx.Snapshot, by); err != nil {
		return nil, err
	}
	e.Text, e.Urgent, e.Again = tx.StoreText(item.Description), item.Urgent, item.again
	return e, nil
}

// command opens work that requester asks of another.
func command(tx *writer.Tx, requester commitment.Place, e *entry.Entry, arisesFrom string) *commitment.Commitment {
	e.Origin, e.Requester, e.Conversation = entry.FromCommand, requester.Agent, requester.Conversation
	return Open(tx, e, arisesFrom)
}

func findQueue(c *config.Config, name string) (*config.Queue, error) {
	if q := cmp.Or(c.Queue(name), c.Queue(strings.TrimPrefix(party.Fold(name), "work/"))); q != nil {
		return q, nil
	}
	return nil, refusal.New(refusal.QueueNotFound, "there is no queue %s; the queues are %s", display.Quote(name, 80), strings.Join(c.QueueNames(), ", "))
}
