package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

const identityKey = "identity"

// identity is what a store knows of itself.
type identity struct {
	Format int    `json:"format"`
	Key    string `json:"key"` // the public one
}

func identityOf(tx *store.Tx) identity {
	known, _ := store.Get[identity](tx, store.Meta, identityKey)
	return known
}

// opened is a ledger that may be served.
type opened struct {
	store       store.Backend
	key         *ledger.Key
	checkpoints *datadir.CheckpointFile
}

func (l *opened) close() error {
	return errors.Join(l.checkpoints.Close(), l.store.Close())
}

func openLedger(ctx context.Context, o Options) (*opened, error) {
	backend, err := openStore(ctx, o.Dir, o.Config)
	if err != nil {
		return nil, err
	}
	if o.AcceptLoss {
		if err := needNoOtherKey(ctx, o, backend); err != nil {
			return nil, errors.Join(err, backend.Close())
		}
	}
	l := &opened{store: backend}
	var checkpoint string
	err = store.Update(ctx, backend, func(tx *store.Tx) (err error) {
		if l.key, err = admit(view.Of(tx), o); err == nil {
			checkpoint = l.key.Sign(view.Of(tx).Tree().Head())
			err = o.Dir.Stamp()
		}
		return err
	})
	if err == nil {
		l.checkpoints, err = o.Dir.OpenCheckpointFile(checkpoint)
	}
	if err != nil {
		return nil, errors.Join(err, backend.Close())
	}
	return l, nil
}

// admit returns the ledger's key, if the ledger goes with that key and with the last checkpoint seen here.
func admit(s view.State, o Options) (*ledger.Key, error) {
	known := identityOf(s.Tx)
	if known.Format > datadir.Format {
		return nil, fmt.Errorf("the store is in format %d, which a newer release of Kept wrote; upgrade this one. Nothing was changed", known.Format)
	}
	key, err := readKey(o.Dir, o.Config)
	switch lost := errors.Is(err, fs.ErrNotExist) && o.Config.KeyFile == ""; {
	case lost && (o.AcceptLoss || (known.Key == "" && !o.Dir.Has(datadir.Checkpoint))):
		if key, err = makeKey(o.Dir); err != nil {
			return nil, err
		}
	case lost && o.Config.Store != "" && !o.Dir.Has(datadir.Checkpoint):
		return nil, fmt.Errorf("the database holds the ledger %s; copy signing.key from a daemon that serves it to %s, or give it with --key-file", known.Key, o.Dir)
	case err != nil:
		return nil, fmt.Errorf("the ledger's signing key cannot be read: %w\nPut it back, or run ledgerd restore FILE. If it is lost for good, "+
			"remove what is left of it and start with --accept-loss: that makes a new one, and old receipts still verify with %s", err, cmp.Or(known.Key, "the old public key"))
	case known.Key != "" && known.Key != key.Public && !o.AcceptLoss:
		return nil, fmt.Errorf("%s is not this ledger's signing key, whose public half is %s; give the right one with --key-file",
			keyFile(o.Dir, o.Config), known.Key)
	}

	// The last checkpoint is the store's own key's, even if that key is lost now.
	loss := checkLastCheckpoint(s, o.Dir, cmp.Or(known.Key, key.Public))
	if loss != nil && !o.AcceptLoss {
		return nil, fmt.Errorf("the store is not as it was left: %w\nPut a backup in its place with ledgerd restore FILE, or start with --accept-loss "+
			"to go on from what is there; the ledger then records the loss", loss)
	}
	if loss != nil {
		markRestored(s, o.Now(), entry.CauseLoss)
	}
	if known.Key != "" && known.Key != key.Public {
		markRestored(s, o.Now(), entry.CauseLostKey)
	}
	if known != (identity{Format: datadir.Format, Key: key.Public}) {
		s.Tx.Put(store.Meta, identityKey, identity{datadir.Format, key.Public})
	}
	return key, nil
}

func checkLastCheckpoint(s view.State, dir datadir.Dir, key string) error {
	checkpoint, err := dir.LastCheckpoint()
	if err != nil || checkpoint == "" {
		return err
	}
	head, err := ledger.OpenCheckpoint(checkpoint, key)
	if err != nil {
		return fmt.Errorf("%s: %w", dir.Path(datadir.Checkpoint), err)
	}
	return s.Extends(head)
}

// markRestored records that the history has a seam. It is the one entry that does not go through the
// writer, because it must be there before the writer starts.
func markRestored(s view.State, now time.Time, cause string) {
	e := writer.Seam(s, now, party.Operator, cause)
	s.Append(e)
	if s.Current() { // otherwise the rebuild that follows applies it
		s.Apply(e, view.Subject{})
	}
}
