package ledgertest

import (
	"context"
	"sync/atomic"

	"kept/ledgerd/internal/ledger/store"
)

// RowsRead returns how many rows are read while do runs. Unlike a time, that does not depend on the machine.
func (l *Ledger) RowsRead(do func()) int64 {
	before := l.rowsRead.Load()
	do()
	return l.rowsRead.Load() - before
}

// countedStore counts the rows that are read from a store.
type countedStore struct {
	store.Backend
	rows *atomic.Int64
}

func (c countedStore) View(ctx context.Context, read func(store.Snapshot) error) error {
	return c.Backend.View(ctx, func(s store.Snapshot) error { return read(countedSnapshot{s, c.rows}) })
}

func (c countedStore) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	return c.Backend.Update(ctx, func(s store.Snapshot) ([]store.Write, error) { return decide(countedSnapshot{s, c.rows}) })
}

type countedSnapshot struct {
	store.Snapshot
	rows *atomic.Int64
}

func (c countedSnapshot) Get(t store.Table, key string) ([]byte, error) {
	c.rows.Add(1)
	return c.Snapshot.Get(t, key)
}

func (c countedSnapshot) Scan(t store.Table, r store.Range, limit int) ([]store.Row, error) {
	rows, err := c.Snapshot.Scan(t, r, limit)
	c.rows.Add(int64(len(rows)))
	return rows, err
}
