package badgerstore

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

func put(t *testing.T, s *Store, seq int64, size int) error {
	return store.Update(t.Context(), s, func(tx *store.Tx) error {
		noise := make([]byte, size) // which no table compresses
		_, _ = rand.Read(noise)
		tx.Put(store.Entries, store.Number(seq), noise)
		return nil
	})
}

func count(t *testing.T, s *Store) (n int64, err error) {
	err = store.View(t.Context(), s, func(tx *store.Tx) error {
		for range tx.Rows(store.Entries, store.Under("")) {
			n++
		}
		return nil
	})
	return n, err
}

// The long form of host/faults does the same to a real daemon on a real disk.
func TestFullDisk(t *testing.T) {
	dir, crashed := filepath.Join(t.TempDir(), "store"), filepath.Join(t.TempDir(), "store")
	var free atomic.Int64
	free.Store(1 << 30)
	measured := freeUnder
	t.Cleanup(func() { freeUnder = measured })
	freeUnder = func(under string) (int64, error) {
		if under == filepath.Dir(crashed) && !exists(filepath.Join(crashed, reserveFile)) {
			return free.Load() + reserveSize, nil
		}
		return free.Load(), nil
	}
	refusesButReads := func(s *Store) {
		t.Helper()
		_, scratchErr := OpenScratch(t.TempDir(), s)
		for _, err := range []error{put(t, s, 2, 1), s.Check(t.Context()), s.Scrub(t.Context()), scratchErr} {
			if !errors.Is(err, store.ErrFull) {
				t.Errorf("on a full disk the answer is %v", err)
			}
		}
		if n, err := count(t, s); n != 1 || err != nil {
			t.Errorf("on a full disk it reads %d rows: %v", n, err)
		}
	}

	s, err := Open(dir)
	testbed.Check(t, err)
	testbed.Check(t, put(t, s, 1, 1))
	testbed.Wait(t, "the reserve", func() bool {
		info, err := os.Stat(filepath.Join(dir, reserveFile))
		return err == nil && info.Size() == reserveSize
	})
	free.Store(0)
	refusesButReads(s)
	testbed.Check(t, s.Close())
	if tables, _ := filepath.Glob(filepath.Join(dir, "*.sst")); tables != nil {
		t.Errorf("closing wrote %v to a full disk", tables)
	}

	testbed.Check(t, os.CopyFS(crashed, os.DirFS(dir))) // this process still holds the lock on dir
	s, err = Open(crashed)
	testbed.Check(t, err)
	defer s.Close()
	refusesButReads(s)

	free.Store(1 << 30)
	testbed.Check(t, put(t, s, 2, 1))
	testbed.Wait(t, "compactions to resume, and the reserve to be made again", func() bool {
		s.writing.Lock()
		defer s.writing.Unlock()
		return !s.held && exists(filepath.Join(crashed, reserveFile))
	})
}
