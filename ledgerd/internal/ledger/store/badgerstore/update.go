package badgerstore

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"

	"github.com/dgraph-io/badger/v4"

	"kept/ledgerd/internal/ledger/store"
)

// lastUpdateKey holds the number of the last update that Badger has. It is in no table, and sorts before them all.
const lastUpdateKey = "#last-update"

// Update implements [store.Backend]. It returns once the journal has the update. Badger takes it in meanwhile, and has each
// later read wait for that.
func (s *Store) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	s.writing.Lock()
	committing := false
	defer func() {
		if !committing {
			s.writing.Unlock()
		}
	}()
	if err := s.failed(); err != nil {
		return err
	}
	s.sweep()
	txn := s.db.NewTransaction(true)
	defer txn.Discard()
	writes, err := decide(latest{snapshot{s, txn}})
	if err != nil || len(writes) == 0 {
		return err
	}
	s.measure()
	if err := cmp.Or(s.Check(ctx), s.readLastUpdate(txn)); err != nil {
		return err
	}
	u := update{number: s.lastUpdate + 1, writes: writes}
	if err := s.stage(txn, u); err != nil {
		return err
	}
	if s.synced {
		if err := s.journal.add(u, s.syncLogs); err != nil { // the next start may or may not find it, so nothing may follow it
			return s.fail(fmt.Errorf("syncing the store: %w; restart the daemon", err))
		}
	}
	if s.copy != nil {
		s.copy.store(ctx, writes)
	}
	s.recent.follow(writes)
	s.lastUpdate, committing = u.number, true
	txn.CommitWith(func(err error) {
		defer s.writing.Unlock()
		if s.refused = err != nil; s.refused {
			_ = s.fail(fmt.Errorf("writing the store: %w; restart the daemon", err)) // which replays the journal
		}
	})
	return nil
}

func (s *Store) stage(txn *badger.Txn, u update) (err error) {
	for _, w := range u.writes {
		switch whole := key(w.Table, w.Key); {
		case w.Value == nil:
			err = txn.Delete(whole)
		case len(w.Value) >= maxValue:
			err = fmt.Errorf("a row of %s has %d bytes, and the store holds less than %d in one", w.Table, len(w.Value), maxValue)
		default:
			s.fill(whole)
			err = txn.Set(whole, w.Value)
		}
		if err != nil {
			return err
		}
	}
	return txn.Set([]byte(lastUpdateKey), binary.AppendUvarint(nil, u.number))
}

// replayJournal gives Badger what a power cut may have taken from its logs, and then begins a new journal.
//
// Any part of those logs may be missing, so all of the journal is stored again, in order. If Badger ends before the journal
// begins, or after it ends, one of the two is damaged and a replay would mix two states. Badger's then stands, and the
// checkpoint outside the store shows whether it has lost its end.
func (s *Store) replayJournal() error {
	updates, err := s.journal.read()
	if err != nil {
		return err
	}
	if len(updates) == 0 {
		return s.journal.discard()
	}
	if err := s.db.View(s.readLastUpdate); err != nil {
		return err
	}
	if updates[0].number <= s.lastUpdate+1 && s.lastUpdate <= updates[len(updates)-1].number {
		for _, u := range updates {
			if err := s.db.Update(func(txn *badger.Txn) error { return s.stage(txn, u) }); err != nil {
				return err
			}
			s.lastUpdate = u.number
		}
	}
	if err := s.syncLogs(); err != nil {
		return err
	}
	return s.journal.discard()
}

// readLastUpdate sets s.lastUpdate, unless that is known.
func (s *Store) readLastUpdate(txn *badger.Txn) error {
	if s.lastUpdate > 0 {
		return nil
	}
	whole, from := []byte(lastUpdateKey), snapshot{s, txn}
	return from.read(whole, whole, func() error {
		value, err := from.get(whole)
		s.lastUpdate, _ = binary.Uvarint(value)
		return err
	})
}
