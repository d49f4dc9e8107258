package commitment

import (
	"cmp"
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// Apply returns the commitment as it is after e. The zero Commitment takes an [entry.Opened].
func (c Commitment) Apply(e *entry.Entry) Commitment {
	c.Last = e.Seq
	switch {
	case e.Kind == entry.Opened:
		c = opened(e)
	case c.Live():
		c.change(e)
	default:
		c.ResolvedLate = c.ResolvedLate || (e.Kind == entry.Status && e.Cause == entry.CauseLate)
		c.Alerted = c.Alerted || e.Alert == entry.AlertExpired
		return c
	}
	c.WakeFor = cmp.Or(e.WakeFor, c.WakeFor)
	c.schedule(e.At)
	return c
}

func opened(e *entry.Entry) Commitment {
	c := Commitment{
		ID: e.Commitment, Obligor: e.Obligor, Requester: e.Requester, Task: e.Text, Origin: e.Origin, State: Open,
		Deadline: e.Deadline, FirstDeadline: e.Deadline, Conversation: e.Conversation, Gateway: e.Gateway,
		First: e.Seq, Last: e.Seq, OpenedAt: e.At, OpenedBy: e.Actor, Turnbound: e.Origin == entry.FromTurn,
		Urgent: e.Urgent, Case: e.Case, Stage: e.Stage,
	}
	if e.Origin == entry.FromCommand {
		c.await(Place{e.Requester, e.Conversation})
		c.moveTo(e.Obligor)
		c.Channel = e.Post.Channels[0]
		c.Command = &Command{c.Channel, e.Post.MessageSeq}
	}
	return c
}

var closings = map[entry.Kind]State{
	entry.Fulfilled: Fulfilled, entry.Declined: Declined, entry.Failed: Failed,
	entry.Cancelled: Cancelled, entry.Expired: Expired,
}

func (c *Commitment) change(e *entry.Entry) {
	if state, closes := closings[e.Kind]; closes {
		c.State, c.ClosedAt, c.Cause, c.ClosingTurn = state, e.At, e.Cause, e.Turn
		c.Outcome, c.Evidence = e.Text, e.Evidence
		c.Gate, c.Blocked, c.Denied, c.Turnbound = "", false, false, false
		c.settle()
		return
	}
	switch e.Kind {
	case entry.Adopted:
		// The turn's deadline measured silence. This is the first one that anybody promised.
		c.Origin, c.Task, c.Requester, c.Turnbound, c.FirstDeadline = entry.FromSelf, e.Text, e.Requester, false, e.Deadline
	case entry.Acknowledged:
		if e.Obligor != c.Obligor {
			c.moveTo(e.Obligor)
		}
		c.takeUp()
	case entry.Checkpointed, entry.Blocked:
		c.Checkpoint, c.Blocked, c.Denied = e.Text, e.Kind == entry.Blocked, false
		c.Turnbound = c.Turnbound && !c.Blocked
		c.takeUp()
	case entry.Escalated, entry.Delegated, entry.Assigned:
		c.handOff(e)
	case entry.GateOpened:
		c.Gate, c.Turnbound, c.Denied = e.Gate, false, false
		c.settle()
	case entry.GateDenied:
		c.Gate, c.Denied, c.Checkpoint = "", true, cmp.Or(e.Text, c.Checkpoint)
	default:
		c.watch(e)
	}
	if !e.Deadline.IsZero() {
		c.Deadline = e.Deadline
		if c.Overdue {
			c.settle()
		}
	}
}

// watch applies the watchdog's entries.
func (c *Commitment) watch(e *entry.Entry) {
	switch e.Kind {
	case entry.Overdue:
		c.Overdue, c.Blocked, c.WakeFor = true, false, ""
	case entry.WakeSent:
		c.WakeFor = ""
		c.Wakes++
	case entry.WakeWithheld:
		c.WakeFor = ""
	case entry.WakeStarted:
		c.WakeTurn = e.Turn
	case entry.WakeEnded:
		if c.WakeTurn == e.Turn {
			c.WakeTurn = ""
		}
	case entry.AlertRaised:
		c.Alerted = c.Alerted || (e.Alert == entry.AlertUnwoken && c.Wakes >= MaxWakes)
	default:
	}
	if c.Overdue && !e.Until.IsZero() {
		c.GraceUntil = e.Until
	}
}

// takeUp notes that the obligor has shown that it knows of the work.
func (c *Commitment) takeUp() {
	if c.Channel != "" {
		c.State = Acknowledged
	}
	if c.WakeFor != entry.WakeDue {
		c.WakeFor = ""
	}
	c.Alerted = false
}

func (c *Commitment) handOff(e *entry.Entry) {
	if from := c.Obligor; party.IsAgent(from) {
		c.await(Place{from, c.Conversation})
		c.Former = append(slices.DeleteFunc(slices.Clone(c.Former), func(a string) bool { return a == from }), from)
	}
	c.Escalator = ""
	if e.Kind == entry.Escalated && e.Obligor == party.Operator {
		c.Escalator = e.Actor
	}
	c.moveTo(e.Obligor)
	c.State, c.Channel, c.Turnbound, c.Blocked, c.Denied = Open, party.Channel(e.Obligor), false, false, false
	c.settle()
}

func (c *Commitment) moveTo(obligor string) {
	c.Obligor, c.Conversation, c.Gateway = obligor, party.Main(obligor), ""
}

func (c *Commitment) await(p Place) {
	if party.IsAgent(p.Agent) && !slices.Contains(c.Askers, p) {
		c.Askers = append(slices.Clip(c.Askers), p)
	}
}

// settle ends whatever the watchdog had begun.
func (c *Commitment) settle() {
	c.Overdue, c.GraceUntil, c.WakeFor, c.WakeTurn = false, time.Time{}, "", ""
}

// schedule never sets a time in the past, so the watchdog need not look behind where it has been.
func (c *Commitment) schedule(now time.Time) {
	due := c.Deadline
	if c.Overdue {
		due = c.GraceUntil
	}
	switch {
	case !c.Live() || c.Gate != "":
		c.CheckAt = time.Time{}
	case due.After(now) || c.CheckAt.IsZero() || c.CheckAt.After(now):
		c.CheckAt = later(due, now)
	}
}
