package badgerstore

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
)

// verifyAtOnce is the size up to which verifying every table costs less than opening Badger a second time.
const verifyAtOnce = 16 << 20

// tableFile is one of the tables that were found at the start.
type tableFile struct {
	first, last []byte
	version     uint64 // of its newest row
	verify      func() error
}

// survey reads the index of each table before Badger does. Badger would panic on a bad one, in a goroutine
// of its own, and would delete every table if their list were missing.
func (s *Store) survey() ([]*tableFile, error) {
	if err := s.recallDamage(); err != nil {
		return nil, err
	}
	listed, err := s.listedTables()
	if err != nil {
		return nil, err
	}
	var tables []*tableFile
	for id, manifest := range listed {
		path := table.NewFilename(id, s.dir)
		err := readTable(path, manifest, options.OnBlockRead, func(t *table.Table) {
			s.tableBytes.Add(t.Size())
			tables = append(tables, &tableFile{y.ParseKey(t.Smallest()), y.ParseKey(t.Biggest()), t.MaxVersion(), sync.OnceValue(func() error {
				return s.fail(verifyTable(path, manifest))
			})})
		})
		if err != nil {
			return nil, err
		}
	}
	if s.unverified.Store(&tables); s.tableBytes.Load() > verifyAtOnce {
		return tables, nil
	}
	return tables, s.verifyRest()
}

func (s *Store) listedTables() (map[uint64]badger.TableManifest, error) {
	path := filepath.Join(s.dir, badger.ManifestFilename)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if tables, _ := fs.Glob(os.DirFS(s.dir), "*.sst"); tables != nil {
			return nil, damaged("%s is missing", path)
		}
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	manifest, _, err := badger.ReplayManifestFile(file, 0, badger.DefaultOptions(s.dir).WithLogger(nil))
	if err != nil {
		return nil, damaged("%s is cut off or altered", path)
	}
	return manifest.Tables, nil
}

func verifyTable(path string, manifest badger.TableManifest) error {
	return readTable(path, manifest, options.OnTableAndBlockRead, func(*table.Table) {})
}

// readTable verifies a table's index and its last block or, by mode, every block.
func readTable(path string, manifest badger.TableManifest, mode options.ChecksumVerificationMode, use func(*table.Table)) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return damaged("%s is missing", path)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var data []byte
	if info.Size() > 0 {
		if data, err = z.Mmap(file, false, info.Size()); err != nil {
			return err
		}
		defer z.Munmap(data) //nolint:errcheck // fails only for memory that is not mapped
	}
	err = guarded(func() error {
		t, err := table.OpenInMemoryTable(data, 0, &table.Options{ChkMode: mode, Compression: manifest.Compression})
		if err == nil && mode == options.OnTableAndBlockRead {
			err = t.VerifyChecksum()
		}
		if err == nil {
			use(t)
		}
		return err
	})
	if err != nil {
		return damaged("%s is cut off or altered", path)
	}
	return nil
}

// verifyBetween verifies the tables that may hold a key from first to last, unless that has been done.
func (s *Store) verifyBetween(first, last []byte) error {
	tables := s.unverified.Load()
	if tables == nil {
		return nil
	}
	for _, t := range *tables {
		if bytes.Compare(t.first, last) > 0 || bytes.Compare(t.last, first) < 0 {
			continue
		}
		if err := t.verify(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) verifyRest() error {
	err := s.verifyBetween(nil, []byte{0xff})
	if err == nil {
		s.unverified.Store(nil)
	}
	return err
}
