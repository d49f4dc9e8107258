package badgerstore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dgraph-io/ristretto/v2/z"

	"kept/ledgerd/internal/daemon/durable"
)

// The two ways in which the store syncs are variables for the test that plays a power cut.
var (
	syncJournal = durable.SyncData
	syncLog     = syncMapped
)

// syncLogs makes all that Badger holds survive a power cut. Only its logs, the .mem files, need that: it syncs each table
// and the MANIFEST itself, before it deletes a log.
func (s *Store) syncLogs() error {
	files, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".mem" {
			continue
		}
		// A log that is gone has just become a table.
		if err := syncLog(filepath.Join(s.dir, file.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return durable.Sync(s.dir) // Badger does not store a new log's name
}

// syncMapped syncs a file that is written through a mapping. macOS promises that only for msync, after which the bytes
// may still be in the drive's cache.
func syncMapped(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	mapped, err := z.Mmap(file, true, info.Size())
	if err != nil {
		return err
	}
	return errors.Join(z.Msync(mapped), z.Munmap(mapped), file.Sync())
}
