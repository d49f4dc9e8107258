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
	lockFile   = "lock"
	lockRetry  = 10 * time.Millisecond
)

// ErrClaimed means that another process has the directory.
var ErrClaimed = errors.New("another ledgerd is using it")

// Claim makes the directory if need be, and keeps other processes out of it until release.
func (d Dir) Claim() (release func(), err error) {
	// The wait outlasts a look by [Dir.Claimed], and the end of a daemon that was just killed.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if release, err = d.lockBoth(ctx); errors.Is(err, context.DeadlineExceeded) {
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

// lockBoth locks the lock file, which older releases look at, and the directory itself, which nobody tidies away.
func (d Dir) lockBoth(ctx context.Context) (release func(), err error) {
	releaseFile, err := d.Lock(ctx, lockFile)
	if err != nil {
		return nil, err
	}
	whole := flock.New(string(d), flock.SetFlag(os.O_RDONLY))
	release = func() {
		_ = whole.Close()
		releaseFile()
	}
	// Any other error is that of a file system that locks no directory.
	if _, err := whole.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		release()
		return nil, err
	}
	return release, nil
}

// Lock waits for the lock called name. A directory that a newer release wrote is refused untouched.
func (d Dir) Lock(ctx context.Context, name string) (release func(), err error) {
	if err := d.checkFormat(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(d.Path(name))
	_, err = lock.TryLockContext(ctx, lockRetry)
	return func() { _ = lock.Close() }, err
}

// Claimed reports whether some process has the directory.
func (d Dir) Claimed() bool {
	return locked(d.Path(lockFile)) || locked(string(d))
}

func locked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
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
