package proof

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"syscall"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Check is what a whole ledger is compared with.
type Check struct {
	Key         string
	Checkpoints []string
	// Scratch opens an empty store, beside the one being checked, in which the views are built again. That
	// takes about as much room as the store. Without it, only the log is checked.
	Scratch func(beside store.Backend) (store.Backend, error)
	// Progress, if set, is told now and then how far the check is, from 0 to 1.
	Progress func(float64)
}

// ErrUnfinished means that a check found no damage as far as it got.
var ErrUnfinished = errors.New("no damage was found, but the check could not finish")

// EntriesShare is about the part of a check's time that the entries take. The views take the rest.
const EntriesShare = 0.3

// Ledger checks one snapshot of a store: each entry, text, name and node of the tree, each checkpoint, and that
// the views are what the entries make.
func (c Check) Ledger(ctx context.Context, b store.Backend) (v Verified, err error) {
	if c.Progress == nil {
		c.Progress = func(float64) {}
	}
	if err := store.Inspect(ctx, b); err != nil {
		return v, err
	}
	err = store.View(ctx, b, func(tx *store.Tx) error {
		if v, err = c.entries(ctx, ledger.Log{Tx: tx}); err != nil {
			return err
		}
		if c.Scratch == nil || !view.Of(tx).Current() { // such views are rebuilt before anything reads them
			v.ViewsPending = true
			return nil
		}
		if err = c.views(ctx, b, tx, v.Size); errors.Is(err, store.ErrFull) || errors.Is(err, syscall.ENOSPC) {
			return fmt.Errorf("%w: all %d entries are whole, but there is no room to check the views (%w)", ErrUnfinished, v.Size, err)
		}
		return err
	})
	return v, err
}

func (c Check) entries(ctx context.Context, l ledger.Log) (Verified, error) {
	a, err := newAudit(c.Key, c.Checkpoints)
	if err != nil {
		return Verified{}, err
	}
	saved, names := l.Tree(), newNameAudit(l)
	nextNodes, stop := iter.Pull2(store.Scan[[]tlog.Hash](l.Tx, store.Hashes, ledger.NodeRows))
	defer stop()
	for leaf := range l.Leaves() {
		var key string
		var kept, nodes []tlog.Hash
		hasNodes := leaf.Entry != nil || ledger.KeepsNodes(leaf.Seq)
		if hasNodes {
			key, kept, _ = nextNodes()
		}
		if leaf.Entry == nil {
			nodes, err = a.omit(leaf.Hash)
		} else {
			nodes, err = a.add(leaf.Entry, firstOf(kept), func(e *entry.Entry) *text {
				names.add(e)
				return textOf(l, e)
			})
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return Verified{}, err
		}
		if leaf.Seq != a.tree.Size || hasNodes && (key != store.Number(leaf.Seq) || !slices.Equal(nodes, kept)) {
			return Verified{}, fmt.Errorf("the tree is damaged at entry %d", a.tree.Size)
		}
		if a.tree.Size%4096 == 0 {
			c.Progress(EntriesShare * float64(a.tree.Size) / float64(max(saved.Size, a.tree.Size)))
		}
	}
	v, err := a.finish("ledger", saved.Size)
	if err == nil && (saved.Size != a.tree.Size || !slices.Equal(saved.Peaks, a.tree.Peaks)) {
		err = fmt.Errorf("the stored head, of %d entries, is not that of the ledger's %d", saved.Size, a.tree.Size)
	}
	return v, cmp.Or(err, names.finish())
}

func firstOf(nodes []tlog.Hash) (leaf tlog.Hash) {
	if len(nodes) > 0 {
		return nodes[0]
	}
	return leaf
}

func (c Check) views(ctx context.Context, b store.Backend, stored *store.Tx, size int64) (err error) {
	scratch, err := c.Scratch(b)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()

	for replayed := int64(0); replayed < size; {
		err := store.Update(ctx, scratch, func(tx *store.Tx) error {
			replayed = view.Of(tx).Replay(ledger.Log{Tx: stored}, replayed)
			return ctx.Err()
		})
		if err != nil {
			return fmt.Errorf("building the views again: %w", err)
		}
		c.Progress(EntriesShare + (1-EntriesShare)*float64(replayed)/float64(size))
	}
	return store.View(ctx, scratch, func(rebuilt *store.Tx) error {
		for _, t := range store.ViewTables() {
			if key, differs := firstDifference(stored.Rows(t, store.Under("")), rebuilt.Rows(t, store.Under(""))); differs {
				return fmt.Errorf("the entries are whole, but row %s of the view %s is not what they make; ledgerd rebuild mends that", key, t)
			}
		}
		return nil
	})
}

func firstDifference(stored, rebuilt iter.Seq[store.Row]) (key string, differs bool) {
	next, stop := iter.Pull(rebuilt)
	defer stop()
	for row := range stored {
		want, more := next()
		if !more {
			return row.Key, true
		}
		if row.Key != want.Key || !bytes.Equal(row.Value, want.Value) {
			return min(row.Key, want.Key), true
		}
	}
	want, more := next()
	return want.Key, more
}
