package daemon

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/scratch"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/pgstore"
)

// Migrated is what came of a migration.
type Migrated struct {
	Entries int64     `json:"entries"`
	Root    tlog.Hash `json:"root"`
	// Replaced is the directory that now holds the embedded store.
	Replaced string `json:"replaced"`
}

// Migrate moves dir's embedded ledger to the database that c names. The embedded log stays in place until the
// copy has been verified, and a migration that was cut short can be run again.
func Migrate(ctx context.Context, dir datadir.Dir, c *config.Config, progress func(float64)) (m Migrated, err error) {
	release, err := dir.Claim()
	if err != nil {
		return m, err
	}
	defer release()
	key, err := readKey(dir, c)
	if err != nil {
		return m, fmt.Errorf("the ledger's signing key cannot be read: %w", err)
	}
	shared, err := pgstore.Open(ctx, c.Store)
	if err != nil {
		return m, err
	}
	defer shared.Close()
	embedded, err := openEmbedded(dir)
	if err != nil {
		return m, err
	}
	head, err := copyVerified(ctx, shared, embedded, dir, key, progress)
	if err := errors.Join(err, embedded.Close()); err != nil {
		return m, err
	}

	if err := config.SetStore(dir.Path(datadir.Settings), c.Store); err != nil {
		return m, err
	}
	aside, err := setAside(dir, datadir.Store)
	return Migrated{head.N, head.Hash, aside}, err
}

func copyVerified(ctx context.Context, to *pgstore.Store, from store.Backend, dir datadir.Dir, key *ledger.Key, progress func(float64)) (head tlog.Tree, err error) {
	verified, err := verifyOwn(ctx, dir, from, proof.Check{Key: key.Public, Progress: share(progress, 0, 0.4)})
	if err != nil {
		return head, fmt.Errorf("the embedded ledger does not verify: %w", err)
	}
	head = tlog.Tree{N: verified.Size, Hash: verified.Root}

	if err := dir.Stamp(); err != nil {
		return head, err
	}
	if err := view.Rebuild(ctx, from, share(progress, 0.4*proof.EntriesShare, 0.4)); err != nil {
		return head, err
	}

	if err = to.Import(ctx, from); errors.Is(err, pgstore.ErrOccupied) {
		err = holdsCopy(ctx, to, key, head)
	}
	if err != nil {
		return head, err
	}
	check := proof.Check{
		Key: key.Public, Checkpoints: []string{key.Sign(head)}, Scratch: scratch.In(dir), Progress: share(progress, 0.6, 1),
	}
	if _, err := check.Ledger(ctx, to); err != nil {
		return head, fmt.Errorf("the copy does not verify: %w", err)
	}
	return head, nil
}

// holdsCopy refuses a store that holds anything but what an earlier try at this migration left there.
func holdsCopy(ctx context.Context, b store.Backend, key *ledger.Key, head tlog.Tree) error {
	return store.View(ctx, b, func(tx *store.Tx) error {
		if identityOf(tx).Key != key.Public || (ledger.Log{Tx: tx}).Tree().Head() != head {
			return fmt.Errorf("%w, and it is not this one as it is now; name an empty database", pgstore.ErrOccupied)
		}
		return nil
	})
}
