package pgstore

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"kept/ledgerd/internal/ledger/store"
)

// View implements [store.Backend].
func (s *Store) View(ctx context.Context, read func(store.Snapshot) error) error {
	pool := s.readers
	if store.IsBulk(ctx) {
		pool = s.bulk
	}
	return within(ctx, pool, func(conn *pgx.Conn) error {
		if err := exec(ctx, conn, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"); err != nil {
			return unanswered(err)
		}
		return read(snapshot{ctx, conn})
	})
}

// snapshot reads within a connection's open transaction.
type snapshot struct {
	ctx  context.Context
	conn *pgx.Conn
}

func relation(t store.Table) string {
	return pgx.Identifier{"kept", string(t)}.Sanitize()
}

func (s snapshot) Get(t store.Table, key string) (value []byte, err error) {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	err = s.conn.QueryRow(ctx, "SELECT value::text FROM "+relation(t)+" WHERE key = $1", key).Scan(&value)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

func (s snapshot) GetAll(t store.Table, keys []string) ([]store.Row, error) {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	rows, _ := s.conn.Query(ctx, "SELECT key, value::text FROM "+relation(t)+" WHERE key = ANY($1)", keys) // collecting reports the error
	return collect(rows)
}

func (s snapshot) Scan(t store.Table, r store.Range, limit int) ([]store.Row, error) {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	order := "key"
	if r.Reverse {
		order = "key DESC"
	}
	query := "SELECT key, value::text FROM " + relation(t) + " WHERE key >= $1 AND key < $2 ORDER BY " + order + " LIMIT $3"
	rows, _ := s.conn.Query(ctx, query, r.From, r.To, limit) // collecting reports the error
	return collect(rows)
}

func collect(rows pgx.Rows) ([]store.Row, error) {
	return pgx.CollectRows(rows, func(from pgx.CollectableRow) (row store.Row, err error) {
		err = from.Scan(&row.Key, &row.Value)
		return row, err
	})
}
