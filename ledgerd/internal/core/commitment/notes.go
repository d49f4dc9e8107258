package commitment

import (
	"cmp"
	"slices"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// maxNotes is how many of a commitment's texts a search looks at, beside its task and its excerpts.
const maxNotes = 32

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

// Name is what a person knows the commitment by. A turn's own task says only which tool it called.
func (c *Commitment) Name() entry.Ref {
	if c.Kind().IsTurn() {
		return cmp.Or(c.Request, c.Task)
	}
	return c.Task
}

// Texts is all that a search looks at.
func (c *Commitment) Texts() []entry.Ref {
	return append([]entry.Ref{c.Task, c.Request, c.Reply}, c.Notes...)
}

func (c *Commitment) applyNotes(before *Commitment, e *entry.Entry) {
	switch {
	case e.Text == "" || e.Text == c.Task:
	case e.Kind == entry.Excerpt && e.Cause == entry.CauseRequest:
		c.Request = e.Text
	case e.Kind == entry.Excerpt:
		c.Reply = e.Text
	default:
		c.Notes = append(slices.Clone(c.Notes[max(0, len(c.Notes)-maxNotes+1):]), e.Text)
	}
	if c.Checkpoint != before.Checkpoint {
		c.NoteBy = ""
		if !party.IsAgent(e.Actor) {
			c.NoteBy = cmp.Or(map[string]string{entry.CauseCheck: ByCheck, entry.CauseRejected: ByReviewer}[e.Cause], e.Actor)
		}
	}
}
