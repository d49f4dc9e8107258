package work

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// A conversation's name is stored once, for all its work. So an erasure destroys it only when nothing else needs it:
// every commitment of that conversation has ended and is erased, and none of its turns is running.

// erasableName is a name that nothing needs, and what goes with it.
type erasableName struct {
	standIn, name string
	rows          map[view.Row]bool // the rows that may contain it
	within        map[string]bool   // the stand-ins of its sessions and runs
	through       int64             // the last entry that was searched for it
}

// standInsOf returns the stand-ins (placeholders for erasable names) of a stored entry's conversation and job.
func standInsOf(e *entry.Entry) (standIns []string) {
	if entry.IsStandIn(e.Conversation) {
		standIns = append(standIns, e.Conversation)
	}
	if e.Job != nil && entry.IsStandIn(e.Job.Ref) {
		standIns = append(standIns, e.Job.Ref)
	}
	return standIns
}

// erasedEntries returns, as they are stored, the entries that one commitment.erased is about.
func erasedEntries(s writer.Snapshot, erasure int64) (entries []*entry.Entry) {
	for e := range s.Chain(erasure) {
		if s.IsPruned(e.Erases) {
			return nil
		}
		if e.Erases != 0 {
			return []*entry.Entry{s.Stored(e.Erases)}
		}
		entries = append(entries, s.Stored(e.Seq))
	}
	return entries
}

// NameKept reports whether the store still holds the name of a conversation of entry seq, or of those before it
// about the same commitment.
func NameKept(s writer.Snapshot, seq int64) bool {
	for e := range s.Chain(seq) {
		if !entry.NamesNobody(e.Conversation) && e.Conversation != ledger.ErasedText {
			return true
		}
		if e.Commitment == "" {
			break
		}
	}
	return false
}

// eraseNames destroys the names that the erasures leave without a use. The log is searched outside the writer.
func eraseNames(ctx context.Context, w *writer.Writer, erasures []int64) error {
	var names []*erasableName
	err := w.Bulk(ctx, func(ctx context.Context) (err error) {
		names, err = writer.Read(ctx, w, func(s writer.Snapshot) ([]*erasableName, error) { return erasableNames(s, erasures), nil })
		return err
	})
	for _, n := range names {
		if err == nil {
			err = n.erase(ctx, w)
		}
	}
	return err
}

func erasableNames(s writer.Snapshot, erasures []int64) (names []*erasableName) {
	var standIns []string
	for _, erasure := range erasures {
		for _, e := range erasedEntries(s, erasure) {
			standIns = append(standIns, standInsOf(e)...)
		}
	}
	slices.Sort(standIns)
	for _, standIn := range slices.Compact(standIns) {
		name := s.Name(standIn)
		if name == nil {
			continue
		}
		n := &erasableName{standIn: standIn, name: name.Words, rows: map[view.Row]bool{}, within: map[string]bool{}}
		if n.search(s) {
			names = append(names, n)
		}
	}
	return names
}

// search reads the entries that it has not read yet, and reports whether the name can be erased. It cannot if something
// needs it, or if an entry from before format 3 spells it out, and so always will.
func (n *erasableName) search(s writer.Snapshot) bool {
	spellsOut := entry.SpellsOut(n.name)
	for row := range s.Tx.Rows(store.Entries, ledger.After(n.through)) {
		if spellsOut(row.Value) {
			return false
		}
		var e entry.Entry
		if !bytes.Contains(row.Value, []byte(n.standIn)) || json.Unmarshal(row.Value, &e) != nil {
			continue
		}
		for _, held := range view.RowsNamedBy(&e) {
			if !n.rows[held] && n.neededBy(s, held) {
				return false
			}
			n.rows[held] = true
		}
		for _, id := range []string{e.Session, e.Run} {
			if e.Conversation == n.standIn && entry.IsStandIn(id) {
				n.within[id] = true
			}
		}
	}
	n.through = s.Tree().Size
	return true
}

func (n *erasableName) neededBy(s writer.Snapshot, row view.Row) bool {
	switch row.Table {
	case store.Commitments:
		c := s.Commitment(row.ID)
		return c != nil && (c.Live() || c.Gate.ID != "" || c.Wake.Wanted != "" || c.Terms.Task != "" && !s.Erased(c))
	case store.Turns: // its chat is stored until its reply has been read, which may yet open a promise
		t := s.Turn(row.ID)
		return t != nil && (t.Outcome == "" || s.Commitment(t.ID) == nil && audience.OfTurn(s.State, t.ID).Channel != "")
	case store.Jobs:
		j := s.Job(row.ID)
		return j != nil && j.Ref == n.name && j.State != observed.JobEnded && j.State != observed.JobRemoved
	default:
		k := s.Case(row.ID)
		return k != nil && k.State == view.CaseStalled
	}
}

// erase deletes the name itself last, so that an erasure which is cut short finds it again.
func (n *erasableName) erase(ctx context.Context, w *writer.Writer) error {
	unneeded, err := writer.Do(ctx, w, func(tx *writer.Tx) (bool, error) {
		if !n.search(tx.Snapshot) {
			return false, nil
		}
		tx.RetireStandIn(n.standIn)
		return true, nil
	})
	if err != nil || !unneeded {
		return err
	}
	err = eachInBatches(ctx, w, slices.Collect(maps.Keys(n.rows)), func(tx *writer.Tx, row view.Row) { tx.EraseNameIn(row, n.name) })
	if err != nil {
		return err
	}
	return eachInBatches(ctx, w, append(slices.Collect(maps.Keys(n.within)), n.standIn), (*writer.Tx).EraseName)
}

// eachInBatches changes each item, in as many transactions as that takes.
func eachInBatches[T any](ctx context.Context, w *writer.Writer, items []T, change func(*writer.Tx, T)) (err error) {
	for len(items) > 0 && err == nil {
		items, err = writer.Do(ctx, w, func(tx *writer.Tx) ([]T, error) {
			for i, item := range items {
				if change(tx, item); tx.Full() {
					return items[i+1:], nil
				}
			}
			return nil, nil
		})
	}
	return err
}
