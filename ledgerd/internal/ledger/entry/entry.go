// Package entry is the ledger's format: what one leaf of the tree says. docs/reference/format.md describes it for
// other verifiers. Fields and kinds are only ever added, and an entry's bytes never change.
package entry

import (
	"fmt"
	"time"

	"kept/guest/observed"
)

// Version is the format of entries that this release writes, and the newest that it reads. It goes up only if an earlier
// release could not verify them.
const Version = 1

// Entry is one fact. It records what was decided, so reading it back needs no rule and no setting. It contains no free text,
// only the [Ref] of one. When it is stored, its [Entry.Names] are replaced by stand-ins.
type Entry struct {
	V    int       `json:"v"`
	Seq  int64     `json:"seq"` // from 1
	At   time.Time `json:"at"`  // on the daemon's clock
	Kind Kind      `json:"kind"`
	// Prev is the entry before this one about the same commitment or, with none, the same job or turn.
	Prev int64 `json:"prev,omitempty"`

	Commitment string `json:"commitment,omitempty"`
	Text       Ref    `json:"text,omitempty"`

	// Who acted, and from where.
	Actor        string   `json:"actor,omitempty"`
	Identity     Identity `json:"identity,omitempty"`
	Gateway      string   `json:"gateway,omitempty"`
	Conversation string   `json:"conversation,omitempty"`
	Turn         string   `json:"turn,omitempty"`

	// The terms that the entry sets.
	Origin    Origin    `json:"origin,omitempty"`
	Obligor   string    `json:"obligor,omitempty"`
	Requester string    `json:"requester,omitempty"`
	Deadline  time.Time `json:"deadline,omitzero"`
	Urgent    bool      `json:"urgent,omitempty"`
	// Vague says that whoever promised named no time, and Reminder that it is a promise to remind.
	Vague    bool `json:"vague,omitempty"`
	Reminder bool `json:"reminder,omitempty"`
	// Exact says that a clock time was named: "at 7:00", and not "tomorrow morning".
	Exact bool `json:"exact,omitempty"`
	// NotBefore is when a delayed wake-up may be sent.
	NotBefore time.Time `json:"notBefore,omitzero"`
	// Until is when the grace period or the turn's time-out runs out.
	Until time.Time `json:"until,omitzero"`
	// WakeFor is why the obligor is now to be woken.
	WakeFor WakeReason `json:"wants,omitempty"`
	Day     string     `json:"day,omitempty"` // the local date whose budget a wake-up spends
	// Wakes is how many of its wake-ups were used before it opened, by the work whose wake-up promised it.
	Wakes int `json:"wakes,omitempty"`

	// Again links work that was asked for again with the commitment that it repeats, both ways.
	Again string `json:"again,omitempty"`

	Case  string `json:"case,omitempty"`
	Plan  *Plan  `json:"plan,omitempty"`
	Stage int    `json:"stage,omitempty"` // from 1
	Gate  string `json:"gate,omitempty"`
	Steps *Steps `json:"steps,omitempty"`
	// Rules is what each rule of a gate asks of a done. Read it with [Entry.GateRules], which also knows Steps.
	Rules []Steps `json:"rules,omitempty"`

	// Progress is how far the agent's own plan for the work has got.
	Progress *observed.Progress `json:"progress,omitempty"`

	// Ballot is the commitment by which an agent owes its vote, and For the one that a ballot is about.
	Ballot string `json:"ballot,omitempty"`
	For    string `json:"for,omitempty"`
	Choice int    `json:"choice,omitempty"` // among a broadcast's options, from 1

	// Spent is what a model used or, in an alert, what has gone of Budget.
	Spent  *Spent  `json:"spent,omitempty"`
	Budget *Budget `json:"budget,omitempty"`

	// Job is the job that the entry is about, and JobTurns the latest turns that ran for it or reported on it.
	Job      *Job     `json:"job,omitempty"`
	JobTurns []string `json:"jobTurns,omitempty"`

	Post       *Post     `json:"post,omitempty"`
	Evidence   *Evidence `json:"evidence,omitempty"`
	Alert      AlertKind `json:"alert,omitempty"`
	Summary    []Note    `json:"summary,omitempty"`
	MessageSeq int64     `json:"window,omitempty"` // where message numbers resume after a restore
	Erases     int64     `json:"erases,omitempty"` // the entry whose text is erased, where that has no commitment
	Pruning    *Pruning  `json:"pruning,omitempty"`

	// What the recorder saw. The daemon's own entries use Cause, Wake and Outcome too.
	Seen
	Boot       string `json:"boot,omitempty"`
	ObservedAt int64  `json:"observedAt,omitempty"` // Unix milliseconds on the gateway's clock
	AfterGap   bool   `json:"afterGap,omitempty"`   // events of this turn may be missing before this one
}

