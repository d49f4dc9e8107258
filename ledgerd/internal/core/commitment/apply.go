package commitment

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/observed"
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
	c.applyGate(e)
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
		ID: e.Commitment, First: e.Seq, Evidence: e.Evidence,
		Terms: Terms{
			Origin: e.Origin, Task: e.Text, Requester: e.Requester, OpenedAt: e.At, OpenedBy: e.Actor,
			Reminder: e.Reminder, Urgent: e.Urgent, Case: e.Case, Stage: e.Stage, Repeats: e.Again,
		},
		Due:    Due{At: e.Deadline, First: e.Deadline, Vague: e.Vague, Untimed: e.Vague, Exact: e.Exact},
		Holder: Seat{Place: Place{Agent: e.Obligor, Conversation: e.Conversation}, Gateway: e.Gateway},
		Wait:   Wait{On: KindOf(e.Origin).Begins},
	}
	if c.Kind().AskedOfOthers {
		c.addAsker(Seat{Place: Place{Agent: e.Requester, Conversation: e.Conversation}, Gateway: e.Gateway})
		c.moveTo(e.Obligor)
	}
	if c.Kind().Request {
		c.Terms.Lack = observed.Lack(e.Cause)
	}
	if c.Kind().Posted {
		c.Route.Channel = e.Post.Channels[0]
		c.Route.Command = &Command{Channel: c.Route.Channel, MessageSeq: e.Post.MessageSeq}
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
		c.enter("", e)
		c.End = End{State: state, At: e.At, Cause: e.Cause, Turn: e.Turn, Outcome: e.Text}
		c.Evidence = cmp.Or(e.Evidence, c.Evidence) // a claim has had its verdict from the start
		return
	}
	switch e.Kind {
	case entry.Adopted:
		// A turn's deadline only detects a silent turn. So this is the first deadline that anybody promised.
		c.enter(Owed, e)
		c.Terms.Origin, c.Terms.Task, c.Terms.Requester, c.Due.First = entry.FromSelf, e.Text, e.Requester, e.Deadline
		c.Due.Vague, c.Due.Untimed = e.Vague, e.Vague
	case entry.Unfinished:
		c.applyUnfinished(e)
	case entry.Acknowledged:
		if e.Obligor != c.Holder.Agent {
			c.moveTo(e.Obligor)
		}
		c.takeUp()
	case entry.Checkpointed, entry.Blocked:
		c.report(e)
	case entry.Extended, entry.Repeated:
		c.Due.Vague = c.Due.Vague && (e.Vague || e.Deadline.IsZero())
		c.Due.Untimed = e.Vague || c.Due.Untimed && e.Deadline.IsZero()
	case entry.Moved:
		c.applyMove(e)
	case entry.Waiting:
		c.enter(OnPerson, e)
		c.Wait.Question = e.Text
		c.takeUp()
	case entry.Resumed:
		c.resume(e)
	case entry.Linked:
		c.applyLink(e)
	case entry.Carried:
		c.applyJobWait(e)
	case entry.Returned:
		c.applyReturn(e)
	case entry.Escalated, entry.Delegated, entry.Assigned:
		c.handOff(e)
	case entry.GateOpened:
		c.enter(AtGate, e)
		c.Gate.ID = e.Gate
	case entry.GateDenied:
		c.enter(Owed, e)
		c.Wait.Setback, c.Notes.Latest = "denied", cmp.Or(e.Text, c.Notes.Latest)
	case entry.Overdue:
		if c.Ticking() { // in format 1 an escalation could fall due
			c.Wait.Until, c.Wait.Setback = e.Until, ""
		}
	case entry.GraceExtended, entry.WakeStarted, entry.WakeEnded, entry.WakeHeld:
		if c.Overdue() || c.Wait.On == OnPerson && e.Kind == entry.GraceExtended {
			c.Wait.Until = e.Until
		}
	case entry.AlertRaised:
		spent := e.Alert == entry.AlertUnwoken && c.Wake.Spent >= MaxWakes
		c.Told.Alerted = c.Told.Alerted || spent || e.Alert == entry.AlertUndelivered && c.Overdue()
	default:
	}
	if c.getsNewChance(e) {
		c.Told.Alerted = false
	}
	if !e.Deadline.IsZero() {
		c.Due.At = e.Deadline
		if c.Ticking() {
			c.Wait.Until = time.Time{}
		}
	}
}

