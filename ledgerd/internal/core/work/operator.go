package work

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Order is what a person says with an act. Each act reads the fields that it needs.
type Order struct {
	Text string `json:"text,omitempty"` // the task, outcome or reason
	Due  string `json:"due,omitempty"`
	To   string `json:"to,omitempty"` // an agent or a queue
	// Again is the closed commitment that an ask repeats. It gives the task and the holder, if they are left out.
	Again string `json:"again,omitempty"`
}

var operatorActs = map[string]func(*writer.Tx, Caller, *commitment.Commitment, Order) error{
	"done": markDone, "cancel": cancel, "extend": extend, "assign": assign,
}

// Operate does one of a person's acts: done, cancel, extend or assign to a commitment, or approve or deny to
// a gate. The CLI, the chat command and the dashboard all come here, having checked that by may.
func Operate(tx *writer.Tx, by Caller, act, id string, order Order) (*commitment.Commitment, error) {
	if act == "approve" || act == "deny" {
		return Decide(tx, by, id, act == "approve", order.Text)
	}
	do, known := operatorActs[act]
	if !known {
		return nil, refusal.New(refusal.InvalidArgument, "%s is not an act; use approve, deny, %s",
			display.Quote(act, 40), strings.Join(slices.Sorted(maps.Keys(operatorActs)), ", "))
	}
	if err := CheckText("text", order.Text); err != nil {
		return nil, err
	}
	c, err := Find(tx.Snapshot, id)
	if err != nil {
		return nil, err
	}
	return c, do(tx, by, c, order)
}

// Ask gives work to an agent or a queue. Asking again for the stage at which a case stalled resumes the case.
func Ask(tx *writer.Tx, order Order) (*commitment.Commitment, error) {
	var earlier *commitment.Commitment
	if order.Again != "" {
		var err error
		if earlier, err = findClosed(tx.Snapshot, order.Again); err != nil {
			return nil, err
		}
		if text := tx.Text(earlier.Task); text != nil {
			order.Text = cmp.Or(strings.TrimSpace(order.Text), text.Words)
		}
		order.To = cmp.Or(party.Fold(order.To), earlier.LastWorker())
	}
	item := Item{Description: strings.TrimSpace(order.Text), Due: order.Due, Assignee: order.To}
	if item.Description == "" || party.Fold(order.To) == "" {
		return nil, refusal.New(refusal.InvalidArgument, "say whom to ask, and for what")
	}
	if err := CheckText("the task", item.Description); err != nil {
		return nil, err
	}
	if name, _ := party.AsQueue(party.Fold(order.To)); tx.Config.Queue(name) != nil {
		item.Assignee, item.Queue = "", name
	}
	if earlier != nil && earlier.Case != "" {
		return resumeCase(tx, earlier, item)
	}
	return Request(tx, Operator, item)
}

// findClosed takes the id of a case for that of its present stage.
func findClosed(s writer.Snapshot, id string) (*commitment.Commitment, error) {
	if k := s.FindCase(id); k != nil {
		id = k.Item
	}
	c, err := Find(s, id)
	if err == nil && c.Live() {
		return nil, refusal.New(refusal.InvalidArgument, "%s is still open; extend or assign it instead", c.ID)
	}
	return c, err
}

// cause tells the operator's acts from those of a chat's other members.
func (by Caller) cause() string {
	if by.Agent == party.Member {
		return entry.CauseMember
	}
	return entry.CauseOperator
}

func markDone(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) (err error) {
	if c.Gate != "" {
		_, err = Decide(tx, by, c.Gate, true, order.Text)
	} else {
		_, err = Finish(tx, by, c, order.Text, by.cause())
	}
	return err
}

func cancel(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) error {
	_, err := Step(tx, by, c, commitment.Cancel{Reason: order.Text, Cause: by.cause()})
	return err
}

func extend(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) error {
	until, err := parseDeadline(tx.Snapshot, "the new deadline", order.Due)
	if err == nil {
		_, err = Step(tx, by, c, commitment.Extend{Until: until, Cause: by.cause()})
	}
	return err
}

func assign(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) (err error) {
	name, _ := party.AsQueue(party.Fold(order.To))
	holder := party.Queue(name)
	if tx.Config.Queue(name) == nil {
		if holder, err = recipient(tx.Snapshot, by, order.To); err != nil {
			return err
		}
	}
	_, err = Step(tx, by, c, commitment.HandOff{Kind: entry.Assigned, To: holder, Reason: order.Text})
	return err
}
