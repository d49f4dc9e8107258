package durable

import (
	"os"

	"golang.org/x/sys/unix"
)

// SyncData stores what a file holds, and not when it was changed. For bytes that were overwritten in place, that spares
// the file system a commit of its own journal.
func SyncData(f *os.File) error {
	return unix.Fdatasync(int(f.Fd()))
}
