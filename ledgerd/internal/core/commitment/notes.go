package commitment

import (
	"cmp"
	"slices"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// Notes is what has been said about the work, beside its task.
type Notes struct {
	// Latest is the last checkpoint, or the reason for a block or a denial. By is who wrote it, and empty if a holder did.
	Latest entry.Ref `json:"latest,omitempty"`
	By     string    `json:"by,omitempty"`
	// All is the latest texts of any kind, for searching.
	All []entry.Ref `json:"all,omitempty"`
	// Request and Reply are excerpts of the conversation. They go to no receiver of alerts.
	Request entry.Ref `json:"request,omitempty"`
	Reply   entry.Ref `json:"reply,omitempty"`
	// Part is the words of the request that a turn left out. It is an excerpt too.
	Part entry.Ref `json:"part,omitempty"`
	Plan Plan      `json:"plan,omitzero"`
}

// MaxNotes is how many of a commitment's texts are searched, in addition to its task and its excerpts.
const MaxNotes = 32

// The authors of a note who are neither its agent nor a person.
const (
	ByCheck    = "check"
	ByReviewer = "reviewer"
)

// Excerpt is the beginning of the request behind a commitment, or of the reply that ended it.
type Excerpt struct{ Of, Words string }

func (x Excerpt) decide(s *step) error {
	if x.Words != "" {
		s.record(s.ownEntry(entry.Excerpt, x.Of), x.Words)
	}
	return nil
}

// Name is what a person knows the commitment by. A turn's own task says only which tool it called, and a request's what
// it lacks.
func (c *Commitment) Name() entry.Ref {
	if c.Kind().IsTurn() || c.Kind().Request {
		return cmp.Or(c.Notes.Part, c.Notes.Request, c.Terms.Task)
	}
	return c.Terms.Task
}

// Texts returns all the texts that are searched.
func (c *Commitment) Texts() []entry.Ref {
	return append([]entry.Ref{c.Terms.Task, c.Notes.Request, c.Notes.Reply, c.Notes.Part}, c.Notes.All...)
}

func (c *Commitment) applyNotes(before *Commitment, e *entry.Entry) {
	switch {
	case e.Kind == entry.Planned:
		c.Notes.Plan.Progress = *e.Progress
	case e.Kind == entry.WakeStarted:
		c.Notes.Plan.DoneAtWake = c.Notes.Plan.Done
	case e.Text == "" || e.Text == c.Terms.Task:
	case e.Kind == entry.Excerpt && e.Cause == entry.CauseRequest:
		c.Notes.Request = e.Text
	case e.Kind == entry.Excerpt && e.Cause == entry.CausePart:
		c.Notes.Part = e.Text
	case e.Kind == entry.Excerpt:
		c.Notes.Reply = e.Text
	default:
		c.Notes.All = append(slices.Clone(c.Notes.All[max(0, len(c.Notes.All)-MaxNotes+1):]), e.Text)
	}
	if c.Notes.Latest != before.Notes.Latest {
		c.Notes.By = ""
		if !party.IsAgent(e.Actor) {
			c.Notes.By = cmp.Or(map[string]string{entry.CauseCheck: ByCheck, entry.CauseRejected: ByReviewer}[e.Cause], e.Actor)
		}
	}
}
