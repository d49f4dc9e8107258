package writer

import (
	"context"
	"time"

	"kept/ledgerd/internal/ledger/store"
)

// Bulk runs a read that lasts as long as its client takes, such as an export. The store is not scrubbed meanwhile.
func (w *Writer) Bulk(ctx context.Context, read func(context.Context) error) error {
	w.bulk.RLock()
	defer w.bulk.RUnlock()
	return read(store.ForBulk(ctx))
}

// Inspect verifies the store's files. Call it before a read of the whole ledger, which must not take a
// part for the whole.
func (w *Writer) Inspect(ctx context.Context) error {
	return store.Inspect(ctx, w.Store)
}

// Scrub removes what deleted rows left in the store's files. It waits for bulk reads first, and holds nothing up while it does.
func (w *Writer) Scrub(ctx context.Context, also ...store.Table) error {
	for !w.bulk.TryLock() {
		select {
		case <-time.After(settleTime):
		case <-w.stopped:
			return ErrStopped
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer w.bulk.Unlock()
	return w.Store.Scrub(ctx, also...)
}
