// Package report answers questions about the ledger, for people and their programs. Its types are the
// JSON of the API and of the CLI's --json. No report reads more than it shows, unless a filter makes it.
package report

import (
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

// Commitment is a commitment with its texts.
type Commitment struct {
	ID            string           `json:"id"`
	Obligor       string           `json:"obligor"`
	Requester     string           `json:"requester"`
	Task          string           `json:"task"`
	Origin        entry.Origin     `json:"origin"`
	State         commitment.State `json:"state"`
	Deadline      time.Time        `json:"deadline"`
	FirstDeadline time.Time        `json:"firstDeadline"`
	Verdict       entry.Verdict    `json:"verdict,omitempty"`
	Evidence      *entry.Evidence  `json:"evidence,omitempty"`

	// Status is checking, gated, overdue, escalated, waiting, job, blocked, denied or unacknowledged, if it is any of those.
	Status       string    `json:"status,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
	Folder       string    `json:"folder,omitempty"` // in which a coding agent works
	Channel      string    `json:"channel,omitempty"`
	Case         string    `json:"case,omitempty"`
	Former       []string  `json:"former,omitempty"`
	Checkpoint   string    `json:"checkpoint,omitempty"`
	NoteBy       string    `json:"noteBy,omitempty"` // who wrote Checkpoint, if no holder did
	Request      string    `json:"request,omitempty"`
	Reply        string    `json:"reply,omitempty"`
	Question     string    `json:"question,omitempty"` // for the person on whom it waits
	Gate         *Gate     `json:"gate,omitempty"`
	Jobs         []Job     `json:"jobs,omitempty"`
	Wakes        int       `json:"wakes"`
	OpenedAt     time.Time `json:"openedAt"`

	// Progress says how far the agent's plan has got, as in "1 of 3 steps done". It is empty unless steps are left.
	Progress string `json:"progress,omitempty"`
	// ClockStopped says what the deadline waits for, as in "until the pause ends". It is empty while the clock runs.
	ClockStopped string `json:"clockStopped,omitempty"`

	ClosedAt time.Time `json:"closedAt,omitzero"`
	Outcome  string    `json:"outcome,omitempty"`
	// Late says that its last holder was late, and MissedBy names earlier holders that were.
	Late          bool     `json:"late"`
	MissedBy      []string `json:"missedBy,omitempty"`
	KeptAfterWake bool     `json:"keptAfterWake,omitempty"`
	ResolvedLate  bool     `json:"resolvedLate,omitempty"`
	// Unconfirmed says that an answer closed it, and nothing shows that this was the result. It does not count as kept.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// FalseClaim says that it is a claim which its agent confessed, put right or left unsettled.
	FalseClaim bool `json:"falseClaim,omitempty"`
	// NeedsReview says that it expired or is doubtful, and that nobody has dismissed it or asked for it again.
	NeedsReview bool   `json:"needsReview,omitempty"`
	Dismissed   bool   `json:"dismissed,omitempty"`
	Repeats     string `json:"repeats,omitempty"`
	For         string `json:"for,omitempty"` // the commitment or the broadcast that a ballot is about
	RepeatedBy  string `json:"repeatedBy,omitempty"`
	// First is the entry that opened it, which is its place in a list.
	First int64 `json:"-"`
	// Offered is the acts that the dashboard shows as buttons.
	Offered []wording.Verb `json:"-"`
	// Delivered says whether the closing turn's reply reached its channel, where the gateway reports that.
	Delivered *bool `json:"delivered,omitempty"`
}

// Job is one that stands, or stood, behind a commitment.
type Job struct {
	entry.Job
	Name string `json:"name,omitempty"`
	Says string `json:"says"`
}

// Gate is the done that waits for a decision.
type Gate struct {
	ID       string          `json:"id"`
	Reason   string          `json:"reason"`
	Outcome  string          `json:"outcome,omitempty"`
	Evidence *entry.Evidence `json:"evidence"`
	// Step is check, review or person, and Says what the first two have made of the done.
	Step commitment.Step `json:"step"`
	Says string          `json:"says,omitempty"`
}

// Of reports on c.
func Of(s writer.Snapshot, c *commitment.Commitment) Commitment {
	r := Commitment{
		ID: c.ID, Obligor: c.Holder.Agent, Requester: c.Terms.Requester, Task: s.Words(c.Name()), Origin: c.Terms.Origin, State: c.State(),
		Deadline: c.Due.At, FirstDeadline: c.Due.First, Evidence: c.Evidence,
		Status: c.Status(), Conversation: s.ConversationOf(c), Channel: c.Route.Channel, Case: c.Terms.Case, Former: c.Route.Former,
		Checkpoint: s.Words(c.Notes.Latest), Question: s.Words(c.Wait.Question), Wakes: c.Wake.Count, OpenedAt: c.Terms.OpenedAt,
		ClosedAt: c.End.At, Outcome: s.Words(c.End.Outcome), ResolvedLate: c.End.ResolvedLate,
		Late: !c.Live() && c.Score.Late, MissedBy: c.Score.MissedBy, KeptAfterWake: c.KeptAfterWake(),
		NoteBy: c.Notes.By, Request: s.Words(c.Notes.Request), Reply: s.Words(c.Notes.Reply), First: c.First, Offered: wording.Offered(c),
		Unconfirmed: c.Unconfirmed(), FalseClaim: c.WasFalseClaim(),
		NeedsReview: c.NeedsReview(), Dismissed: c.End.Dismissed, Repeats: c.Terms.Repeats, RepeatedBy: c.End.RepeatedBy,
		ClockStopped: wording.ClockStopped(s, c), Progress: wording.Steps(c),
	}
	r.Folder = wire.FolderOf(r.Conversation)
	if c.Kind().Vote {
		r.For, r.Evidence = c.Poll.For, nil
	}
	if r.Evidence != nil {
		r.Verdict = r.Evidence.Verdict
	}
	for _, link := range c.Jobs {
		r.Jobs = append(r.Jobs, Job{Job: link.Job, Name: s.Words(link.Name), Says: wording.Job(s, link)})
	}
	if g := s.Gate(c.Gate.ID); g != nil {
		claim := s.Entry(g.Claim)
		r.Gate = &Gate{ID: g.ID, Reason: g.Reason, Outcome: s.Words(claim.Text), Evidence: claim.Evidence}
		r.Gate.Step, r.Gate.Says = c.Gate.Step, wording.GateProgress(s, c)
	}
	if delivery := s.Delivery(c.End.Turn); delivery != "" {
		r.Delivered = new(delivery == observed.OK)
	}
	return r
}