// getsNewChance reports whether e gives the work more time. If that time is missed too, the operator gets a new alert. Delays
// that Kept makes (quiet hours, a pause) do not count. Nor does a hand-off once all [MaxWakes] wake-ups are used.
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
		c.End.ResolvedLate = c.End.ResolvedLate || e.Cause == entry.CauseLate
	case entry.AlertRaised:
		c.Told.Alerted = c.Told.Alerted || e.Alert == entry.AlertExpired
	case entry.GateOpened:
		c.Gate.ID = e.Gate
	case entry.GateApproved, entry.GateDenied:
		c.Gate.ID = ""
	case entry.Linked:
		c.applyLink(e)
	case entry.Dismissed:
		c.End.Dismissed, c.End.RepeatedBy = true, cmp.Or(e.Again, c.End.RepeatedBy)
	case entry.Judged:
		c.Evidence = e.Evidence
	default:
	}
	if !e.Until.IsZero() && e.Kind != entry.VoteAsked {
		c.Wait.Until = e.Until
	}
}

// enter begins a new wait. It clears the previous wait, the gate's id and any wanted wake-up.
func (c *Commitment) enter(on WaitOn, e *entry.Entry) {
	c.Wait = Wait{On: on, Until: e.Until}
	c.Gate.ID, c.Wake.Wanted = "", ""
	if on == OnPerson || on == AtGate {
		c.Wait.StoppedAt = e.At
	}
}

func (c *Commitment) report(e *entry.Entry) {
	// After a checkpoint, a turn's own commitment still closes when the turn ends. After a block, it does not.
	if c.Wait.On != InTurn || e.Kind == entry.Blocked {
		c.enter(Owed, e)
	}
	c.Notes.Latest = e.Text
	if e.Kind == entry.Blocked {
		c.Wait.Setback = "blocked"
	}
	c.Due.Untimed = e.Kind == entry.Checkpointed && (c.Due.Untimed || e.Deadline.After(c.Due.At))
	c.takeUp()
}

// takeUp notes that the obligor has shown that it knows of the work.
func (c *Commitment) takeUp() {
	c.Route.TakenUp = c.Route.Channel != ""
	if c.Wake.Wanted != entry.WakeDue {
		c.Wake.Wanted = ""
	}
	c.Told.Alerted = false
}

func (c *Commitment) handOff(e *entry.Entry) {
	from := Escalation{Seat: c.Holder, Turn: e.Turn, Channel: c.Route.Channel}
	if party.IsAgent(from.Agent) {
		c.addAsker(from.Seat)
		c.Route.Former = append(without(c.Route.Former, from.Agent), from.Agent)
	}
	c.enter(Owed, e)
	if e.Obligor == party.Operator {
		c.enter(OnPerson, e)
		c.Wait.Question, c.Wait.Escalation = e.Text, &from
	}
	c.moveTo(e.Obligor)
	c.Route.TakenUp, c.Route.Channel, c.Jobs = false, party.Channel(e.Obligor), nil
}

// resume starts the clock again. An escalation goes back to where it came from.
func (c *Commitment) resume(e *entry.Entry) {
	if from := c.Wait.Escalation; from != nil {
		c.Holder, c.Route.Channel = from.Seat, from.Channel
		c.Route.Former = without(c.Route.Former, from.Agent)
	}
	c.enter(Owed, e)
	c.Notes.Latest = cmp.Or(e.Text, c.Notes.Latest)
	c.takeUp()
}

func (c *Commitment) moveTo(obligor string) {
	c.Holder = Seat{Place: Place{Agent: obligor, Conversation: party.Main(obligor)}}
}

func (c *Commitment) addAsker(seat Seat) {
	known := slices.ContainsFunc(c.Route.Askers, func(s Seat) bool { return s.Place == seat.Place })
	if party.IsAgent(seat.Agent) && !known {
		c.Route.Askers = append(slices.Clip(c.Route.Askers), seat)
	}
}

// without returns a new slice with no agent in it. Other copies of the commitment share the old slice.
func without(agents []string, agent string) []string {
	return slices.DeleteFunc(slices.Clone(agents), func(a string) bool { return a == agent })
}

// schedule sets CheckAt. It never moves it into the past, so the watchdog need not search times that it has already passed.
func (c *Commitment) schedule(now time.Time) {
	if !c.Live() && !c.Relaying() {
		c.Wait.Until = time.Time{}
	}
	switch due := c.nextDue(); {
	case due.IsZero():
		c.CheckAt = time.Time{}
	case due.After(now) || c.CheckAt.IsZero() || c.CheckAt.After(now):
		c.CheckAt = later(due, now)
	}
}
