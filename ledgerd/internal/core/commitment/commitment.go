// Package commitment holds all the rules of owed work. It does no I/O, and time is an argument.
//
// [Decide] takes a commitment, an [Event] and the [World], and returns the entries that follow.
// [Commitment.Apply] takes one entry and returns the commitment after it. Apply needs no rule and no setting,
// so the log can be replayed by any later release.
//
// Whatever entries are applied, a closed commitment's state and terms never change, and a live one has one
// obligor and a deadline.
package commitment

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// State is where a commitment stands, as programs are told it.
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

// Phase says whose move it is, and so which rules apply.
type Phase string

// The phases.
const (
	InTurn  Phase = "in-turn" // a running turn is doing it, and that turn's end will close it
	Owed    Phase = "owed"    // the obligor has until the deadline, and then until the end of grace
	Woken   Phase = "woken"   // as owed, with a wake-up on its way or running
	Carried Phase = "carried" // a job is at work for it, and nobody is woken
	Waiting Phase = "waiting" // a person must answer, and the clock is stopped
	Held    Phase = "held"    // a gate holds its done, and the clock is stopped
	Polling Phase = "polling" // it is a broadcast, and its ballots have the clocks
	Closed  Phase = "closed"
)

// Commitment is one unit of owed work, as its entries leave it.
type Commitment struct {
	ID            string       `json:"id"`
	Obligor       string       `json:"obligor"`
	Requester     string       `json:"requester"`
	Task          entry.Ref    `json:"task,omitempty"`
	Origin        entry.Origin `json:"origin"`
	State         State        `json:"state"`
	Phase         Phase        `json:"phase"`
	Deadline      time.Time    `json:"deadline"`
	FirstDeadline time.Time    `json:"firstDeadline"`
	Vague         bool         `json:"vague,omitempty"`   // whoever promised it named no time
	Untimed       bool         `json:"untimed,omitempty"` // nobody named its present deadline
	Exact         bool         `json:"exact,omitempty"`
	Reminder      bool         `json:"reminder,omitempty"`

	Conversation string `json:"conversation,omitempty"`
	Gateway      string `json:"gateway,omitempty"` // the one that holds the conversation, if known

	First    int64     `json:"first"` // its first and last entries
	Last     int64     `json:"last"`
	OpenedAt time.Time `json:"openedAt"`
	OpenedBy string    `json:"openedBy"`

	Channel string   `json:"channel,omitempty"` // where its replies go, if it is on one
	Command *Command `json:"command,omitempty"`
	Urgent  bool     `json:"urgent,omitempty"`
	Case    string   `json:"case,omitempty"`
	Stage   int      `json:"stage,omitempty"`

	// Askers is the agents that asked for it or handed it on, and so are told how it ends. The first is the
	// one that faces the audience.
	Askers     []Seat      `json:"askers,omitempty"`
	Former     []string    `json:"former,omitempty"` // earlier obligors, the latest last
	Escalation *Escalation `json:"escalation,omitempty"`

	Jobs []Link `json:"jobs,omitempty"`
	// CatchUpUntil is how long its job is waited for after a restart or downtime.
	CatchUpUntil time.Time `json:"catchUpUntil,omitzero"`

	// Checkpoint is the latest note, or the reason for a block or a denial, which Setback then names.
	Checkpoint entry.Ref `json:"checkpoint,omitempty"`
	Setback    string    `json:"setback,omitempty"`
	// NoteBy is who wrote Checkpoint, and empty if a holder did.
	NoteBy string `json:"noteBy,omitempty"`
	// Notes is its latest texts other than the task, for searching.
	Notes []entry.Ref `json:"notes,omitempty"`
	// Request and Reply are excerpts of the conversation. They go to no receiver of alerts.
	Request  entry.Ref `json:"request,omitempty"`
	Reply    entry.Ref `json:"reply,omitempty"`
	Question entry.Ref `json:"question,omitempty"` // while it is [Waiting]
	// Gate holds its done. That of an expired commitment can be held too.
	Gate      string    `json:"gate,omitempty"`
	Trial     Trial     `json:"trial,omitzero"`
	StoppedAt time.Time `json:"stoppedAt,omitzero"` // when the clock was stopped

	// Ballots is those of its latest review, or of a broadcast, whose Options these are. A ballot itself has a Poll.
	Ballots []Ballot    `json:"ballots,omitempty"`
	Options []entry.Ref `json:"options,omitempty"`
	Poll    Poll        `json:"poll,omitzero"`

	// Until is when the present wait runs out: for overdue work, for a job, for the person's answer, or for a relay.
	Until   time.Time `json:"until,omitzero"`
	CheckAt time.Time `json:"checkAt,omitzero"` // when the watchdog must next look at it
	Wake    Wake      `json:"wake,omitzero"`
	Paused  bool      `json:"paused,omitempty"`  // it waits for the end of a pause
	Alerted bool      `json:"alerted,omitempty"` // the operator knows that it is stuck, with its present deadline
	Unsaid  Unsaid    `json:"unsaid,omitzero"`
	Notice  int64     `json:"notice,omitempty"` // the notice.raised that is yet to be sent
	Score   Score     `json:"score,omitzero"`

	ClosedAt     time.Time       `json:"closedAt,omitzero"`
	Cause        string          `json:"cause,omitempty"`
	ClosingTurn  string          `json:"closingTurn,omitempty"`
	Outcome      entry.Ref       `json:"outcome,omitempty"`
	Evidence     *entry.Evidence `json:"evidence,omitempty"`
	ResolvedLate bool            `json:"resolvedLate,omitempty"`
	Dismissed    bool            `json:"dismissed,omitempty"`
	// Repeats is the commitment that this asks for again, and RepeatedBy the one that asks for this.
	Repeats    string `json:"repeats,omitempty"`
	RepeatedBy string `json:"repeatedBy,omitempty"`
}

