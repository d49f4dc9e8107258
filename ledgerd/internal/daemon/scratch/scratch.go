// Package scratch makes the throw-away stores that a check of the ledger needs. It is apart from package datadir, so that
// kept-hook, which starts twice for each tool call, does not link the store.
package scratch

import (
	"errors"
	"os"

	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
)

// In returns a function that makes an empty store in a data directory, which is deleted when it is closed. It never takes
// the room that the store beside it needs.
func In(dir datadir.Dir) func(beside store.Backend) (store.Backend, error) {
	return func(beside store.Backend) (store.Backend, error) {
		path, err := os.MkdirTemp(string(dir), datadir.Scratch)
		if err != nil {
			return nil, err
		}
		backend, err := badgerstore.OpenScratch(path, beside)
		if err != nil {
			return nil, errors.Join(err, os.RemoveAll(path))
		}
		return scratchStore{Backend: backend, path: path}, nil
	}
}

type scratchStore struct {
	store.Backend
	path string
}

func (s scratchStore) Close() error {
	return errors.Join(s.Backend.Close(), os.RemoveAll(s.path))
}
