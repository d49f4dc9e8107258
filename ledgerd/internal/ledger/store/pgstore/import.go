package pgstore

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/jackc/pgx/v5"

	"kept/ledgerd/internal/ledger/store"
)

// ErrOccupied means that a store to be filled already holds a ledger.
var ErrOccupied = errors.New("the database already holds a ledger")

// Import copies src into an empty store. It is one transaction, so no daemon can ever find half a ledger.
func (s *Store) Import(ctx context.Context, src store.Backend) error {
	return within(ctx, s.writer, func(conn *pgx.Conn) error {
		if _, err := lock(ctx, conn); err != nil {
			return err
		}
		switch rows, err := (snapshot{ctx, conn}).Scan(store.Meta, store.Under(""), 1); {
		case err != nil:
			return err
		case len(rows) > 0:
			return ErrOccupied
		}
		err := store.View(ctx, src, func(tx *store.Tx) error {
			for writes := range store.Batches(tx.All(store.Tables())) {
				if err := send(ctx, conn, batchOf(writes)); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		return s.commit(ctx, conn, nil, rand.Text())
	})
}
