package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Format is the layout of the directory and its store that this release writes, and the newest that it reads.
const Format = 3

const (
	formatFile = "format"
	lockRetry  = 10 * time.Millisecond
)

// ErrClaimed means that another process has the directory.
var ErrClaimed = errors.New("another ledgerd is using it")

// Claim makes the directory if need be, and keeps other processes out of it until release. The lock is on the
// directory itself, since somebody might delete a lock file.
func (d Dir) Claim() (release func(), err error) {
	// The wait outlasts a call of [Dir.Claimed], and the end of a daemon that was just killed.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if release, err = d.waitFor(ctx, readOnlyLock(string(d))); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: %w; end that one with ledgerd stop, or give another --data", d, ErrClaimed)
	}
	if err != nil {
		return nil, err
	}
	if err := d.prepare(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Lock waits for the lock called name. A directory that a newer release wrote is refused untouched.
func (d Dir) Lock(ctx context.Context, name string) (release func(), err error) {
	return d.waitFor(ctx, flock.New(d.Path(name)))
}

func (d Dir) waitFor(ctx context.Context, lock *flock.Flock) (release func(), err error) {
	if err := d.checkFormat(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, err
	}
	_, err = lock.TryLockContext(ctx, lockRetry)
	return func() { _ = lock.Close() }, err
}

// Claimed reports whether some process has the directory. A daemon of release 0.1.0 locks only the file "lock", and
// an upgrade must find it in order to stop it.
func (d Dir) Claimed() bool {
	return locked(string(d)) || locked(d.Path("lock"))
}

func readOnlyLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_RDONLY))
}

func locked(path string) bool {
	lock := readOnlyLock(path)
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

func (d Dir) checkFormat() error {
	text, err := d.Read(formatFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	switch format, err := strconv.Atoi(text); {
	case err != nil:
		return fmt.Errorf("%s is damaged: it should hold the directory's format, which is %d for this release", d.Path(formatFile), Format)
	case format > Format:
		return fmt.Errorf("%s is in format %d, which a newer release of Kept wrote; this one reads up to %d, so upgrade it. Nothing was changed",
			d, format, Format)
	}
	return nil
}

func (d Dir) prepare() error {
	files, err := os.ReadDir(string(d))
	for _, file := range files {
		if strings.HasPrefix(file.Name(), Scratch) {
			err = errors.Join(err, os.RemoveAll(d.Path(file.Name())))
		}
	}
	if err != nil || d.Has(formatFile) {
		return err
	}
	return d.Stamp()
}

// Stamp marks the directory as this release's, so that an older daemon refuses it. Call it before the store
// is upgraded.
func (d Dir) Stamp() error {
	if text, _ := d.Read(formatFile); text == strconv.Itoa(Format) { // a full disk must not stop a start
		return nil
	}
	return d.Write(formatFile, strconv.Itoa(Format))
}
