//go:build !linux

package durable

import "os"

// SyncData stores what a file holds. Only Linux has a cheaper way to do that than a full sync.
func SyncData(f *os.File) error {
	return f.Sync()
}
