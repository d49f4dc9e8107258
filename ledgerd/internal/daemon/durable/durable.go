// Package durable makes changes to files survive a power cut.
//
// It rests on [os.File.Sync], which on macOS is F_FULLFSYNC and so also empties the drive's own cache.
package durable

import (
	"errors"
	"os"
	"path/filepath"
)

// Sync stores what a file holds or, for a directory, which files it has.
func Sync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// Rename is [os.Rename], and stores the new name.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return Sync(filepath.Dir(to))
}