// Command locates the COMMAND that opened a commitment.
type Command struct {
	Channel    string `json:"channel"`
	MessageSeq int64  `json:"window"`
}

// Place is an agent in one of its conversations.
type Place struct {
	Agent        string `json:"agent"`
	Conversation string `json:"conversation"`
}

// Seat is a [Place], with the gateway that holds the conversation if that is known.
type Seat struct {
	Place
	Gateway string `json:"gateway,omitempty"`
}

// Escalation is how the work stood with the agent that gave it to the operator, which may get it back.
type Escalation struct {
	Seat
	Turn    string `json:"turn,omitempty"`
	Channel string `json:"channel,omitempty"`
}

// Live reports whether the work is still owed.
func (c *Commitment) Live() bool {
	return c.State == Open || c.State == Acknowledged
}

// Ticking reports whether its deadline can pass.
func (c *Commitment) Ticking() bool {
	return c.Phase == Owed || c.Phase == Woken
}

// Overdue reports whether it is in its grace period.
func (c *Commitment) Overdue() bool {
	return c.Ticking() && !c.Until.IsZero()
}

// Status is the one word, beyond its state, that matters most about a commitment that needs something.
func (c *Commitment) Status() string {
	switch {
	case c.Gate != "" && c.Trial.Step != AtPerson:
		return "checking"
	case c.Gate != "":
		return "gated"
	case !c.Live():
		return ""
	case c.Obligor == party.Operator:
		return "escalated"
	case c.Phase == Waiting:
		return "waiting"
	case c.Phase == Carried:
		return "job"
	case c.Overdue():
		return "overdue"
	case c.Setback != "":
		return c.Setback
	case c.Offered():
		return "unacknowledged"
	}
	return ""
}

// Offered reports whether it waits on a channel to be taken up.
func (c *Commitment) Offered() bool {
	return c.State == Open && c.Channel != "" && c.Ticking()
}

// Seat is where its obligor holds it.
func (c *Commitment) Seat() Seat {
	return Seat{Place: Place{Agent: c.Obligor, Conversation: c.Conversation}, Gateway: c.Gateway}
}

// Home is where its audience talks to an agent.
func (c *Commitment) Home() Seat {
	if len(c.Askers) > 0 {
		return c.Askers[0]
	}
	return c.Seat()
}

// ForAnAgent reports whether the obligor answers to another agent, and not to the audience itself.
func (c *Commitment) ForAnAgent() bool {
	return c.Home().Agent != c.Obligor || c.Kind().IsBallot()
}

// At reports whether the work is owed or awaited in a place.
func (c *Commitment) At(p Place) bool {
	return c.Seat().Place == p || slices.ContainsFunc(c.Askers, func(s Seat) bool { return s.Place == p })
}

// Involves reports whether agent owes, owed or asked for the work.
func (c *Commitment) Involves(agent string) bool {
	return c.Obligor == agent || c.Requester == agent || slices.Contains(c.Former, agent)
}

// LastWorker is the last holder that was not the operator, or the asker of a broadcast.
func (c *Commitment) LastWorker() string {
	if c.Kind().IsBroadcast() {
		return c.Requester
	}
	if c.Obligor == party.Operator && len(c.Former) > 0 {
		return c.Former[len(c.Former)-1]
	}
	return c.Obligor
}

// EscalatedBy reports whether agent gave the work to the operator, who still has it.
func (c *Commitment) EscalatedBy(agent string) bool {
	return c.Escalation != nil && c.Escalation.Agent == agent
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
