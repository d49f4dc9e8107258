// Package report answers questions about the ledger, for people and their programs. Its types are the
// JSON of the API and of the CLI's --json. No report reads more than it shows, unless a filter makes it.
package report

import (
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/news"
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

	// Status is gated, overdue, escalated, waiting, job, blocked, denied or unacknowledged, if it is any of those.
	Status       string    `json:"status,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
	Channel      string    `json:"channel,omitempty"`
	Case         string    `json:"case,omitempty"`
	Former       []string  `json:"former,omitempty"`
	Checkpoint   string    `json:"checkpoint,omitempty"`
	Question     string    `json:"question,omitempty"` // for the person on whom it waits
	Gate         *Gate     `json:"gate,omitempty"`
	Jobs         []Job     `json:"jobs,omitempty"`
	Wakes        int       `json:"wakes"`
	OpenedAt     time.Time `json:"openedAt"`

	ClosedAt time.Time `json:"closedAt,omitzero"`
	Outcome  string    `json:"outcome,omitempty"`
	// Late says that its last holder was late, and MissedBy names earlier holders that were.
	Late          bool     `json:"late"`
	MissedBy      []string `json:"missedBy,omitempty"`
	KeptAfterWake bool     `json:"keptAfterWake,omitempty"`
	ResolvedLate  bool     `json:"resolvedLate,omitempty"`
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
}

// Of reports on c.
func Of(s writer.Snapshot, c *commitment.Commitment) Commitment {
	r := Commitment{
		ID: c.ID, Obligor: c.Obligor, Requester: c.Requester, Task: s.Words(c.Task), Origin: c.Origin, State: c.State,
		Deadline: c.Deadline, FirstDeadline: c.FirstDeadline, Evidence: c.Evidence,
		Status: c.Status(), Conversation: c.Conversation, Channel: c.Channel, Case: c.Case, Former: c.Former,
		Checkpoint: s.Words(c.Checkpoint), Question: s.Words(c.Question), Wakes: c.Wake.Count, OpenedAt: c.OpenedAt,
		ClosedAt: c.ClosedAt, Outcome: s.Words(c.Outcome), ResolvedLate: c.ResolvedLate,
		Late: !c.Live() && c.Score.Late, MissedBy: c.Score.MissedBy, KeptAfterWake: c.KeptAfterWake(),
	}
	if c.Evidence != nil {
		r.Verdict = c.Evidence.Verdict
	}
	for _, link := range c.Jobs {
		r.Jobs = append(r.Jobs, Job{Job: link.Job, Name: s.Words(link.Name), Says: news.Job(s, link)})
	}
	if g := s.Gate(c.Gate); g != nil {
		claim := s.Entry(g.Claim)
		r.Gate = &Gate{ID: g.ID, Reason: g.Reason, Outcome: s.Words(claim.Text), Evidence: claim.Evidence}
	}
	if t := s.Turn(c.ClosingTurn); t != nil && t.Delivery != "" {
		r.Delivered = new(t.Delivery == entry.OutcomeOK)
	}
	return r
}

// Filter chooses commitments. With no state, verdict or All, it chooses live ones.
type Filter struct {
	All          bool
	Agent        string
	State        string // a state, or a live commitment's status
	Verdict      string
	Since, Until time.Time // of opening
	Before       int64     // a page's Next
	Limit        int
}

// Page is commitments, newest first.
type Page struct {
	Commitments []Commitment `json:"commitments"`
	// Next is the Before of the page that follows, or 0.
	Next int64 `json:"next,omitempty"`
}

// Sizes of a page.
const (
	DefaultLimit = 50
	MaxLimit     = 1000
)

var (
	liveStates   = []string{"open", "acknowledged", "blocked", "denied", "unacknowledged", "job"}
	urgentStates = []string{"overdue", "gated", "escalated", "waiting"}
	closedStates = []string{"fulfilled", "declined", "failed", "cancelled", "expired"}
	verdicts     = []string{"backed", "doubtful", "unbacked", "unknown"}
)

// List returns one page of the commitments that f chooses.
func List(s writer.Snapshot, f Filter) (Page, error) {
	f.Agent, f.State, f.Verdict = party.Fold(f.Agent), party.Fold(f.State), party.Fold(f.Verdict)
	list, err := f.narrowest()
	if err != nil {
		return Page{}, err
	}
	page := Page{Commitments: []Commitment{}}
	var last int64
	for c := range s.Newest(list, f.Before) {
		if c.OpenedAt.Before(f.Since) {
			break
		}
		if !f.chooses(c) {
			continue
		}
		if len(page.Commitments) == pageSize(f.Limit) {
			page.Next = last
			break
		}
		page.Commitments, last = append(page.Commitments, Of(s, c)), c.First
	}
	return page, nil
}

func pageSize(limit int) int {
	if limit <= 0 {
		return DefaultLimit
	}
	return min(limit, MaxLimit)
}

// narrowest is the shortest list that holds all that f chooses.
func (f Filter) narrowest() (view.List, error) {
	states := slices.Concat(liveStates, urgentStates, closedStates)
	switch {
	case f.State != "" && !slices.Contains(states, f.State):
		return "", refusal.New(refusal.InvalidArgument, "%s is not a state; use %s", display.Quote(f.State, 40), strings.Join(states, ", "))
	case f.Verdict != "" && !slices.Contains(verdicts, f.Verdict):
		return "", refusal.New(refusal.InvalidArgument, "%s is not a verdict; use %s", display.Quote(f.Verdict, 40), strings.Join(verdicts, ", "))
	case f.Verdict != "":
		return view.Judged(entry.Verdict(f.Verdict)), nil
	case slices.Contains(closedStates, f.State):
		return view.ClosedAs(commitment.State(strings.ToUpper(f.State))), nil
	case slices.Contains(urgentStates, f.State):
		return view.Stuck(f.State), nil
	case !f.All || f.State != "":
		return view.Live, nil
	case f.Agent != "":
		return view.HeldBy(f.Agent), nil
	}
	return view.All, nil
}

func (f Filter) chooses(c *commitment.Commitment) bool {
	return (f.Agent == "" || c.Obligor == f.Agent) &&
		(f.State == "" || strings.EqualFold(string(c.State), f.State) || c.Status() == f.State) &&
		(f.Until.IsZero() || !c.OpenedAt.After(f.Until))
}
