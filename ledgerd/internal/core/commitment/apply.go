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
	before := c
	switch {
	case e.Kind == entry.Opened:
		c = opened(e)
	case c.Live():
		c.change(e)
	default:
		c.changeClosed(e)
	}
	c.Last = e.Seq
	c.applyNotes(&before, e)
	c.applyTrial(e)
	c.applyVote(e)
	c.applyWake(e)
	c.applyPause(&before, e)
	c.applyNews(&before, e)
	c.applyScore(&before, e)
	c.schedule(e.At)
	return c
}

func opened(e *entry.Entry) Commitment {
	c := Commitment{
		ID: e.Commitment, Obligor: e.Obligor, Requester: e.Requester, Task: e.Text, Origin: e.Origin,
		State: Open, Phase: KindOf(e.Origin).Begins, Deadline: e.Deadline, FirstDeadline: e.Deadline, Reminder: e.Reminder,
		Vague: e.Vague, Untimed: e.Vague, Exact: e.Exact, Evidence: e.Evidence,
		Conversation: e.Conversation, Gateway: e.Gateway, First: e.Seq, OpenedAt: e.At, OpenedBy: e.Actor,
		Urgent: e.Urgent, Case: e.Case, Stage: e.Stage, Repeats: e.Again,
	}
	if c.Kind().AskedOfOthers {
		c.addAsker(Seat{Place: Place{Agent: e.Requester, Conversation: e.Conversation}, Gateway: e.Gateway})
		c.moveTo(e.Obligor)
	}
	if c.Kind().Posted {
		c.Channel = e.Post.Channels[0]
		c.Command = &Command{Channel: c.Channel, MessageSeq: e.Post.MessageSeq}
	}
	c.Poll = Poll{For: e.For, Gate: e.Gate, Options: e.Count}
	return c
}

var closings = map[entry.Kind]State{
	entry.Fulfilled: Fulfilled, entry.Declined: Declined, entry.Failed: Failed,
	entry.Cancelled: Cancelled, entry.Expired: Expired,
}

func (c *Commitment) change(e *entry.Entry) {
	if state, closes := closings[e.Kind]; closes {
		c.enter(Closed, e)
		c.State, c.ClosedAt, c.Cause, c.ClosingTurn = state, e.At, e.Cause, e.Turn
		c.Outcome, c.Evidence = e.Text, cmp.Or(e.Evidence, c.Evidence) // a claim has had its verdict from the start
		return
	}
	switch e.Kind {
	case entry.Adopted:
		// The turn's deadline measured silence. This is the first one that anybody promised.
		c.enter(Owed, e)
		c.Origin, c.Task, c.Requester, c.FirstDeadline = entry.FromSelf, e.Text, e.Requester, e.Deadline
		c.Vague, c.Untimed = e.Vague, e.Vague
	case entry.Acknowledged:
		if e.Obligor != c.Obligor {
			c.moveTo(e.Obligor)
		}
		c.takeUp()
	case entry.Checkpointed, entry.Blocked:
		c.report(e)
	case entry.Extended, entry.Repeated:
		c.Vague = c.Vague && (e.Vague || e.Deadline.IsZero())
		c.Untimed = e.Vague || c.Untimed && e.Deadline.IsZero()
	case entry.Waiting:
		c.enter(Waiting, e)
		c.Question = e.Text
		c.takeUp()
	case entry.Resumed:
		c.resume(e)
	case entry.Linked:
		c.applyLink(e)
	case entry.Carried:
		c.applyCarry(e)
	case entry.Returned:
		c.applyReturn(e)
	case entry.Escalated, entry.Delegated, entry.Assigned:
		c.handOff(e)
	case entry.GateOpened:
		c.enter(Held, e)
		c.Gate = e.Gate
	case entry.GateDenied:
		c.enter(Owed, e)
		c.Setback, c.Checkpoint = "denied", cmp.Or(e.Text, c.Checkpoint)
	case entry.Overdue:
		if c.Ticking() { // in format 1 an escalation could fall due
			c.Until, c.Setback = e.Until, ""
		}
	case entry.GraceExtended, entry.WakeStarted, entry.WakeEnded, entry.WakeHeld:
		if c.Overdue() {
			c.Until = e.Until
		}
	case entry.AlertRaised:
		spent := e.Alert == entry.AlertUnwoken && c.Wake.Spent >= MaxWakes
		c.Alerted = c.Alerted || spent || e.Alert == entry.AlertUndelivered && c.Overdue()
	default:
	}
	if c.getsNewChance(e) {
		c.Alerted = false
	}
	if !e.Deadline.IsZero() {
		c.Deadline = e.Deadline
		if c.Ticking() {
			c.Until = time.Time{}
		}
	}
}

