package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/store"
)

// damageFile remembers damage whose traces Badger may since have tidied away.
const damageFile = "DAMAGED"

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s. %s", store.ErrDamaged, fmt.Sprintf(format, args...), store.Cure)
}

// fail ends all use of the store, unless err is nil. It returns err.
func (s *Store) fail(err error) error {
	if err != nil {
		s.failure.CompareAndSwap(nil, &err)
	}
	return err
}

func (s *Store) failed() error {
	if err := s.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// condemn is [Store.fail] for every later start too. On a full disk the file is empty, and still counts.
func (s *Store) condemn(err error) error {
	_ = os.WriteFile(filepath.Join(s.dir, damageFile), []byte(err.Error()), 0o600) // err is the news
	return s.fail(err)
}

func (s *Store) recallDamage() error {
	path := filepath.Join(s.dir, damageFile)
	said, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if cause, whole := strings.CutPrefix(string(said), store.ErrDamaged.Error()); whole {
		return fmt.Errorf("%w%s", store.ErrDamaged, cause)
	}
	return damaged("an earlier run found that it has lost rows, and left %s", path)
}

// guarded turns into an error the panic, or the fault in a mapped file, with which Badger meets some damage.
func guarded(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("a file of the store cannot be read (%.100v); run ledgerd verify", r)
		}
	}()
	return f()
}

// clearEmptyFiles removes what holds no row and could yet keep Badger from opening: a log that a crash left
// before it had a size, and the files of the value log and of encryption, which Badger makes again.
func clearEmptyFiles(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		name := file.Name()
		info, statErr := file.Info()
		emptyLog := filepath.Ext(name) == ".mem" && statErr == nil && info.Size() == 0
		if emptyLog || filepath.Ext(name) == ".vlog" || name == "DISCARD" || name == badger.KeyRegistryFileName {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

// checkReplay finds a hole before the ledger's end. Badger stops reading a log at the first bad byte and
// goes on with the next log, so each entry that came from a log must follow the one before it.
func (s *Store) checkReplay(tables []*tableFile) error {
	var inTables uint64
	for _, t := range tables {
		inTables = max(inTables, t.version)
	}
	return s.db.View(func(txn *badger.Txn) error {
		var runs []int64 // the first of each run of consecutive entries
		err := guarded(func() error {
			prefix := key(store.Entries, "")
			it := txn.NewIterator(badger.IteratorOptions{Prefix: prefix, SinceTs: inTables})
			defer it.Close()
			var last int64
			for it.Rewind(); it.Valid(); it.Next() {
				seq, _ := strconv.ParseInt(string(it.Item().Key()[len(prefix):]), 10, 64) // what is no number is 0
				if seq > last+1 {
					runs = append(runs, seq)
				}
				last = seq
			}
			return nil
		})
		for _, seq := range runs {
			before, err := snapshot{s, txn}.Get(store.Entries, store.Number(seq-1))
			if err != nil {
				return err
			}
			if before == nil && !s.isPruned(seq-1) {
				return s.condemn(damaged("entries before entry %d are missing: a .mem file or the MANIFEST in %s was cut off, altered or removed", seq, s.dir))
			}
		}
		return err
	})
}

func (s *Store) isPruned(seq int64) (pruned bool) {
	_ = store.View(context.Background(), s, func(tx *store.Tx) error { // what cannot be read is not known to be pruned
		pruned = ledger.Log{Tx: tx}.IsPruned(seq)
		return nil
	})
	return pruned
}
