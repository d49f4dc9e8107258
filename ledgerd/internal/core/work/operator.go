package work

import (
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

// Order is what the operator says with an act. Each act reads the fields that it needs.
type Order struct {
	Text string `json:"text,omitempty"` // the task, outcome or reason
	Due  string `json:"due,omitempty"`
	To   string `json:"to,omitempty"` // an agent or a queue
	// Chat is the conversation in which it was typed, if it came through a gateway.
	Chat string `json:"-"`
}

func (o Order) caller() Caller {
	if o.Chat == "" {
		return Operator
	}
	return Caller{Agent: party.Operator, Identity: entry.ByGateway, Conversation: o.Chat}
}

var operatorActs = map[string]func(*writer.Tx, *commitment.Commitment, Order) error{
	"done": markDone, "cancel": cancel, "extend": extend, "assign": assign,
}

// Operate does one of the operator's acts: done, cancel, extend or assign to a commitment, or approve or
// deny to a gate. The CLI, the chat command and the dashboard all come here.
func Operate(tx *writer.Tx, act, id string, order Order) (*commitment.Commitment, error) {
	if act == "approve" || act == "deny" {
		return Decide(tx, id, act == "approve", order.Text)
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
	return c, do(tx, c, order)
}

// Ask gives work to an agent or a queue.
func Ask(tx *writer.Tx, order Order) (*commitment.Commitment, error) {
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
	return Request(tx, Operator, item)
}

func markDone(tx *writer.Tx, c *commitment.Commitment, order Order) error {
	switch {
	case c.State == commitment.Expired:
		ResolveLate(tx, order.caller(), c, order.Text)
	case !c.Live():
		return c.NeedLive()
	case c.Gate != "":
		approveGate(tx, c, order.Text)
	default:
		Fulfil(tx, order.caller(), c, order.Text, entry.CauseOperator)
	}
	return nil
}

func cancel(tx *writer.Tx, c *commitment.Commitment, order Order) error {
	if err := c.NeedLive(); err != nil {
		return err
	}
	if c.Gate != "" {
		denyGate(tx, c, "")
	}
	e := order.caller().Entry(entry.Cancelled, c.ID)
	e.Cause, e.Text = entry.CauseOperator, tx.Keep(order.Text)
	Close(tx, c, e)
	return nil
}

func extend(tx *writer.Tx, c *commitment.Commitment, order Order) (err error) {
	if err := needUngated(c); err != nil {
		return err
	}
	e := order.caller().Entry(entry.Extended, c.ID)
	if e.Deadline, err = parseDeadline(tx.Snapshot, "the new deadline", order.Due); err != nil {
		return err
	}
	e.Cause = entry.CauseOperator
	Record(tx, c, e)
	return nil
}

func assign(tx *writer.Tx, c *commitment.Commitment, order Order) (err error) {
	if err := needUngated(c); err != nil {
		return err
	}
	name, _ := party.AsQueue(party.Fold(order.To))
	holder := party.Queue(name)
	if tx.Config.Queue(name) == nil {
		if holder, err = recipient(tx.Snapshot, Operator, order.To); err != nil {
			return err
		}
	}
	return handOff(tx, Operator, c, entry.Assigned, holder, order.Text)
}
