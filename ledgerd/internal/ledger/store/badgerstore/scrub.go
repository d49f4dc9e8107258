package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/ledger/store"
)

// A scrub copies the live rows to dir+next, renames dir to dir+previous, renames the copy to dir, and
// removes the old one. The first rename is the point of no return: until then the copy is worth nothing.
const (
	next     = ".next"
	previous = ".previous"
)

// scrubCopy is the store that is to take this one's place. Every update goes to both, until one fails here.
type scrubCopy struct {
	*Store
	err error
}

func (c *scrubCopy) store(ctx context.Context, writes []store.Write) {
	if c.err == nil {
		c.err = c.Update(ctx, func(store.Snapshot) ([]store.Write, error) { return writes, nil })
	}
}

// Scrub implements [store.Backend] by writing the store again, since Badger leaves deleted bytes in its
// tables and logs. An update waits for one part of the copy at most, or for the swap. One scrub runs at a time.
func (s *Store) Scrub(ctx context.Context, _ ...store.Table) error {
	if err := s.Inspect(ctx); err != nil { // a copy would leave damaged rows out, and look whole
		return err
	}
	copied := &scrubCopy{Store: &Store{dir: s.dir + next, beside: []store.Backend{s}}} // closing it syncs it
	if err := errors.Join(s.needRoom(s.tableBytes.Load()+copied.headroom()), os.RemoveAll(copied.dir)); err != nil {
		return err
	}
	if err := copied.open(); err != nil {
		return errors.Join(err, os.RemoveAll(copied.dir))
	}
	s.writing.Lock()
	s.copy = copied
	s.writing.Unlock()
	for _, t := range store.Tables() {
		for rest, more := store.Under(""), true; more; {
			rest, more = s.copyPart(ctx, t, rest)
		}
	}
	if err := s.swapInCopy(); err != nil {
		return err
	}
	return finishScrub(s.dir)
}

// copyPart copies the next rows of a table as they are now, and returns the range that remains.
func (s *Store) copyPart(ctx context.Context, t store.Table, r store.Range) (rest store.Range, more bool) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.copy.err = cmp.Or(s.copy.err, ctx.Err()); s.copy.err != nil {
		return r, false
	}
	err := store.View(ctx, s, func(tx *store.Tx) error {
		for part := range store.Batches(tx.Writes(t, r)) {
			if more = len(part) > 0; more {
				s.copy.store(ctx, part)
				rest = r.After(part[len(part)-1].Key)
			}
			break
		}
		return nil
	})
	s.copy.err = cmp.Or(s.copy.err, err)
	return rest, more
}

func (s *Store) swapInCopy() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	copied := s.copy
	s.copy = nil
	copied.writing.Lock() // so that Badger has taken in the copy's last update
	defer copied.writing.Unlock()
	if err := errors.Join(copied.err, copied.failed(), s.failed(), copied.closeDB()); err != nil {
		return errors.Join(err, os.RemoveAll(copied.dir))
	}
	if !s.awaitReaders(time.Second) {
		s.swap.Lock()
	}
	return s.reopen(func() error {
		if err := durable.Rename(s.dir, s.dir+previous); err != nil {
			return err
		}
		return durable.Rename(s.dir+next, s.dir)
	})
}

// finishScrub completes a scrub that passed the point of no return, and forgets one that did not.
func finishScrub(dir string) error {
	if !exists(dir) && exists(dir+previous) {
		if err := durable.Rename(dir+next, dir); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(dir+next), os.RemoveAll(dir+previous))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
