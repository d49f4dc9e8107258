package work

import (
	"cmp"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

// Ask gives the operator's work to an agent or a queue.
func Ask(tx *writer.Tx, order Order) (*commitment.Commitment, error) {
	if order.Again != "" {
		return askAgain(tx, order)
	}
	item, err := order.item(tx.Snapshot)
	if err != nil {
		return nil, err
	}
	return Request(tx, Operator, item)
}

func (order Order) item(s writer.Snapshot) (Item, error) {
	item := Item{Description: strings.TrimSpace(order.Text), Due: order.Due, Assignee: order.To}
	if item.Description == "" || party.Fold(order.To) == "" {
		return item, refusal.New(refusal.InvalidArgument, "say whom to ask, and for what")
	}
	if order.Due != "" {
		if _, err := ParseTyped(s, order.Due); err != nil {
			return item, err
		}
	}
	if name, _ := party.AsQueue(party.Fold(order.To)); s.Config.Queue(name) != nil {
		item.Assignee, item.Queue = "", name
	}
	return item, CheckText("the task", item.Description)
}

// askAgain opens a new commitment for closed work, and links the two. A repeated call opens no second one, and is refused if its terms differ.
// Asking again for the
// stage at which a case stalled resumes the case.
func askAgain(tx *writer.Tx, order Order) (*commitment.Commitment, error) {
	earlier, err := findClosed(tx.Snapshot, order.Again)
	if err != nil {
		return nil, err
	}
	// Only a promise's task can be reused. A turn's task names only a tool, and a claim's is the claimed sentence.
	if text := tx.Text(earlier.Terms.Task); text != nil && earlier.Kind().Promise {
		order.Text = cmp.Or(strings.TrimSpace(order.Text), text.Words)
	}
	order.To = cmp.Or(party.Fold(order.To), earlier.LastWorker())
	item, err := order.item(tx.Snapshot)
	if err != nil {
		return nil, err
	}
	by := Operator
	by.Once = storedOnce(order.Once)
	if next := tx.Commitment(earlier.End.RepeatedBy); next != nil {
		sameHolder := next.Holder.Agent == item.Assignee || next.Route.Channel == party.Channel(cmp.Or(item.Queue, item.Assignee))
		sameTime := order.Due == "" || doneBefore(tx.Snapshot, earlier.ID, by.Once) != nil
		if tx.Words(next.Terms.Task) == item.Description && next.Live() && sameHolder && sameTime {
			return next, nil
		}
		return nil, refusal.New(refusal.AlreadyClosed, "it was already asked for again, as %s; go on from that one", display.ShortID(next.ID))
	}
	item.again = earlier.ID
	var c *commitment.Commitment
	if earlier.Terms.Case != "" {
		c, err = resumeCase(tx, earlier, item)
	} else {
		c, err = Request(tx, Operator, item)
	}
	if err == nil {
		_, err = Step(tx, by, earlier, commitment.Dismiss{Again: c.ID})
	}
	return c, err
}

// findClosed returns the closed commitment with this id. A case's id means its present stage.
func findClosed(s writer.Snapshot, id string) (*commitment.Commitment, error) {
	if k := s.FindCase(id); k != nil {
		id = k.Item
	}
	c, err := Find(s, id)
	switch {
	case err != nil:
		return nil, err
	case c.Live():
		return nil, refusal.New(refusal.InvalidArgument, "%s is still open; extend or assign it instead", c.ID)
	case c.Gate.ID != "":
		return nil, refusal.New(refusal.InvalidArgument, "%s waits at a gate; approve or deny it", c.ID)
	}
	return c, nil
}
