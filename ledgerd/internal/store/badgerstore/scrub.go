package badgerstore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"kept/ledgerd/internal/store"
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
	s.writing.Lock()
	defer s.writing.Unlock()
	var size int64
	for _, table := range s.db.Tables() {
		size += int64(table.OnDiskSize)
	}
	if err := s.needRoom(size + MinFree); err != nil {
		return err
	}
	if err := s.copyLiveRows(ctx); err != nil {
		return errors.Join(err, os.RemoveAll(s.dir+next))
	}

	s.swap.Lock()
	defer s.swap.Unlock()
	if err := s.db.Close(); err != nil {
		return err
	}
	return errors.Join(rename(s.dir, s.dir+previous), finishScrub(s.dir), s.openDB())
}

func (s *Store) copyLiveRows(ctx context.Context) error {
	copied, err := open(s.dir+next, true)
	if err != nil {
		return err
	}
	return errors.Join(store.Copy(ctx, copied, s), copied.Close())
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
