package badgerstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"kept/ledgerd/internal/ledger/store"
)

// Badger writes through sparse mapped files, so for it a full disk is a SIGBUS rather than an error.
const (
	// minFree lets every log be filled and flushed.
	minFree = 24 << 20
	// maxCompaction is the most room that is left for compactions, which write at most what the tables hold.
	maxCompaction = 256 << 20
	// resumeMargin keeps a disk that hovers at the limit from being news each second.
	resumeMargin = 4 << 20

	// The reserve is room that is held back for a start on a disk that another program has filled.
	reserveFile = "RESERVE"
	reserveSize = 8 << 20
)

// Check implements [store.Backend].
func (s *Store) Check(context.Context) error {
	if err := s.failed(); err != nil {
		return err
	}
	if err := needDescriptors(); err != nil {
		return err
	}
	need := s.headroom()
	if s.full.Load() {
		need += resumeMargin
	}
	err := s.needRoom(need)
	s.full.Store(errors.Is(err, store.ErrFull))
	return err
}

// headroom is the room below which writes are refused.
func (s *Store) headroom() int64 {
	need := minFree + min(s.tableBytes.Load(), maxCompaction)
	for _, b := range s.beside {
		if other, embedded := b.(*Store); embedded {
			need += other.headroom()
		}
	}
	return need
}

func (s *Store) measure() {
	var size int64
	for _, level := range s.db.Levels() {
		size += level.Size
	}
	s.tableBytes.Store(size)
}

// freeUnder is a variable for the test that cannot mount a small disk.
var freeUnder = func(dir string) (int64, error) {
	var fs syscall.Statfs_t
	err := syscall.Statfs(dir, &fs)
	return int64(fs.Bavail * uint64(fs.Bsize)), err
}

func (s *Store) needRoom(need int64) error {
	parent := filepath.Dir(s.dir)
	free, err := freeUnder(parent)
	if err != nil {
		return fmt.Errorf("measuring the room under %s: %w", parent, err)
	}
	if free < need {
		return fmt.Errorf("%w: %d MiB are free under %s, and %d are needed; make room there", store.ErrFull, free>>20, parent, (need-1)>>20+1)
	}
	return nil
}

// makeRoomToOpen spends the reserve if it must. Opening turns each log that a crash left into a table, one
// at a time, replays the journal, and begins a few small files.
func (s *Store) makeRoomToOpen() error {
	if s.needRoom(reserveSize) == nil {
		return nil
	}
	if err := os.RemoveAll(filepath.Join(s.dir, reserveFile)); err != nil {
		return err
	}
	files, err := os.ReadDir(s.dir)
	var largest int64
	for _, file := range files {
		var info syscall.Stat_t
		if filepath.Ext(file.Name()) == ".mem" && syscall.Stat(filepath.Join(s.dir, file.Name()), &info) == nil {
			largest = max(largest, min(info.Blocks*512, memTableSize+maxValue))
		}
	}
	return errors.Join(err, s.needRoom(largest+journalSize+1<<20))
}

// keepReserve makes the reserve when there is room for it. Its bytes are random, so that no file system
// can compress them away.
func (s *Store) keepReserve() error {
	path := filepath.Join(s.dir, reserveFile)
	if info, err := os.Stat(path); err == nil && info.Size() == reserveSize {
		return nil
	}
	if err := s.needRoom(s.headroom() + resumeMargin + reserveSize); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, rand.Reader, reserveSize)
	return errors.Join(err, file.Close())
}
