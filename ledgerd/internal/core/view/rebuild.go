package view

import (
	"context"
	"errors"
	"fmt"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/store"
)

// Version numbers what [State.Apply] writes. Raise it with any change to a view's rows, and each store is
// rebuilt when it is next served. The stores of release 0.1.0 bear no version.
const Version = 7

// ErrRebuilding is the answer to every question and command while the views are incomplete.
var ErrRebuilding = errors.New("the views are being rebuilt from the log")

// RebuildingError is [ErrRebuilding] with how far the rebuild is, from 0 to 1.
type RebuildingError struct{ Part float64 }

func (e RebuildingError) Error() string {
	return fmt.Sprintf("%v, and are %.0f%% done", ErrRebuilding, 100*e.Part)
}

func (RebuildingError) Unwrap() error { return ErrRebuilding }

const statusKey = "views"

// status says which views a store holds. It is committed with each step of a rebuild, so whichever
// process comes next goes on from there.
type status struct {
	Version int `json:"version"`
	// Clearing is the tables that still hold old rows, and ClearedTo the last key deleted from the first.
	Clearing  []store.Table `json:"clearing,omitempty"`
	ClearedTo string        `json:"clearedTo,omitempty"`
	// Replayed is the last entry applied, while Rebuilding.
	Replayed   int64 `json:"replayed,omitempty"`
	Rebuilding bool  `json:"rebuilding,omitempty"`
}

// part is how far a rebuild has got through a log of this size.
func (st status) part(size int64) float64 {
	return float64(st.Replayed) / float64(max(size, 1))
}

func (s State) status() status {
	st, _ := store.Get[status](s.Tx, store.Meta, statusKey)
	return st
}

// Current reports whether the views are whole and of this release's [Version].
func (s State) Current() bool {
	st := s.status()
	return st.Version == Version && !st.Rebuilding
}

// Usable returns why the views cannot be read or added to now, if they cannot.
func (s State) Usable() error {
	switch st := s.status(); {
	case st.Version > Version:
		return errNewer(st)
	case st.Rebuilding:
		return RebuildingError{Part: st.part(s.Tree().Size)}
	}
	return nil
}

func errNewer(st status) error {
	return fmt.Errorf("the store's views are version %d, which a newer release of Kept wrote; upgrade this one", st.Version)
}

// Rebuild discards the views and makes them anew. progress is told how far it is, from 0 to 1.
func Rebuild(ctx context.Context, b store.Backend, progress func(float64)) error {
	if err := store.Inspect(ctx, b); err != nil {
		return err
	}
	err := store.Update(ctx, b, func(tx *store.Tx) error {
		if st := Of(tx).status(); st.Version > Version {
			return errNewer(st)
		}
		tx.Put(store.Meta, statusKey, discarded())
		return nil
	})
	if err != nil {
		return err
	}
	return Upgrade(ctx, b, progress)
}

func discarded() status {
	return status{Version: Version, Clearing: store.ViewTables(), Rebuilding: true}
}

// Upgrade rebuilds views of an older version, finishes a rebuild that was begun, and otherwise does
// nothing. It may be killed at any point, and several processes may run it at once.
func Upgrade(ctx context.Context, b store.Backend, progress func(float64)) error {
	for {
		var st status
		var size int64
		err := store.Update(ctx, b, func(tx *store.Tx) (err error) {
			size = Of(tx).Tree().Size
			st, err = Of(tx).rebuildSome(size)
			return errors.Join(err, ctx.Err())
		})
		if err != nil {
			return fmt.Errorf("rebuilding the views: %w", err)
		}
		if !st.Rebuilding {
			return nil
		}
		progress(st.part(size))
	}
}

// rebuildSome does as much of the rebuild as fits in one transaction.
func (s State) rebuildSome(size int64) (status, error) {
	st := s.status()
	switch {
	case st.Version > Version:
		return st, errNewer(st)
	case st.Version < Version:
		st = discarded()
	case !st.Rebuilding:
		return st, nil
	}
	// Clearing gets transactions of its own, so that the replay never scans past pending deletions.
	if len(st.Clearing) > 0 {
		s.clearSome(&st)
	} else {
		st.Replayed = s.Replay(s.Log, st.Replayed)
		switch {
		case st.Replayed >= size:
			st = status{Version: Version}
			s.ForgetFaults()
		case !s.Full():
			return st, fmt.Errorf("entry %d is missing; run ledgerd verify", st.Replayed+1)
		}
	}
	s.Tx.Put(store.Meta, statusKey, st)
	return st, nil
}

func (s State) clearSome(st *status) {
	for len(st.Clearing) > 0 {
		table := st.Clearing[0]
		for row := range s.Tx.Rows(table, store.Under("").After(st.ClearedTo)) {
			s.Tx.Delete(table, row.Key)
			st.ClearedTo = row.Key
			if s.Full() {
				return
			}
		}
		st.Clearing, st.ClearedTo = st.Clearing[1:], ""
	}
}

// Replay applies the entries of a log that follow entry seq, until the transaction is full or the log ends
// or has a hole that no prune made. It returns the last entry that it applied.
func (s State) Replay(log ledger.Log, seq int64) int64 {
	pruned := &ledger.PrunedLeaves{Log: log}
	for e := range log.Entries(ledger.After(seq)) {
		if e.Seq != seq+1 && e.Seq != pruned.NextKept(seq) {
			break
		}
		if e.Pruning != nil {
			s.replayPruned(e.Pruning)
		}
		s.Apply(e, s.Subject(e))
		seq = e.Seq
		if s.Full() {
			break
		}
	}
	return seq
}
