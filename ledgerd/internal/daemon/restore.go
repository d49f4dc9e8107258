package daemon

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/daemon/backup"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
)

// Restored is what came of a restore.
type Restored struct {
	Entries int64 `json:"entries"`
	// Replaced is the directory that now holds the ledger which was there, if one was.
	Replaced string `json:"replaced,omitempty"`
}

// Restore puts a backup's ledger in dir. Nothing there changes until the backup has been verified, and
// nothing is deleted. Tokens and settings that dir already has stay, so that its gateway goes on working.
func Restore(ctx context.Context, dir datadir.Dir, file io.Reader, progress func(float64)) (r Restored, err error) {
	release, err := dir.Claim()
	if err != nil {
		return r, err
	}
	defer release()
	staged := dir.Path(datadir.Scratch + "restore")
	defer os.RemoveAll(staged)
	backend, err := badgerstore.Open(staged)
	if err != nil {
		return r, err
	}
	files, err := load(ctx, file, backend, progress, &r)
	if err == nil {
		err = takeOver(ctx, dir, backend)
	}
	if err := errors.Join(err, backend.Close()); err != nil {
		return r, err
	}

	if err := dir.Stamp(); err != nil {
		return r, err
	}
	if r.Replaced, err = setAside(dir, datadir.Store, datadir.SigningKey, datadir.Checkpoint); err != nil {
		return r, err
	}
	// The checkpoint comes before the store, so that a crash between the two is not taken for an empty ledger.
	for _, name := range append([]string{datadir.Checkpoint}, datadir.BackedUp...) {
		if text, held := files[name]; held && !dir.Has(name) {
			if err := dir.Write(name, text); err != nil {
				return r, err
			}
		}
	}
	return r, durable.Rename(staged, dir.Path(datadir.Store))
}

// load fills backend from a backup, verifies it, and returns the files that go with it.
func load(ctx context.Context, file io.Reader, backend store.Backend, progress func(float64), r *Restored) (map[string]string, error) {
	header, err := backup.Load(ctx, file, backend)
	if err != nil {
		return nil, err
	}
	key, err := ledger.ParseKey(header.Files[datadir.SigningKey])
	if err != nil {
		return nil, err
	}
	check := proof.Check{Key: key.Public, Checkpoints: []string{header.Checkpoint}, Progress: progress}
	verified, err := check.Ledger(ctx, backend)
	if err != nil {
		return nil, err
	}
	if err := view.Rebuild(ctx, backend, share(progress, proof.EntriesShare, 1)); err != nil {
		return nil, err
	}
	r.Entries, header.Files[datadir.Checkpoint] = verified.Size, header.Checkpoint
	return header.Files, store.Update(ctx, backend, func(tx *store.Tx) error {
		markRestored(view.Of(tx), time.Now(), entry.CauseBackup)
		return nil
	})
}

// setAside moves files of dir into a directory of their own.
func setAside(dir datadir.Dir, names ...string) (aside string, err error) {
	for _, name := range names {
		if !dir.Has(name) {
			continue
		}
		if aside == "" {
			if aside, err = os.MkdirTemp(string(dir), "replaced-"+time.Now().Format(time.DateOnly)+"-"); err != nil {
				return "", err
			}
		}
		if err := durable.Rename(dir.Path(name), datadir.Dir(aside).Path(name)); err != nil {
			return aside, err
		}
	}
	return aside, nil
}
