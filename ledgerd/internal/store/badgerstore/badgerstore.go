// Package badgerstore is the embedded [store.Backend]: one Badger directory, owned by one process.
package badgerstore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"kept/ledgerd/internal/store"
)

// MinFree is the room below which writes are refused. Badger writes through mapped files, so a full disk
// would be a SIGBUS rather than an error; this much lets a flush and a compaction finish.
const MinFree = 32 << 20

// Store is a Badger directory.
type Store struct {
	dir    string
	synced bool

	writing sync.Mutex   // makes updates serial
	swap    sync.RWMutex // held for writing only while Scrub replaces db
	db      *badger.DB
}

// Open opens the store in dir, or makes one. Every update is synced.
func Open(dir string) (*Store, error) {
	if err := finishScrub(dir); err != nil {
		return nil, err
	}
	return open(dir, true)
}

// OpenScratch opens a store whose updates are not synced, for data that can be made again.
func OpenScratch(dir string) (*Store, error) {
	return open(dir, false)
}

func open(dir string, synced bool) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s := &Store{dir: dir, synced: synced}
	return s, s.openDB()
}

func (s *Store) openDB() (err error) {
	if err := removeEmptyLogs(s.dir); err != nil {
		return err
	}
	// Small memtables and no compression or cache keep the heap small. Every value fits under the
	// threshold, so the value log stays empty and each byte is covered by a table's checksum.
	s.db, err = badger.Open(badger.DefaultOptions(s.dir).
		WithSyncWrites(s.synced).WithDetectConflicts(false).WithLogger(nil).WithMetricsEnabled(false).
		WithMemTableSize(4 << 20).WithNumMemtables(3).WithNumCompactors(2).
		WithCompression(options.None).WithBlockCacheSize(0).
		WithChecksumVerificationMode(options.OnBlockRead).
		WithValueThreshold(512 << 10).WithValueLogFileSize(1 << 20))
	if err != nil {
		return fmt.Errorf("opening %s: %w", s.dir, err)
	}
	return nil
}

// removeEmptyLogs clears away log files that a crash left before they had a size. They hold nothing, and
// Badger refuses to open beside them.
func removeEmptyLogs(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		ext := filepath.Ext(file.Name())
		if info, statErr := file.Info(); statErr != nil || info.Size() > 0 || (ext != ".mem" && ext != ".vlog") {
			continue
		}
		if err := os.Remove(filepath.Join(dir, file.Name())); err != nil {
			return err
		}
	}
	return err
}

// View implements [store.Backend].
func (s *Store) View(_ context.Context, read func(store.Snapshot) error) error {
	s.swap.RLock()
	defer s.swap.RUnlock()
	return s.db.View(func(txn *badger.Txn) error { return read(snapshot{txn}) })
}

// Update implements [store.Backend].
func (s *Store) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.db.Update(func(txn *badger.Txn) error {
		writes, err := decide(snapshot{txn})
		if err != nil || len(writes) == 0 {
			return err
		}
		if err := s.Check(ctx); err != nil {
			return err
		}
		for _, w := range writes {
			if w.Value == nil {
				err = txn.Delete(key(w.Table, w.Key))
			} else {
				err = txn.Set(key(w.Table, w.Key), w.Value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Check implements [store.Backend].
func (s *Store) Check(context.Context) error {
	return s.needRoom(MinFree)
}

func (s *Store) needRoom(need int64) error {
	free, err := Free(filepath.Dir(s.dir))
	if err == nil && free < need {
		err = fmt.Errorf("%w: %d MiB are free under %s, and %d are needed; make room and Kept resumes by itself",
			store.ErrFull, free>>20, filepath.Dir(s.dir), need>>20)
	}
	return err
}

// Free returns the bytes that can still be written under dir.
func Free(dir string) (int64, error) {
	var fs syscall.Statfs_t
	err := syscall.Statfs(dir, &fs)
	return int64(fs.Bavail * uint64(fs.Bsize)), err
}

// Watch implements [store.Backend]. No other process can write here.
func (s *Store) Watch(context.Context, func()) {}

// Close implements [store.Backend].
func (s *Store) Close() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.swap.Lock()
	defer s.swap.Unlock()
	return s.db.Close()
}
