// Package day says what was promised, kept and broken in a stretch of time, and what is waiting now. It is
// `ledgerd report`, `/kept today` and the daily digest.
package day

import (
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// How many commitments one section names, and how much of each task.
const (
	maxNamed = 10
	taskRoom = 100
)

// Report counts promises and asked-for work as the score does. Of turns and claims it has only those in doubt.
type Report struct {
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	Promised int       `json:"promised"`

	Kept      Section `json:"kept"`
	Broken    Section `json:"broken"`
	Unsettled Section `json:"unsettled"`
	SetAside  Section `json:"setAside"` // declined, cancelled, or finished by a person
	Waiting   Section `json:"waiting"`  // on a person
	Owed      Section `json:"owed"`
	// Of the kept.
	Late      int `json:"late"`
	AfterWake int `json:"afterWake"`

	// Spent is what all agents used. Only the operator is told.
	Spent entry.Usage `json:"spent,omitzero"`
}

// AddSpending fills in Spent.
func (r *Report) AddSpending(s writer.Snapshot) {
	for _, agent := range s.Spenders() {
		r.Spent = r.Spent.Plus(s.SpentSince(agent, r.Since))
	}
}

// Section is a count, and the first few of those counted.
type Section struct {
	Count int    `json:"count"`
	Items []Item `json:"items,omitempty"`
}

// Item is one commitment, with how it stands in words.
type Item struct {
	ID    string `json:"id"`
	Agent string `json:"agent"`
	Task  string `json:"task"`
	How   string `json:"how,omitempty"`
}

// Reader gives the text by which a commitment is named, and whether the reader of the report may know of it.
type Reader func(*commitment.Commitment) (name entry.Ref, shown bool)

// Of reports on what ended from since through until, and on what is open now.
func Of(s writer.Snapshot, since, until time.Time, reader Reader) Report {
	r := Report{Since: since.In(s.Config.Location), Until: until.In(s.Config.Location)}
	add := func(c *commitment.Commitment) {
		name, shown := reader(c)
		if !shown || c.Kind().Vote {
			return
		}
		if c.Kind().Promise && !c.Terms.OpenedAt.Before(since) && !c.Terms.OpenedAt.After(until) {
			r.Promised++
		}
		for section, how := range r.place(s, c) {
			section.Count++
			if len(section.Items) < maxNamed {
				section.Items = append(section.Items, Item{ID: c.ID, Agent: c.LastWorker(), Task: display.Cut(s.Words(name), taskRoom), How: how})
			}
		}
	}
	take := func(c *commitment.Commitment) { s.Isolate(c.ID, func() { add(c) }) }
	for c := range s.Commitments(view.Ended.Between(since, s.Now)) {
		take(c)
	}
	for c := range s.In(view.Stuck("gated")) {
		if !c.Live() && c.End.At.Before(since) {
			take(c)
		}
	}
	for c := range s.Newest(view.Live, 0) {
		take(c)
	}
	return r
}

// place returns the sections that c belongs in, with how it stands.
func (r *Report) place(s writer.Snapshot, c *commitment.Commitment) map[*Section]string {
	in := map[*Section]string{}
	switch {
	case c.Status() == "checking":
		in[&r.Owed] = "says done, and is being checked"
	case c.Gate.ID != "":
		in[&r.Waiting] = "says done, and needs approval"
	case c.Status() == "escalated":
		in[&r.Waiting] = "escalated"
	case c.Wait.On == commitment.OnPerson:
		in[&r.Waiting] = "has asked a question"
	case c.Live() && c.Kind().Promise:
		in[&r.Owed] = "due " + display.Relative(c.Due.At, s.Now)
	}
	if c.Live() || c.End.At.Before(r.Since) || c.End.At.After(r.Until) {
		return in
	}
	switch {
	case c.Doubted():
		in[&r.Unsettled] = "said done, but the call behind it failed"
	case c.State() == commitment.Expired && c.Kind().ChecksClaim:
		in[&r.Unsettled] = "claimed it, and no tool bore it out"
	case c.State() == commitment.Expired && !c.Counts():
		in[&r.Unsettled] = "went silent"
	}
	switch {
	case c.Kind().ChecksClaim || c.Kind().IsTurn() && !c.Counts():
	case !c.Counts() || c.State() == commitment.Declined || c.State() == commitment.Cancelled:
		in[&r.SetAside] = howEnded(c)
	case c.State() == commitment.Fulfilled:
		in[&r.Kept] = r.noteKept(c)
	default:
		in[&r.Broken] = howEnded(c)
	}
	return in
}

func (r *Report) noteKept(c *commitment.Commitment) (how string) {
	if c.KeptAfterWake() {
		r.AfterWake++
	}
	if c.Score.Late {
		r.Late++
		return "late"
	}
	return ""
}
