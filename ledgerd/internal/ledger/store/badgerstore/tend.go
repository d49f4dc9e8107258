package badgerstore

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"

	"kept/ledgerd/internal/ledger/store"
)

const (
	// inspectEvery is how long damage that arises under a running daemon can go unseen.
	inspectEvery = time.Hour
	tendEvery    = 2 * time.Second
)

// startTending does in the background what a start must not wait for.
func (s *Store) startTending() {
	ctx, cancel := context.WithCancel(context.Background())
	var tending sync.WaitGroup
	s.stopTending = func() {
		cancel()
		tending.Wait()
	}
	tending.Go(func() {
		// Damage reaches callers through Check, and what lacks room is tried again.
		for inspected := time.Now(); s.failed() == nil; {
			_ = s.release()
			s.swap.RLock()
			_ = s.keepReserve()
			s.swap.RUnlock()
			if time.Since(inspected) > inspectEvery {
				inspected, _ = time.Now(), s.Inspect(ctx)
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(tendEvery):
			}
		}
	})
}

// release lets Badger compact, once every table is verified and there is room. A compaction would drop a
// damaged block for good, and Badger can be told to begin only by opening it again.
func (s *Store) release() error {
	if err := s.verifyRest(); err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if !s.held || s.failed() != nil || s.needRoom(s.headroom()) != nil {
		return s.failed()
	}
	if !s.awaitReaders(100 * time.Millisecond) { // writes must not wait for an export; the next call tries again
		return nil
	}
	return s.reopen(func() error { return nil })
}

// awaitReaders locks s.swap at a moment without readers, if one comes within patience. To wait in Lock for a long
// read would keep every other read waiting too.
func (s *Store) awaitReaders(patience time.Duration) bool {
	for end := time.Now().Add(patience); !s.swap.TryLock(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

// reopen runs between while Badger is closed. The caller holds s.writing, and s.swap, which reopen unlocks.
func (s *Store) reopen(between func() error) error {
	defer s.swap.Unlock()
	err := s.closeDB()
	if errors.Is(err, store.ErrFull) {
		return err
	}
	if err == nil {
		err = between()
	}
	if err == nil {
		err = s.openDB(false)
	}
	if err != nil {
		return s.fail(errors.Join(err, errors.New("restart the daemon")))
	}
	return nil
}

// Inspect implements [store.Inspector].
func (s *Store) Inspect(ctx context.Context) error {
	if err := s.release(); err != nil {
		return err
	}
	s.swap.RLock()
	defer s.swap.RUnlock()
	return s.inspect(ctx)
}

func (s *Store) inspect(ctx context.Context) error {
	tables := s.db.Tables()
	listed, err := s.listedTables()
	if err != nil {
		return err
	}
	for _, t := range tables {
		manifest, stillListed := listed[t.ID]
		if !stillListed { // compacted meanwhile
			continue
		}
		err := errors.Join(s.failed(), ctx.Err())
		if err != nil {
			return err
		}
		err = verifyTable(table.NewFilename(t.ID, s.dir), manifest)
		switch {
		case err == nil:
		case !slices.ContainsFunc(s.db.Tables(), func(now badger.TableInfo) bool { return now.ID == t.ID }): // compacted meanwhile
		case errors.Is(err, store.ErrDamaged):
			return s.condemn(err)
		default:
			return err
		}
	}
	return nil
}