// Seen is the part of an entry that a gateway's event also has.
type Seen = observed.Seen

// Post is the channel message that an entry is. Its content is the entry's text.
type Post struct {
	Type       MessageType `json:"type"`
	MessageSeq int64       `json:"window"`
	Channels   []string    `json:"channels"`
	InReplyTo  int64       `json:"inReplyTo,omitempty"`
}

// Plan is the stages of a case, as they stood when it was opened.
type Plan struct {
	Name   string  `json:"name"`
	Stages []Stage `json:"stages"`
}

// Stage is one step of a plan.
type Stage struct {
	Name    string `json:"name"`
	Holder  string `json:"holder"`
	AllowMs int64  `json:"allowMs"`
}

// Evidence is what was seen of the work behind a done. It does not say that the work is right.
type Evidence struct {
	Verdict Verdict `json:"verdict"`
	Ran     int     `json:"ran"`
	Failed  int     `json:"failed"`
	// Claim is the effect of the claim that decided the verdict, if one did. Challenged says that the agent is asked about it.
	Claim      string `json:"claim,omitempty"`
	Challenged bool   `json:"challenged,omitempty"`
	// Unconfirmed says that nothing shows the answer which closed the work to be its result: no tag, tool, job or reading.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Handled says that the failure of the deciding call needs no person: they were told, or the work went on past it.
	Handled bool `json:"handled,omitempty"`
	// Faults is the kinds of fault that the reader found, and WrongCall the tool whose call had a wrong value.
	Faults    []observed.FaultKind `json:"faults,omitempty"`
	WrongCall string               `json:"wrongCall,omitempty"`
	// Read says that only the reader, which saw the deciding call, can tell that it backs the claim.
	Read bool `json:"read,omitempty"`
	// Looked says that the verdict is based on a read-only call, such as a search, and not on one that changes something.
	Looked bool `json:"looked,omitempty"`
	// Last is the seq of the completion of the call that decided it, and Tool that call's name.
	Last int64  `json:"last,omitempty"`
	Tool string `json:"tool,omitempty"`
	// Unseen is why the verdict is unknown.
	Unseen string `json:"unseen,omitempty"`
	// Checked says that the done passed its gate's check, and Approvals how many reviewers approved it.
	Checked   bool `json:"checked,omitempty"`
	Approvals int  `json:"approvals,omitempty"`
}

// Counts always goes with a verdict: "7 ran, 2 failed".
func (ev *Evidence) Counts() string {
	return fmt.Sprintf("%d ran, %d failed%s", ev.Ran, ev.Failed, ev.Passed())
}

// Passed is the end of [Evidence.Counts]: the steps of a gate that the done passed, if any.
func (ev *Evidence) Passed() (steps string) {
	if ev.Checked {
		steps += "; passed its check"
	}
	if ev.Approvals > 0 {
		steps += fmt.Sprintf("; %d approved in review", ev.Approvals)
	}
	return steps
}

// Note is one line of the daily digest.
type Note struct {
	Topic string `json:"topic"`
	Agent string `json:"agent,omitempty"`
	Count int    `json:"count"`
	Last  string `json:"last,omitempty"` // the latest commitment of that kind
}
