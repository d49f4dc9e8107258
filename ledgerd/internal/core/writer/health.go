package writer

import (
	"context"
	"errors"
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/store"
)

// probeKey is the row that is written only to learn whether a write succeeds.
const probeKey = "probe"

// health is what the latest transactions have shown of the store.
type health struct {
	wroteAt time.Time
	failure error // of the last transaction that had anything to store
	// appendFailed says that entries could not be stored, and none has been since.
	appendFailed bool
	// faults is what has been set aside, and is not in the ledger yet.
	faults []store.Fault
}

// Check reports why the ledger cannot be written. It returns nil only if a write has succeeded within the given time
// and none has failed since, and makes a write of its own if it must.
func (w *Writer) Check(ctx context.Context, within time.Duration) error {
	if err := w.Store.Check(ctx); err != nil {
		return err
	}
	h := w.healthNow()
	if h.failure == nil && !h.appendFailed && w.Now().Sub(h.wroteAt).Abs() < within {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, groupTimeout)
	defer cancel()
	return w.Do(ctx, func(tx *Tx) error {
		tx.Tx.Put(store.Meta, probeKey, tx.Now)
		// A database may take a small row and refuse the log's. Storing the last entry again asks it, and changes nothing.
		if last := tx.Tree().Size; h.appendFailed && last > 0 {
			tx.Tx.PutRaw(store.Entries, store.Number(last), tx.Leaf(last))
		}
		tx.probedLog = h.appendFailed
		return nil
	})
}

// Failure is why the last write failed, or nil if it succeeded.
func (w *Writer) Failure() error {
	return w.healthNow().failure
}

func (w *Writer) healthNow() health {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.health
}

func (w *Writer) noteCommit(did outcome, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch h := &w.health; {
	case errors.Is(err, view.ErrRebuilding):
	case err != nil:
		h.failure, h.appendFailed = err, h.appendFailed || did.grew
	case did.wrote:
		h.failure, h.wroteAt = nil, w.Now()
		h.appendFailed = h.appendFailed && !did.grew && !did.probedLog
	}
}
