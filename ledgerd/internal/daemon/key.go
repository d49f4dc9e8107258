package daemon

import (
	"cmp"
	"context"
	"fmt"

	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/pgstore"
)

func keyFile(dir datadir.Dir, c *config.Config) string {
	return cmp.Or(c.KeyFile, dir.Path(datadir.SigningKey))
}

func readKey(dir datadir.Dir, c *config.Config) (*ledger.Key, error) {
	private, err := datadir.ReadText(keyFile(dir, c))
	if err != nil {
		return nil, err
	}
	return ledger.ParseKey(private)
}

func makeKey(dir datadir.Dir) (*ledger.Key, error) {
	private, err := ledger.GenerateKey()
	if err != nil {
		return nil, err
	}
	if err := dir.Write(datadir.SigningKey, private); err != nil {
		return nil, err
	}
	return ledger.ParseKey(private)
}

// needNoOtherKey keeps --accept-loss from replacing a key that is not lost, since other daemons are signing with it.
func needNoOtherKey(ctx context.Context, o Options, backend store.Backend) error {
	shared, ok := backend.(*pgstore.Store)
	if !ok {
		return nil
	}
	var known identity
	err := store.View(ctx, backend, func(tx *store.Tx) error {
		known = identityOf(tx)
		return nil
	})
	if err != nil {
		return err
	}
	if key, unread := readKey(o.Dir, o.Config); unread == nil && key.Public == known.Key {
		return nil
	}
	others, err := shared.Watchers(ctx)
	if err == nil && others > 0 {
		err = fmt.Errorf("another daemon is serving the ledger %s, so its key is not lost; copy that daemon's signing.key to %s. "+
			"Nothing was changed", known.Key, o.Dir)
	}
	return err
}
