package view

import (
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Tally is how the commitments that one holder closed on one day (UTC) ended.
type Tally struct {
	Day   string `json:"day"`
	Agent string `json:"agent"`

	Kept    int `json:"kept"` // fulfilled by the first deadline
	Late    int `json:"late"` // fulfilled after it
	Expired int `json:"expired"`
	Other   int `json:"other"` // declined, failed or cancelled

	Backed   int `json:"backed"`
	Doubtful int `json:"doubtful"`
}

// Tallies returns the tallies from since's day on, oldest first.
func (s State) Tallies(since time.Time) []Tally {
	days := store.Under("")
	days.From = since.UTC().Format(time.DateOnly)
	var tallies []Tally
	for _, t := range store.Scan[Tally](s.Tx, store.Tallies, days) {
		tallies = append(tallies, t)
	}
	return tallies
}

func (s State) tally(c *commitment.Commitment) {
	day := c.ClosedAt.UTC().Format(time.DateOnly)
	key := store.Key(day, c.Obligor)
	t, _ := store.Get[Tally](s.Tx, store.Tallies, key)
	t.Day, t.Agent = day, c.Obligor
	switch {
	case c.State == commitment.Expired:
		t.Expired++
	case c.State != commitment.Fulfilled:
		t.Other++
	case c.Late():
		t.Late++
	default:
		t.Kept++
	}
	switch {
	case c.Evidence == nil:
	case c.Evidence.Verdict == entry.Backed:
		t.Backed++
	case c.Evidence.Verdict == entry.Doubtful:
		t.Doubtful++
	}
	s.Tx.Hold(store.Tallies, key, t)
}
