package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/ledger/store"
)

// Offline runs use on the store of a data directory whose daemon is not running.
func Offline(ctx context.Context, dir datadir.Dir, c *config.Config, use func(store.Backend) error) error {
	if c.Store == "" && !dir.Has(datadir.Store) && !dir.Has(datadir.Checkpoint) {
		return fmt.Errorf("%s holds no ledger; give the daemon's directory with --data", dir)
	}
	release, err := dir.Claim()
	if err != nil {
		return err
	}
	defer release()
	backend, err := openStore(ctx, dir, c)
	if err != nil {
		return err
	}
	return errors.Join(use(backend), backend.Close())
}

// PublicKey returns the key that verifies a data directory's ledger.
func PublicKey(dir datadir.Dir, c *config.Config) (string, error) {
	key, err := readKey(dir, c)
	if err != nil {
		return "", fmt.Errorf("there is no key to verify with (%w); give the ledger's public key with --key, as ledgerd status shows it", err)
	}
	return key.Public, nil
}

// Verify checks the ledger of a daemon that is not running.
func Verify(ctx context.Context, dir datadir.Dir, c *config.Config, check proof.Check) (v proof.Verified, err error) {
	opened := false
	err = Offline(ctx, dir, c, func(backend store.Backend) (err error) {
		opened = true
		own, keyErr := PublicKey(dir, c)
		if check.Key = cmp.Or(check.Key, own); check.Key == "" {
			return keyErr
		}
		v, err = verifyOwn(ctx, dir, backend, check)
		return err
	})
	if !opened && errors.Is(err, store.ErrFull) {
		err = fmt.Errorf("%w: %w", proof.ErrUnfinished, err)
	}
	return v, err
}

// verifyOwn checks a data directory's store, also against the last checkpoint that was saved in that directory.
func verifyOwn(ctx context.Context, dir datadir.Dir, backend store.Backend, check proof.Check) (proof.Verified, error) {
	last, err := dir.LastCheckpoint()
	if err != nil {
		return proof.Verified{}, err
	}
	if last != "" {
		check.Checkpoints = append(check.Checkpoints, last)
	}
	return check.Ledger(ctx, backend)
}
