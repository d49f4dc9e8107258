package prune

import (
	"context"
	"maps"
	"slices"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// namesAtOnce is how many names one transaction deletes.
const namesAtOnce = 500

// unusedNames is the stored names, by their stand-ins, that no entry up to through has.
type unusedNames struct {
	standIns map[string]bool
	through  int64
}

func (u *unusedNames) catchUp(s writer.Snapshot) {
	for row := range s.Tx.Rows(store.Entries, ledger.After(u.through)) {
		if len(u.standIns) == 0 {
			break
		}
		for standIn := range entry.StandInsIn(row.Value) {
			delete(u.standIns, standIn)
		}
	}
	u.through = s.Tree().Size
}

// dropNames deletes the names of chats, sessions and runs that only pruned entries had. The writer reads only the entries that
// have come since the log was searched.
func dropNames(ctx context.Context, w *writer.Writer) error {
	unused := unusedNames{standIns: map[string]bool{}}
	err := w.Bulk(ctx, func(ctx context.Context) error {
		_, err := writer.Read(ctx, w, func(s writer.Snapshot) (bool, error) {
			for standIn := range s.StandIns() {
				unused.standIns[standIn] = true
			}
			unused.catchUp(s)
			return true, nil
		})
		return err
	})
	for some := range slices.Chunk(slices.Collect(maps.Keys(unused.standIns)), namesAtOnce) {
		if err != nil {
			break
		}
		err = w.Do(ctx, func(tx *writer.Tx) error {
			unused.catchUp(tx.Snapshot)
			for _, standIn := range some {
				if unused.standIns[standIn] {
					tx.EraseName(standIn)
				}
			}
			return nil
		})
	}
	return err
}
