package commitment

import (
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// WaitOn is what live work waits for. It says whose move it is, and so which rules apply.
type WaitOn string

// What work can wait for.
const (
	InTurn    WaitOn = "turn"    // a running turn is doing it, and that turn's end will close it
	Owed      WaitOn = "holder"  // its holder has until the deadline, and then until the end of grace
	OnJob     WaitOn = "job"     // a job is at work for it, and nobody is woken
	OnPerson  WaitOn = "person"  // a person must answer, and the clock is stopped
	AtGate    WaitOn = "gate"    // its done waits for a gate's decision, and the clock is stopped
	OnBallots WaitOn = "ballots" // it is a broadcast, and each ballot has its own deadline
)

// Wait is what the work waits for now. The next wait replaces all of it.
type Wait struct {
	On WaitOn `json:"on,omitempty"`
	// Until is when the wait runs out: the end of grace, of a job's time, or of the week for an answer. After the
	// work's end, it is how long the agent that asked for it has to tell the person.
	Until time.Time `json:"until,omitzero"`
	// StoppedAt is when the clock was stopped, [OnPerson] and [AtGate].
	StoppedAt time.Time `json:"stoppedAt,omitzero"`
	// Question is what was asked [OnPerson]. Escalation is set if the work itself went to the operator.
	Question   entry.Ref   `json:"question,omitempty"`
	Escalation *Escalation `json:"escalation,omitempty"`
	// Setback is "blocked" or "denied" while the work is [Owed] after one of those.
	Setback string `json:"setback,omitempty"`
}

// Escalation records which agent gave the work to the operator, and from where, so that the work can go back there.
type Escalation struct {
	Seat
	Turn    string `json:"turn,omitempty"`
	Channel string `json:"channel,omitempty"`
}

// End is how the work ended, and what has happened around that since.
type End struct {
	State   State     `json:"state"`
	At      time.Time `json:"at"`
	Cause   string    `json:"cause,omitempty"`
	Turn    string    `json:"turn,omitempty"` // that closed it
	Outcome entry.Ref `json:"outcome,omitempty"`

	// ResolvedLate says that expired work was done after all, and Dismissed that a person has dealt with it.
	ResolvedLate bool `json:"resolvedLate,omitempty"`
	Dismissed    bool `json:"dismissed,omitempty"`
	// RepeatedBy is the commitment that asks for this one again.
	RepeatedBy string `json:"repeatedBy,omitempty"`
}

// State is a commitment's state, as the tools and the API report it.
type State string

// The states. The first two are live.
const (
	Open         State = "OPEN"
	Acknowledged State = "ACKNOWLEDGED"
	Fulfilled    State = "FULFILLED"
	Declined     State = "DECLINED"
	Failed       State = "FAILED"
	Cancelled    State = "CANCELLED"
	Expired      State = "EXPIRED"
)

// State returns the commitment's [State].
func (c *Commitment) State() State {
	switch {
	case !c.Live():
		return c.End.State
	case c.Route.TakenUp:
		return Acknowledged
	}
	return Open
}

// Live reports whether the work is still owed.
func (c *Commitment) Live() bool {
	return c.Wait.On != ""
}

// Ticking reports whether its deadline can pass.
func (c *Commitment) Ticking() bool {
	return c.Wait.On == Owed
}

// Overdue reports whether it is in its grace period.
func (c *Commitment) Overdue() bool {
	return c.Ticking() && !c.Wait.Until.IsZero()
}

// Offered reports whether it waits on a channel to be taken up.
func (c *Commitment) Offered() bool {
	return c.Ticking() && c.Route.Channel != "" && !c.Route.TakenUp
}

// Status is the one word, beyond its state, that matters most about a commitment that needs something.
func (c *Commitment) Status() string {
	switch {
	case c.Gate.ID != "" && c.Gate.Step != AtPerson:
		return "checking"
	case c.Gate.ID != "":
		return "gated"
	case !c.Live():
		return ""
	case c.Holder.Agent == party.Operator:
		return "escalated"
	case c.Wait.On == OnPerson:
		return "waiting"
	case c.Wait.On == OnJob:
		return "job"
	case c.Overdue():
		return "overdue"
	case c.Wait.Setback != "":
		return c.Wait.Setback
	case c.Offered():
		return "unacknowledged"
	}
	return ""
}

// nextDue returns the next time at which something is due, or zero if only a person or a check can move the work.
func (c *Commitment) nextDue() time.Time {
	if c.Wait.Until.IsZero() && (c.Ticking() || c.Wait.On == InTurn) {
		return c.Due.At
	}
	return c.Wait.Until
}
