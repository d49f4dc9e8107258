package work

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Order is the arguments of a person's action, such as cancel or extend. Each action reads the fields that it needs.
type Order struct {
	Text string `json:"text,omitempty"` // the task, outcome or reason
	Due  string `json:"due,omitempty"`
	To   string `json:"to,omitempty"` // an agent or a queue
	// Again is the closed commitment that an ask repeats. It gives the task and the holder, if they are left out.
	Again string `json:"again,omitempty"`
	// Once is an idempotency key that the caller chooses. A second action on the commitment with the same key does nothing.
	Once string `json:"once,omitempty"`
}

var operatorActs = map[string]func(*writer.Tx, Caller, *commitment.Commitment, Order) error{
	"answer": answer, "done": markDone, "cancel": cancel, "extend": extend, "assign": assign, "dismiss": dismiss,
}

// Operate does one of a person's actions: answer, done, cancel, extend, assign or dismiss on a commitment, or approve or deny on a
// gate. The CLI, the chat command and the dashboard all call it. They must first check that the caller has permission.
func Operate(tx *writer.Tx, by Caller, act, id string, order Order) (*commitment.Commitment, error) {
	by.Once = storedOnce(order.Once)
	if c := doneBefore(tx.Snapshot, id, by.Once); c != nil {
		return c, nil
	}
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
	err = do(tx, by, c, order)
	if act == "extend" { // a missed reminder has given way to a new one
		c = Latest(tx.Snapshot, c)
	}
	return c, err
}

// maxOnce bounds an act's id, and recentActs how many entries back it is looked for.
const (
	maxOnce    = 64
	recentActs = 200
)

// storedOnce returns an act's id as an entry has it. One that is too long, or not plain text, is stored as its hash.
func storedOnce(once string) string {
	if len(once) <= maxOnce && display.Line(once) == once {
		return once
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(once)))
}

// doneBefore returns the commitment that id names, or whose gate it names, if it has had that act.
func doneBefore(s writer.Snapshot, id, once string) *commitment.Commitment {
	if gate := s.FindGate(id); gate != nil {
		id = gate.Commitment
	}
	c, err := Find(s, id)
	if once == "" || err != nil {
		return nil
	}
	looked := 0
	for e := range s.Chain(c.Last) {
		if e.Call == once {
			return c
		}
		if looked++; looked == recentActs {
			break
		}
	}
	return nil
}

// cause returns the cause to record, which says whether the operator or another member of a chat acted.
func (by Caller) cause() string {
	if by.Agent == party.Member {
		return entry.CauseMember
	}
	return entry.CauseOperator
}

func markDone(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) (err error) {
	if c.Gate.ID != "" {
		_, err = Decide(tx, by, c.Gate.ID, true, order.Text)
	} else {
		_, err = Finish(tx, by, c, order.Text, by.cause())
	}
	return err
}

func answer(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) error {
	_, err := Step(tx, by, c, commitment.Answer{Words: order.Text})
	return err
}

func cancel(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) error {
	_, err := Step(tx, by, c, commitment.Cancel{Reason: order.Text, Cause: by.cause()})
	return err
}

func extend(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) error {
	until, err := ParseTyped(tx.Snapshot, order.Due)
	switch {
	case err != nil:
		return err
	case c.IsMissedReminder():
		return remindAgain(tx, by, c, until)
	}
	_, err = Step(tx, by, c, commitment.Extend{Until: until, Cause: by.cause()})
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

func dismiss(tx *writer.Tx, by Caller, c *commitment.Commitment, order Order) error {
	_, err := Step(tx, by, c, commitment.Dismiss{Note: order.Text})
	return err
}

// DismissAll dismisses everything that needs review, and returns the count. seen is the size of the ledger when the person saw
// the list. Work that has changed since then is left alone, so nothing is dismissed unseen.
func DismissAll(ctx context.Context, w *writer.Writer, seen int64) (count int, err error) {
	for more := true; more && err == nil; {
		var some int
		err = w.Do(ctx, func(tx *writer.Tx) error {
			some, more = 0, false
			for c := range tx.In(view.Review) {
				if more = tx.Full(); more {
					break
				}
				if c.Last <= seen {
					Observe(tx, Operator, c, commitment.Dismiss{})
					some++
				}
			}
			return nil
		})
		count += some
	}
	return count, err
}