// getsNewChance reports whether e gives the work more time, so that missing that too is news to the operator.
// Kept's own holds do not count, nor does a hand-off between agents who can no longer be woken for it.
func (c *Commitment) getsNewChance(e *entry.Entry) bool {
	switch e.Kind {
	case entry.WakeHeld, entry.Paused, entry.Unpaused:
		return false
	case entry.Delegated, entry.Escalated:
		return c.Wake.Spent < MaxWakes
	default:
		return e.Deadline.After(e.At)
	}
}

// changeClosed applies what may still happen around a closed commitment.
func (c *Commitment) changeClosed(e *entry.Entry) {
	switch e.Kind {
	case entry.Status:
		c.ResolvedLate = c.ResolvedLate || e.Cause == entry.CauseLate
	case entry.AlertRaised:
		c.Alerted = c.Alerted || e.Alert == entry.AlertExpired
	case entry.GateOpened:
		c.Gate = e.Gate
	case entry.GateApproved, entry.GateDenied:
		c.Gate = ""
	case entry.Linked:
		c.applyLink(e)
	case entry.Dismissed:
		c.Dismissed, c.RepeatedBy = true, cmp.Or(e.Again, c.RepeatedBy)
	case entry.Judged:
		c.Evidence = e.Evidence
	default:
	}
	if !e.Until.IsZero() && e.Kind != entry.VoteAsked {
		c.Until = e.Until
	}
}

// enter begins a phase, and ends all that belonged to the last one.
func (c *Commitment) enter(phase Phase, e *entry.Entry) {
	c.Phase, c.Until, c.StoppedAt = phase, e.Until, time.Time{}
	c.Gate, c.Setback, c.Question, c.Escalation, c.Wake.Wanted = "", "", "", nil, ""
	if phase == Waiting || phase == Held {
		c.StoppedAt = e.At
	}
}

func (c *Commitment) report(e *entry.Entry) {
	// A checkpoint leaves a turn's commitment in the turn's hands.
	if c.Phase != InTurn || e.Kind == entry.Blocked {
		c.enter(Owed, e)
	}
	c.Checkpoint = e.Text
	if e.Kind == entry.Blocked {
		c.Setback = "blocked"
	}
	c.Untimed = e.Kind == entry.Checkpointed && (c.Untimed || e.Deadline.After(c.Deadline))
	c.takeUp()
}

// takeUp notes that the obligor has shown that it knows of the work.
func (c *Commitment) takeUp() {
	if c.Channel != "" {
		c.State = Acknowledged
	}
	if c.Wake.Wanted != entry.WakeDue {
		c.Wake.Wanted = ""
	}
	c.Alerted = false
}

func (c *Commitment) handOff(e *entry.Entry) {
	from := Escalation{Seat: c.Seat(), Turn: e.Turn, Channel: c.Channel}
	if party.IsAgent(from.Agent) {
		c.addAsker(from.Seat)
		c.Former = append(without(c.Former, from.Agent), from.Agent)
	}
	c.enter(Owed, e)
	if e.Obligor == party.Operator {
		c.enter(Waiting, e)
		c.Question, c.Escalation = e.Text, &from
	}
	c.moveTo(e.Obligor)
	c.State, c.Channel, c.Jobs = Open, party.Channel(e.Obligor), nil
}

// resume starts the clock again. An escalation goes back to where it came from.
func (c *Commitment) resume(e *entry.Entry) {
	if from := c.Escalation; from != nil {
		c.Obligor, c.Conversation, c.Gateway, c.Channel = from.Agent, from.Conversation, from.Gateway, from.Channel
		c.Former = without(c.Former, from.Agent)
	}
	c.enter(Owed, e)
	c.Checkpoint = cmp.Or(e.Text, c.Checkpoint)
	c.takeUp()
}

func (c *Commitment) moveTo(obligor string) {
	c.Obligor, c.Conversation, c.Gateway = obligor, party.Main(obligor), ""
}

func (c *Commitment) addAsker(seat Seat) {
	known := slices.ContainsFunc(c.Askers, func(s Seat) bool { return s.Place == seat.Place })
	if party.IsAgent(seat.Agent) && !known {
		c.Askers = append(slices.Clip(c.Askers), seat)
	}
}

// without copies, since other copies of the commitment share the slice.
func without(agents []string, agent string) []string {
	return slices.DeleteFunc(slices.Clone(agents), func(a string) bool { return a == agent })
}

// schedule never sets a time in the past, so the watchdog need not look behind where it has been.
func (c *Commitment) schedule(now time.Time) {
	if c.Phase == Closed && !c.Relaying() {
		c.Until = time.Time{}
	}
	due := c.Until
	if due.IsZero() && (c.Ticking() || c.Phase == InTurn) {
		due = c.Deadline
	}
	switch {
	case due.IsZero():
		c.CheckAt = time.Time{}
	case due.After(now) || c.CheckAt.IsZero() || c.CheckAt.After(now):
		c.CheckAt = later(due, now)
	}
}
