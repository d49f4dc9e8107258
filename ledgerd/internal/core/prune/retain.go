package prune

import (
	"context"
	"time"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	// lookEvery is how soon a change of the setting is noticed, and retryAfter how long a pass that failed is left.
	lookEvery  = time.Second
	retryAfter = time.Hour
	// longestBetween is the most time between two passes.
	longestBetween = 24 * time.Hour
	// leap is the longest time without a pass that is believed at once. After a longer one the clock may be wrong, and
	// would make everything old. So it must first hold for this long.
	leap = 7 * 24 * time.Hour
)

// schedule is when the setting retain was last applied.
type schedule struct {
	At     time.Time     `json:"at"`
	Retain time.Duration `json:"retain"`
	// LeaptTo is what the clock showed after its last leap.
	LeaptTo time.Time `json:"leaptTo,omitzero"`
}

var schedules = working.Pruning[schedule]()

const scheduleKey = "prune/schedule"

// Run finishes a prune that was cut short, and then applies the setting retain until ctx ends.
func Run(ctx context.Context, w *writer.Writer) {
	for err := finish(ctx, w); ctx.Err() == nil; err = Retain(ctx, w) {
		pause := lookEvery
		if err != nil {
			w.Log.Error("old turns were not pruned", "error", err)
			pause = retryAfter
		}
		writer.Await(ctx, nil, pause)
	}
}

// Retain removes what is older than the setting retain allows, if it is time for that.
func Retain(ctx context.Context, w *writer.Writer) error {
	if w.Config().Retain == 0 {
		return nil
	}
	var was, next schedule
	var size, pruned int64
	due, err := writer.Read(ctx, w, func(s writer.Snapshot) (bool, error) {
		was, size, pruned = schedules.GetOrZero(s.State, scheduleKey), s.Tree().Size, s.PrunedEntries()
		next = schedule{At: s.Now, Retain: s.Config.Retain, LeaptTo: was.LeaptTo}
		return next.Retain > 0 && (was.Retain != next.Retain || s.Now.Sub(was.At).Abs() >= min(next.Retain/10, longestBetween)), nil
	})
	if err != nil || !due {
		return nil //nolint:nilerr // the watchdog tells of a store that cannot be read, and the next look comes soon
	}
	if !was.At.IsZero() && next.At.Sub(was.At) > leap {
		next.LeaptTo = next.At
	}
	if next.At.Sub(next.LeaptTo).Abs() >= leap {
		if err := removeOlder(ctx, w, next.At.Add(-next.Retain), size-pruned); err != nil {
			return err
		}
	}
	return w.Do(ctx, func(tx *writer.Tx) error {
		schedules.Put(tx.State, scheduleKey, next)
		return nil
	})
}

// removeOlder writes the store again only if a fifth of its entries went. The store uses a day's room again by itself.
func removeOlder(ctx context.Context, w *writer.Writer, before time.Time, stored int64) error {
	begin := func(*writer.Tx) *entry.Entry { return work.Watchdog.Entry(entry.Pruned, "") }
	removed, err := removeAll(ctx, w, Scope{Before: before}, func(float64) {}, begin)
	if err != nil || removed.Turns == 0 {
		return err
	}
	w.Log.Info("pruned old turns", "turns", removed.Turns, "entries", removed.Entries, "before", before)
	if err := dropNames(ctx, w); err != nil || removed.Entries < stored/5 {
		return err
	}
	return giveRoomBack(ctx, w)
}
