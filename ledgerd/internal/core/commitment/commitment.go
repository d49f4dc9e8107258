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

	"kept/guest/observed"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// Commitment is one unit of owed work: the result of applying its entries in order. Each field's comment states an invariant,
// which the property test in package stories checks.
type Commitment struct {
	// ID never changes. A turn's own commitment has the id of the turn.
	ID string `json:"id"`
	// First and Last are the numbers of its first and latest entries, so 0 < First <= Last.
	First int64 `json:"first"`
	Last  int64 `json:"last"`

	// Terms change once at most: when a turn's own work outlasts it, as a promise by a tool call or as a request.
	// Apart from that, only the task of a reminder does, when it is moved.
	Terms Terms `json:"terms"`
	// Due always has a deadline, and does not change once the work has ended.
	Due Due `json:"due"`
	// Holder always names whoever owes the work: an agent, a queue, the operator or, for a broadcast, Kept.
	Holder Seat `json:"holder"`
	// Route has each asker and each former holder once.
	Route Route `json:"route,omitzero"`

	// Wait names exactly one thing while the work is live, and nothing after its end.
	Wait Wait `json:"wait,omitzero"`
	// End is zero exactly while the work is live. Its state, time and outcome never change.
	End End `json:"end,omitzero"`
	// Evidence is set exactly on a claim and on fulfilled work.
	Evidence *entry.Evidence `json:"evidence,omitempty"`
	// CheckAt is when the watchdog must next check it. For live work it is zero only at a gate, with the operator, or while a
	// broadcast waits for its ballots.
	CheckAt time.Time `json:"checkAt,omitzero"`

	// Jobs has at most [MaxLinks], and at least one while the work waits [OnJob].
	Jobs []Link `json:"jobs,omitempty"`
	// CatchUpUntil is how long a job is waited for after a restart or downtime. It is zero if there never was a job.
	CatchUpUntil time.Time `json:"catchUpUntil,omitzero"`
	// Gate has an id only while a done waits for a decision. Rules are added to it and never removed.
	Gate GateProgress `json:"gate,omitzero"`
	// Votes has at most one ballot for each agent, and is empty unless a gate or a broadcast has asked.
	Votes Votes `json:"votes,omitzero"`
	// Poll is set exactly on a ballot.
	Poll Poll `json:"poll,omitzero"`

	// Wake has at most one wake-up under way.
	Wake Wake `json:"wake,omitzero"`
	// Paused says that it waits for the end of a pause. It is false once the watchdog has ended that pause.
	Paused bool `json:"paused,omitempty"`
	// Told refers only to entries of this commitment.
	Told Told `json:"told,omitzero"`
	// Notes has at most [MaxNotes] texts.
	Notes Notes `json:"notes,omitzero"`
	// Score does not change once the work has ended.
	Score Score `json:"score,omitzero"`
}

// Terms is what was undertaken, and for whom.
type Terms struct {
	Origin    entry.Origin `json:"origin"`
	Task      entry.Ref    `json:"task,omitempty"`
	Requester string       `json:"requester"`
	OpenedAt  time.Time    `json:"openedAt"`
	OpenedBy  string       `json:"openedBy"`
	Reminder  bool         `json:"reminder,omitempty"`
	Urgent    bool         `json:"urgent,omitempty"`
	// Case is the case that it is part of, if any, and Stage is its position there. Stages count from 1.
	Case  string `json:"case,omitempty"`
	Stage int    `json:"stage,omitempty"`
	// Lack is set exactly on a request.
	Lack observed.Lack `json:"lack,omitempty"`
	// Repeats is the closed commitment that this one asks for again.
	Repeats string `json:"repeats,omitempty"`
}

// Due is when the work is due, and how firmly.
type Due struct {
	At    time.Time `json:"at"`
	First time.Time `json:"first"` // the deadline that it began with
	// Vague says that whoever promised it has never named a time, as in "I'll look into it".
	Vague bool `json:"vague,omitempty"`
	// Untimed says that Kept chose the present deadline. A checkpoint does that to work that once had a stated time.
	Untimed bool `json:"untimed,omitempty"`
	// Exact says that the time was one on the clock: "at 7:00", and not "tomorrow morning".
	Exact bool `json:"exact,omitempty"`
}

// Route is how the work reached its holder, and so the way by which its result goes back.
type Route struct {
	// Channel is where its replies go, if it is on one. TakenUp says that its holder has answered there.
	Channel string   `json:"channel,omitempty"`
	TakenUp bool     `json:"takenUp,omitempty"`
	Command *Command `json:"command,omitempty"`
	// Askers is the agents that asked for the work or handed it on. They are told how it ends. The first one talks to the
	// person: if Ann asks agent A, and A asks agent B, it is A.
	Askers []Seat   `json:"askers,omitempty"`
	Former []string `json:"former,omitempty"` // earlier holders, the latest last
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

// Seat is a [Place], with the gateway that runs the conversation if that is known.
type Seat struct {
	Place
	Gateway string `json:"gateway,omitempty"`
}

// Home returns the agent and conversation that the audience talks to: the first asker's, or else the holder's.
func (c *Commitment) Home() Seat {
	if len(c.Route.Askers) > 0 {
		return c.Route.Askers[0]
	}
	return c.Holder
}

// ForAnAgent reports whether the result goes to another agent, and not straight to the audience.
func (c *Commitment) ForAnAgent() bool {
	return c.Home().Agent != c.Holder.Agent || c.Kind().IsBallot()
}

// At reports whether the work is owed or awaited in a place.
func (c *Commitment) At(p Place) bool {
	return c.Holder.Place == p || slices.ContainsFunc(c.Route.Askers, func(s Seat) bool { return s.Place == p })
}

// Involves reports whether agent owes, owed or asked for the work.
func (c *Commitment) Involves(agent string) bool {
	return c.Holder.Agent == agent || c.Terms.Requester == agent || slices.Contains(c.Route.Former, agent)
}

// LastWorker is the last holder that was not the operator, or the asker of a broadcast.
func (c *Commitment) LastWorker() string {
	if c.Kind().IsBroadcast() {
		return c.Terms.Requester
	}
	if c.Holder.Agent == party.Operator && len(c.Route.Former) > 0 {
		return c.Route.Former[len(c.Route.Former)-1]
	}
	return c.Holder.Agent
}

// EscalatedBy reports whether agent gave the work to the operator, who still has it.
func (c *Commitment) EscalatedBy(agent string) bool {
	return c.Wait.Escalation != nil && c.Wait.Escalation.Agent == agent
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
