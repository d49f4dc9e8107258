package badgerstore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"kept/ledgerd/internal/daemon/durable"
)

// Badger syncs its logs, the .mem files, with msync. On macOS that hands the bytes to the drive, which may keep them in
// its cache. Its tables need nothing more: a full sync of the MANIFEST follows each, before any log is deleted.
//
// Both are variables for the test, which has no Mac.
var (
	msyncSuffices = runtime.GOOS != "darwin"
	syncFully     = durable.Sync
)

// flush makes the update that Badger has just synced survive a power cut. The caller holds s.writing.
func (s *Store) flush() error {
	if !s.synced || msyncSuffices {
		return nil
	}
	files, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	var logs []string
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".mem" {
			continue
		}
		logs = append(logs, file.Name())
		// A log that is gone has just become a table.
		if err := syncFully(filepath.Join(s.dir, file.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if slices.Equal(logs, s.flushedLogs) {
		return nil
	}
	s.flushedLogs = logs
	return syncFully(s.dir) // Badger does not store a new log's name
}
