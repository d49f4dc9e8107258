package prune

import (
	"context"
	"fmt"

	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/store"
)

// leftover is what removed turns have left behind. It is written with each removal, so that no kill loses it.
type leftover struct {
	// Entries counts those that were removed since the store was last written anew.
	Entries int64 `json:"entries"`
	// Names says that some names may have lost their last entry.
	Names bool `json:"names"`
	// Asked says that the operator asked for a removal, and so expects its room at once.
	Asked bool `json:"asked"`
}

var leftovers = working.Pruning[leftover]()

const leftoverKey = "prune/leftover"

func noteRemoval(tx *writer.Tx, entries int, asked bool) {
	was := leftovers.GetOrZero(tx.State, leftoverKey)
	leftovers.Put(tx.State, leftoverKey, leftover{Entries: was.Entries + int64(entries), Names: true, Asked: was.Asked || asked})
}

// worthRewriting reports whether to write the store anew. Unless the operator asked, a fifth of its entries must have gone,
// since the store uses a day's room again by itself.
func (l leftover) worthRewriting(stored int64) bool {
	return l.Asked || l.Entries > 0 && l.Entries >= (stored+l.Entries)/5
}

// finish completes a prune that has removed turns, whether just now or before a failure or a crash.
func finish(ctx context.Context, w *writer.Writer) error {
	var found leftover
	rewrite, err := writer.Read(ctx, w, func(s writer.Snapshot) (bool, error) {
		found = leftovers.GetOrZero(s.State, leftoverKey)
		return found.worthRewriting(s.Tree().Size - s.PrunedEntries()), nil
	})
	if err != nil || !found.Names && !rewrite {
		return err
	}
	if err := dropNames(ctx, w); err != nil {
		return err
	}
	left := leftover{Entries: found.Entries}
	if rewrite {
		if err := w.Scrub(ctx, store.Entries, store.Hashes, store.Evidence); err != nil {
			return fmt.Errorf("the turns are removed, but their room is not given back until prune is run again or the daemon restarts: %w", err)
		}
		w.Log.Info("gave back the room of pruned turns", "entries", found.Entries)
		left = leftover{}
	}
	return w.Do(ctx, func(tx *writer.Tx) error {
		if leftovers.GetOrZero(tx.State, leftoverKey) == found { // or else another prune has removed more, and will finish
			leftovers.Put(tx.State, leftoverKey, left)
		}
		return nil
	})
}
