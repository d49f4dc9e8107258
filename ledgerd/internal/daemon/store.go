package daemon

import (
	"context"
	"fmt"

	"kept/ledgerd/internal/config"
	"kept/ledgerd/internal/datadir"
	"kept/ledgerd/internal/store"
	"kept/ledgerd/internal/store/badgerstore"
)

func openStore(_ context.Context, dir datadir.Dir, _ *config.Config) (store.Backend, error) {
	embedded, err := badgerstore.Open(dir.Path(datadir.Store))
	if err != nil {
		return nil, fmt.Errorf("the store cannot be opened: %w\nIf it is damaged, put a backup in its place with ledgerd restore FILE", err)
	}
	return embedded, nil
}

func storeName(c *config.Config) string {
	if c.Store == "" {
		return "badger"
	}
	return "postgres"
}
