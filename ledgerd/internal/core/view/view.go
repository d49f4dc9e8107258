// Package view maintains the tables that answer questions about the ledger.
//
// [State.Apply] is the only writer, and reads nothing but the entry and the views, so replaying the log into an empty store
// gives the same rows, byte for byte. Views contain references to texts, never the texts. They are never migrated: when their
// [Version] changes, [Upgrade] rebuilds them.
package view

import (
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// State is the ledger and its views within one transaction.
type State struct {
	ledger.Log
	bulk Bulk
}

// Of returns the state that tx sees.
func Of(tx *store.Tx) State {
	return State{Log: ledger.Log{Tx: tx}}
}

// Commitment returns the commitment with this full id, or nil.
func (s State) Commitment(id string) *commitment.Commitment {
	return getNamed(s, store.Commitments, id, func(c *commitment.Commitment) string { return c.ID })
}

// Turn returns a turn, or nil.
func (s State) Turn(id string) *commitment.Turn {
	return getNamed(s, store.Turns, id, func(t *commitment.Turn) string { return t.ID })
}

func get[T any](s State, t store.Table, id string) *T {
	if id == "" {
		return nil
	}
	if row, found := store.Get[T](s.Tx, t, store.Key(id)); found {
		return new(row) // allocated only here
	}
	return nil
}

// getNamed is [get] for a row that contains its own id. A row with a different id is damaged, even if it decodes.
func getNamed[T any](s State, t store.Table, id string, idOf func(*T) string) *T {
	row := get[T](s, t, id)
	if row != nil && idOf(row) != id {
		s.Tx.Missing(t, id)
	}
	return row
}

// update changes a row, starting from what [store.GetOrZero] gives. If the row was damaged, a rebuild brings back what it had.
func update[T any](s State, t store.Table, key string, change func(*T)) {
	row := store.GetOrZero[T](s.Tx, t, key)
	change(&row)
	s.Tx.Put(t, key, &row)
}

// Subject is what an entry is about, as it was before that entry. At most one field is set.
type Subject struct {
	Commitment *commitment.Commitment
	Job        *job.Job
	Turn       *commitment.Turn
}

// Subject looks up what e is about.
func (s State) Subject(e *entry.Entry) Subject {
	switch {
	case e.Commitment != "":
		return Subject{Commitment: orNew(s.Commitment(e.Commitment))}
	case e.Job != nil:
		return Subject{Job: orNew(s.Job(e.Job.ID))}
	case e.Turn != "" && e.Boot != "": // the recorder's
		return Subject{Turn: orNew(s.Turn(e.Turn))}
	}
	return Subject{}
}

func orNew[T any](row *T) *T {
	if row == nil {
		return new(T)
	}
	return row
}

// Last is the subject's latest entry.
func (s Subject) Last() int64 {
	switch {
	case s.Commitment != nil:
		return s.Commitment.Last
	case s.Job != nil:
		return s.Job.Last
	case s.Turn != nil:
		return s.Turn.Last
	}
	return 0
}

// Apply brings the views, and the subject itself, up to date with e.
func (s State) Apply(e *entry.Entry, about Subject) {
	switch {
	case about.Commitment != nil:
		s.applyToCommitment(e, about.Commitment)
	case about.Job != nil:
		s.applyToJob(e, about.Job)
	case about.Turn != nil:
		s.applyToTurn(e, about.Turn)
	}
	s.applyToChannels(e)
	s.applyToGate(e)
	s.applyToCase(e)
	s.applyToGateway(e)
	s.applyToAlerts(e)
	s.applyToPause(e)
	s.applyToSpending(e)
	s.applyToPruned(e)
}

func (s State) applyToCommitment(e *entry.Entry, c *commitment.Commitment) {
	before := *c
	*c = c.Apply(e)
	s.Tx.PutValue(store.Commitments, store.Key(c.ID), *c)
	s.relist(c.ID, listings(&before), listings(c))
	s.applyToEvidence(e)
	s.applyToLink(e)
	s.applyToWake(e, &before)
	s.tally(e, &before, c)
	if before.Live() && !c.Live() {
		s.noteClosing(c)
	}
	if c.End.Dismissed && !before.End.Dismissed {
		s.dropNote(&before)
	}
}

func (s State) applyToTurn(e *entry.Entry, t *commitment.Turn) {
	before := turnListings(t)
	t.Apply(e)
	s.Tx.PutValue(store.Turns, store.Key(t.ID), *t)
	s.relist(t.ID, before, turnListings(t))
	s.noteTurn(e, t)
}

func stamp(t time.Time) string {
	return store.Number(t.UnixMilli())
}
