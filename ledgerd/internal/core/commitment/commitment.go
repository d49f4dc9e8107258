// Package commitment is the rules of owed work. It does no I/O, and time is an argument.
//
// Two invariants hold whatever entries are applied: a closed commitment's state and terms never change,
// and a live one has one obligor and a deadline.
package commitment

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/ledger/entry"
)

// State is where a commitment stands.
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

// MaxWakes is the wake-ups that one commitment gets in all.
const MaxWakes = 5

// Commitment is one unit of owed work, as its entries leave it.
type Commitment struct {
	ID            string       `json:"id"`
	Obligor       string       `json:"obligor"`
	Requester     string       `json:"requester"`
	Task          entry.Ref    `json:"task,omitempty"`
	Origin        entry.Origin `json:"origin"`
	State         State        `json:"state"`
	Deadline      time.Time    `json:"deadline"`
	FirstDeadline time.Time    `json:"firstDeadline"`
	Conversation  string       `json:"conversation,omitempty"`
	Gateway       string       `json:"gateway,omitempty"` // the one that holds the conversation, if known

	First    int64     `json:"first"` // its first and last entries
	Last     int64     `json:"last"`
	OpenedAt time.Time `json:"openedAt"`
	OpenedBy string    `json:"openedBy"`
	// Turnbound says that its id is a turn's, and that the turn's end will close it.
	Turnbound bool `json:"turnbound,omitempty"`

	Channel string   `json:"channel,omitempty"` // where its replies go, if it is on one
	Command *Command `json:"command,omitempty"`
	Urgent  bool     `json:"urgent,omitempty"`
	Case    string   `json:"case,omitempty"`
	Stage   int      `json:"stage,omitempty"`

	// Askers is who asked for it or handed it on, and so is told how it ends.
	Askers    []Place  `json:"waiting,omitempty"`
	Former    []string `json:"former,omitempty"`    // earlier obligors, the latest last
	Escalator string   `json:"escalator,omitempty"` // the agent that may still finish it for the operator

	Checkpoint entry.Ref `json:"checkpoint,omitempty"` // the latest note, or reason for a block or a denial
	Blocked    bool      `json:"blocked,omitempty"`
	Gate       string    `json:"gate,omitempty"` // the pending gate, which pauses the deadline
	Denied     bool      `json:"denied,omitempty"`

	Overdue    bool             `json:"overdue,omitempty"`
	GraceUntil time.Time        `json:"graceUntil,omitzero"`
	WakeFor    entry.WakeReason `json:"wants,omitempty"` // a wake-up that no gateway has fetched yet
	Wakes      int              `json:"wakes,omitempty"`
	WakeTurn   string           `json:"wakeTurn,omitempty"` // the wake-up that is running
	Alerted    bool             `json:"told,omitempty"`     // a person was alerted that it is stuck
	// CheckAt is when the watchdog must next look at it.
	CheckAt time.Time `json:"checkAt,omitzero"`

	ClosedAt     time.Time       `json:"closedAt,omitzero"`
	Cause        string          `json:"cause,omitempty"`
	ClosingTurn  string          `json:"closingTurn,omitempty"`
	Outcome      entry.Ref       `json:"outcome,omitempty"`
	Evidence     *entry.Evidence `json:"evidence,omitempty"`
	ResolvedLate bool            `json:"resolvedLate,omitempty"`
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

// Live reports whether the work is still owed.
func (c *Commitment) Live() bool {
	return c.State == Open || c.State == Acknowledged
}

// Late reports whether it was closed after its first deadline.
func (c *Commitment) Late() bool {
	return c.ClosedAt.After(c.FirstDeadline)
}

// Status is the one word, beyond its state, that matters most about a live commitment.
func (c *Commitment) Status() string {
	switch {
	case !c.Live():
		return ""
	case c.Gate != "":
		return "gated"
	case c.Overdue:
		return "overdue"
	case c.Obligor == party.Operator:
		return "escalated"
	case c.Blocked:
		return "blocked"
	case c.Denied:
		return "denied"
	case c.Offered():
		return "unacknowledged"
	}
	return ""
}

// Offered reports whether it waits on a channel to be taken up.
func (c *Commitment) Offered() bool {
	return c.State == Open && c.Channel != "" && c.Gate == ""
}

// Involves reports whether agent owes, owed or asked for the work.
func (c *Commitment) Involves(agent string) bool {
	return c.Obligor == agent || c.Requester == agent || slices.Contains(c.Former, agent)
}

// Permit refuses an agent that has no say over c. With finishing, the agent is saying done.
func (c *Commitment) Permit(agent string, finishing bool) error {
	switch queue, queued := party.AsQueue(c.Obligor); {
	case c.Obligor == agent, finishing && c.Escalator == agent:
		return nil
	case slices.Contains(c.Former, agent):
		return refusal.New(refusal.AlreadyClosed, "%s was handed on and is now held by %s; there is nothing more for you to do", c.ID, c.Obligor)
	case queued && c.Live():
		return refusal.New(refusal.Unauthorized, "%s is unclaimed in queue %s; claim work there with casehub_commit and channelId %q",
			c.ID, queue, c.Channel)
	}
	return refusal.New(refusal.Unauthorized, "%s is held by %s, not by %s; only its holder can act on it", c.ID, c.Obligor, agent)
}

// NeedLive refuses a commitment that has ended.
func (c *Commitment) NeedLive() error {
	if c.Live() {
		return nil
	}
	return refusal.New(refusal.AlreadyClosed, "%s is already %s; for new work, make a new commitment", c.ID, c.State)
}

// AtLeast returns the deadline, moved if need be to leave d from now.
func (c *Commitment) AtLeast(now time.Time, d time.Duration) time.Time {
	return later(c.Deadline, now.Add(d))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
