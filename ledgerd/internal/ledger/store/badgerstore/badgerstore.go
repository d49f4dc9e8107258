// Package badgerstore is the embedded [store.Backend]: one Badger directory, owned by one process.
//
// Badger alone would take a damaged block for rows that do not exist, and a full disk for a reason to
// crash. So no table is read or compacted before its checksums have been verified (tables.go), and nothing
// is written without room for all that may follow from it (room.go).
//
// Badger's own sync takes two mapped files, and costs three times a plain one. So an update is made durable in a small
// journal (journal.go), and Badger's logs are synced only when that is full.
package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/ledger/store"
)

const (
	// Badger keeps eight buffers for building tables. Each begins at twice tableSize and grows by doubling until it holds a table's
	// rows twice over, so with these sizes it stays at 7 MiB. A memtable must also be seven times the largest row.
	memTableSize = 3500 << 10
	tableSize    = 512 << 10
	// blockSize holds the longest text. A row that outgrows its block costs Badger's table builders three
	// times its size, and they keep that memory.
	blockSize = 32 << 10
	// maxValue keeps the value log empty, so that each byte is covered by a table's checksum.
	maxValue = store.MaxRow
)

// Store is a Badger directory.
type Store struct {
	dir    string
	synced bool
	beside []store.Backend // on the same disk, and their room comes first

	writing sync.Mutex   // makes updates serial
	swap    sync.RWMutex // held for writing only while db is replaced
	db      *badger.DB
	held    bool // db does not compact
	// These are guarded by writing.
	journal    journal
	lastUpdate uint64
	recent     recent
	refused    bool // Badger did not take an update that the journal has

	unverified atomic.Pointer[[]*tableFile] // those found at the start, until all have been verified
	failure    atomic.Pointer[error]        // why the store can no longer be used
	tableBytes atomic.Int64
	full       atomic.Bool

	gaps   atomic.Pointer[gaps]
	litter atomic.Pointer[[2][]byte] // the range that is to be swept
	copy   *scrubCopy                // while a scrub runs; guarded by writing

	stopTending func()
}

// Open opens the store in dir, or makes one. Every update is synced. The caller must keep other processes
// out of dir. Its time hardly depends on the store's size: the tables are verified afterwards.
func Open(dir string) (*Store, error) {
	if err := finishScrub(dir); err != nil {
		return nil, err
	}
	s := &Store{dir: dir, synced: true}
	if err := s.open(); err != nil {
		return nil, err
	}
	if err := durable.Sync(filepath.Dir(dir)); err != nil { // dir may be new
		return nil, errors.Join(err, s.Close())
	}
	s.startTending()
	return s, nil
}

// OpenScratch makes a store whose updates are not synced, for data that can be made again. It never takes
// the room that those beside it need.
func OpenScratch(dir string, beside ...store.Backend) (*Store, error) {
	s := &Store{dir: dir, beside: beside}
	if err := s.needRoom(s.headroom()); err != nil {
		return nil, err
	}
	return s, s.open()
}

func (s *Store) open() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	tables, err := s.survey()
	if err != nil {
		return err
	}
	if err := s.makeRoomToOpen(); err != nil {
		return err
	}
	if err := s.openDB(s.unverified.Load() != nil || s.needRoom(s.headroom()) != nil); err != nil {
		return err
	}
	if err := s.checkReplay(tables); err != nil {
		_ = s.closeDB() // the damage is the news
		return err
	}
	return nil
}

func (s *Store) openDB(held bool) error {
	if err := clearEmptyFiles(s.dir); err != nil {
		return err
	}
	// Small memtables and a small cache keep the heap small. So do small tables at every level: a
	// compaction builds a dozen at once, each in buffers of many times its compressed size. A deep level 0 above a large
	// base level has the log, which only grows, rewritten fewer times.
	o := badger.DefaultOptions(s.dir).
		WithSyncWrites(false).WithDetectConflicts(false).WithLogger(nil).WithMetricsEnabled(false).
		WithMemTableSize(memTableSize).WithNumMemtables(3).WithNumCompactors(2).
		WithNumLevelZeroTables(16).WithNumLevelZeroTablesStall(48).WithBaseTableSize(tableSize).WithBaseLevelSize(24 << 20).
		WithCompression(options.Snappy).WithBlockCacheSize(4 << 20).WithBlockSize(blockSize).
		WithChecksumVerificationMode(options.OnBlockRead).WithBloomFalsePositive(0.001).
		WithValueThreshold(maxValue).WithValueLogFileSize(1 << 20)
	o.TableSizeMultiplier = 1
	if held { // then no write may wait for a compaction
		o = o.WithNumCompactors(0).WithNumLevelZeroTablesStall(1 << 20)
	}
	return guarded(func() error {
		db, err := badger.Open(o)
		if err != nil {
			return fmt.Errorf("opening %s: %w", s.dir, err)
		}
		s.db, s.held, s.journal, s.lastUpdate = db, held, journal{dir: s.dir}, 0
		s.keepGaps(nil)
		if err := s.replayJournal(); err != nil {
			_ = db.Close() // the journal stays for the next start
			return err
		}
		return nil
	})
}

// View implements [store.Backend].
func (s *Store) View(_ context.Context, read func(store.Snapshot) error) error {
	s.swap.RLock()
	defer s.swap.RUnlock()
	if err := s.failed(); err != nil {
		return err
	}
	return s.db.View(func(txn *badger.Txn) error { return read(snapshot{s, txn}) })
}

// Watch implements [store.Backend]. No other process can write here.
func (s *Store) Watch(context.Context, func()) {}

// Close implements [store.Backend]. On a full disk it leaves the files as a crash would, which loses
// nothing, and they stay locked until the process ends.
func (s *Store) Close() error {
	if s.stopTending != nil {
		s.stopTending()
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.swap.Lock()
	defer s.swap.Unlock()
	_ = s.fail(badger.ErrDBClosed) // for calls that come later
	if err := s.closeDB(); !errors.Is(err, store.ErrFull) {
		return err
	}
	return nil
}

// closeDB needs room, since Badger turns its log into a table.
func (s *Store) closeDB() error {
	if err := s.needRoom(reserveSize); err != nil {
		return err
	}
	if err := s.db.Close(); err != nil || s.refused {
		return err
	}
	return s.journal.discard()
}
