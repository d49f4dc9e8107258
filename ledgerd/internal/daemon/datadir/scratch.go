package datadir

import (
	"errors"
	"os"

	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
)

// OpenScratch makes an empty store in the directory, which is deleted when it is closed. It never takes
// the room that the store beside it needs.
func (d Dir) OpenScratch(beside store.Backend) (store.Backend, error) {
	path, err := os.MkdirTemp(string(d), Scratch)
	if err != nil {
		return nil, err
	}
	backend, err := badgerstore.OpenScratch(path, beside)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(path))
	}
	return scratchStore{Backend: backend, path: path}, nil
}

type scratchStore struct {
	store.Backend
	path string
}

func (s scratchStore) Close() error {
	return errors.Join(s.Backend.Close(), os.RemoveAll(s.path))
}
