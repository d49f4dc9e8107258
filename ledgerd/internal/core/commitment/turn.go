package commitment

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// maxPendingCalls bounds a turn's row when tool calls never complete.
const maxPendingCalls = 64

// Turn is one run of an agent: the result of applying its entries. Copies share its slices, which are never changed in place.
type Turn struct {
	ID           string `json:"id"`
	Agent        string `json:"agent"`
	Gateway      string `json:"gateway"`
	Boot         string `json:"boot"`
	Conversation string `json:"conversation"`
	Trigger      string `json:"trigger,omitempty"`
	Wake         string `json:"wake,omitempty"`
	Watched      bool   `json:"watched,omitempty"`

	Last       int64            `json:"last"` // its last entry
	AliveUntil time.Time        `json:"aliveUntil"`
	Outcome    observed.Outcome `json:"outcome,omitempty"` // empty while it runs
	Delivery   observed.Outcome `json:"delivery,omitempty"`
	// ToldOfFailure says that the host has itself told the person that the turn failed, or has no answer.
	ToldOfFailure bool `json:"toldOfFailure,omitempty"`

	Work    Tally         `json:"work,omitzero"`
	Calls   claim.Calls   `json:"calls,omitempty"`
	Pending []PendingCall `json:"pending,omitempty"`
	Gap     bool          `json:"gap,omitempty"`

	Spent entry.Usage `json:"spent,omitzero"`
	// Streaks is the tools whose latest calls failed, and Looping the first that has failed [MaxStreak] times.
	Streaks []Streak `json:"streaks,omitempty"`
	Looping string   `json:"looping,omitempty"`

	// The commitments that the turn acted on. Committed is those that it took on by a tool call. Continued is those that it
	// reported on, handed on or asked of others. Answered is those that had waited for the message that began the turn.
	Committed []string `json:"committed,omitempty"`
	Continued []string `json:"continued,omitempty"`
	Answered  []string `json:"answered,omitempty"`
	Closed    []string `json:"closed,omitempty"`
	// Promised is what its reply opened, and Jobs what it started or took up.
	Promised []string `json:"promised,omitempty"`
	Jobs     []string `json:"jobs,omitempty"`
}

// Tally counts work tool calls. Last is the completion of the latest.
type Tally struct {
	Ran    int   `json:"ran,omitempty"`
	Failed int   `json:"failed,omitempty"`
	Last   int64 `json:"last,omitempty"`
}

// PendingCall is a work tool call that has not completed.
type PendingCall struct {
	Call  string    `json:"call"`
	Seq   int64     `json:"seq"`
	Until time.Time `json:"until"`
}

// MaxStreak is how often in a row one tool may fail in a turn before a person is told.
const MaxStreak = 30

// Streak is how often in a row a tool has failed.
type Streak struct {
	Tool   string `json:"tool"`
	Failed int    `json:"failed"`
}

func (t *Turn) countStreak(e *entry.Entry) {
	streak := Streak{Tool: e.Tool}
	if i := slices.IndexFunc(t.Streaks, func(s Streak) bool { return s.Tool == e.Tool }); i >= 0 {
		streak, t.Streaks = t.Streaks[i], slices.Concat(t.Streaks[:i], t.Streaks[i+1:])
	}
	if e.Outcome != observed.Failed {
		return
	}
	const remembered = 8
	streak.Failed++
	t.Streaks = append(slices.Clip(t.Streaks[max(0, len(t.Streaks)-remembered+1):]), streak)
	if streak.Failed == MaxStreak {
		t.Looping = cmp.Or(t.Looping, e.Tool)
	}
}

// Running reports whether the turn has not ended and has shown a recent enough sign of life.
func (t *Turn) Running(now time.Time) bool {
	return t != nil && t.Outcome == "" && t.AliveUntil.After(now)
}

// Apply brings the turn up to date with one of the recorder's entries.
func (t *Turn) Apply(e *entry.Entry) {
	if t.ID == "" {
		*t = Turn{ID: e.Turn, Agent: e.Actor, Gateway: e.Gateway, Boot: e.Boot, Conversation: e.Conversation}
	}
	t.Last, t.Gap, t.Watched = e.Seq, t.Gap || e.AfterGap, t.Watched || e.Watched
	t.Trigger, t.Wake = cmp.Or(t.Trigger, e.Trigger), cmp.Or(t.Wake, e.Wake)
	switch {
	case e.Kind == entry.ToolRequested && e.Work && len(t.Pending) < maxPendingCalls:
		t.Pending = append(slices.Clip(t.Pending), PendingCall{Call: e.Call, Seq: e.Seq, Until: e.Until})
	case e.Kind == entry.ToolCompleted && e.Work:
		t.Pending = slices.DeleteFunc(slices.Clone(t.Pending), func(f PendingCall) bool { return f.Call == e.Call })
		t.Work.Ran++
		t.Work.Last = e.Seq
		if e.Outcome == observed.Failed {
			t.Work.Failed++
		}
	case e.Kind == entry.TurnCompleted:
		t.Outcome = cmp.Or(t.Outcome, e.Outcome)
	case e.Kind == entry.ReplyDelivered && e.Cause != "": // it was not the reply, or the reply is to be sent again
		t.ToldOfFailure = t.ToldOfFailure || e.Cause == observed.ToldOfFailure
	case e.Kind == entry.ReplyDelivered && t.Delivery != observed.Failed: // a reply may go in parts
		t.Delivery = e.Outcome
	}
	if e.Kind == entry.ToolCompleted {
		t.countStreak(e)
	}
	if e.Spent != nil {
		t.Spent = t.Spent.Plus(e.Spent.Usage)
	}
	if e.Kind == entry.ToolCompleted && (e.Work || e.Effect != "") { // release 0.1.0 recorded no effects
		t.Calls = t.Calls.With(claim.Call{
			Effect: cmp.Or(e.Effect, effect.Unknown), Outcome: claim.Outcome(e.Outcome), Tool: e.Tool, Seq: e.Seq, Aside: !e.Work,
			EditsSource: e.EditsSource,
		})
	}
	t.AliveUntil = e.Until
	for _, f := range t.Pending {
		t.AliveUntil = later(t.AliveUntil, f.Until)
	}
}

// MaxPerTurn is how many commitments one turn may make or act on.
const MaxPerTurn = 200

// Note records what the turn did to a commitment, and reports whether that changed t.
func (t *Turn) Note(e *entry.Entry) bool {
	var list *[]string
	opens, kind := e.Kind == entry.Opened, KindOf(e.Origin)
	switch {
	case opens && kind.AskedOfOthers,
		slices.Contains([]entry.Kind{entry.Checkpointed, entry.Blocked, entry.Escalated, entry.Delegated, entry.GateOpened, entry.Waiting}, e.Kind):
		list = &t.Continued
	case opens && kind.ReadFromWords:
		list = &t.Promised
	case e.Kind == entry.Adopted, e.Kind == entry.Acknowledged, opens && kind.Promise && !kind.PersonWaits:
		list = &t.Committed
	case e.Kind == entry.Resumed:
		list = &t.Answered
	case t.Outcome == "" && closings[e.Kind] != "":
		list = &t.Closed
	}
	if list == nil || len(*list) >= MaxPerTurn || slices.Contains(*list, e.Commitment) {
		return false
	}
	*list = append(slices.Clip(*list), e.Commitment)
	return true
}

// ActedOn reports whether the turn called a tool on a commitment that it left open.
func (t *Turn) ActedOn(id string) bool {
	return slices.Contains(t.Committed, id) || slices.Contains(t.Continued, id)
}
