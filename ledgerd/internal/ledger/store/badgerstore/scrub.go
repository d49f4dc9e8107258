package badgerstore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kept/ledgerd/internal/ledger/store"
)

// A scrub copies the live rows to dir+next, renames dir to dir+previous, renames the copy to dir, and
// removes the old one. The first rename is the point of no return: until then the copy is worth nothing.
const (
	next     = ".next"
	previous = ".previous"
)

// Scrub implements [store.Backend] by writing the store again, since Badger leaves deleted bytes in its
// tables and logs. Updates wait for it; reads go on.
func (s *Store) Scrub(ctx context.Context) error {
	if err := s.Inspect(ctx); err != nil { // a copy would leave damaged rows out, and look whole
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := errors.Join(s.failed(), s.needRoom(s.tableBytes.Load()+s.headroom())); err != nil {
		return err
	}
	if err := s.copyLiveRows(ctx); err != nil {
		return errors.Join(err, os.RemoveAll(s.dir+next))
	}
	if !s.awaitReaders(time.Second) {
		s.swap.Lock()
	}
	return s.reopen(func() error {
		if err := rename(s.dir, s.dir+previous); err != nil {
			return err
		}
		return finishScrub(s.dir)
	})
}

func (s *Store) copyLiveRows(ctx context.Context) error {
	copied := &Store{dir: s.dir + next, synced: true}
	if err := os.RemoveAll(copied.dir); err != nil {
		return err
	}
	if err := copied.open(); err != nil {
		return err
	}
	return errors.Join(store.Copy(ctx, copied, s), copied.closeDB())
}

// finishScrub completes a scrub that passed the point of no return, and forgets one that did not.
func finishScrub(dir string) error {
	if !exists(dir) && exists(dir+previous) {
		if err := rename(dir+next, dir); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(dir+next), os.RemoveAll(dir+previous))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// rename is durable when it returns.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	parent, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}
