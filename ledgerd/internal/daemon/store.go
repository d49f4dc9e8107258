package daemon

import (
	"context"
	"errors"
	"fmt"

	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
	"kept/ledgerd/internal/ledger/store/pgstore"
)

func openStore(ctx context.Context, dir datadir.Dir, c *config.Config) (store.Backend, error) {
	if c.Store == "" {
		return openEmbedded(dir)
	}
	if err := needNoEmbeddedLedger(ctx, dir); err != nil {
		return nil, err
	}
	return pgstore.Open(ctx, c.Store)
}

// needNoEmbeddedLedger keeps a setting from leaving commitments behind, where nobody watches them.
func needNoEmbeddedLedger(ctx context.Context, dir datadir.Dir) error {
	if !dir.Has(datadir.Store) {
		return nil
	}
	embedded, err := openEmbedded(dir)
	if err != nil {
		return err
	}
	defer embedded.Close()
	return store.View(ctx, embedded, func(tx *store.Tx) error {
		if (ledger.Log{Tx: tx}).Tree().Size == 0 {
			return nil
		}
		return fmt.Errorf("%s holds an embedded ledger, and the store setting names PostgreSQL; move the ledger with ledgerd migrate URL, or drop the setting", dir)
	})
}

func openEmbedded(dir datadir.Dir) (store.Backend, error) {
	embedded, err := badgerstore.Open(dir.Path(datadir.Store))
	switch {
	case errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrFull):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("the store cannot be opened: %w\nUnless the cause is the machine's, such as a file's owner, the store is damaged. %s", err, store.Cure)
	}
	return embedded, nil
}

func storeName(c *config.Config) string {
	if c.Store == "" {
		return "badger"
	}
	return "postgres"
}
