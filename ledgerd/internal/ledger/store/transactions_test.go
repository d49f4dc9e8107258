package store_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

func failedUpdate(t *testing.T, s subject) {
	b := s.open()
	for name, fail := range map[string]func(*store.Tx) error{
		"an error":    func(*store.Tx) error { return errChangedMind },
		"abandonment": func(tx *store.Tx) error { tx.Abandon(errChangedMind); return nil },
	} {
		err := store.Update(t.Context(), b, func(tx *store.Tx) error {
			tx.Put(store.Meta, "lost", 1)
			return fail(tx)
		})
		if !errors.Is(err, errChangedMind) {
			t.Errorf("%s came back as %v", name, err)
		}
	}
	view(t, b, func(tx *store.Tx) { tx.Put(store.Meta, "viewed", 1) })
	update(t, b, func(tx *store.Tx) { tx.Put(store.Meta, "kept", 1) })
	if got := dump(t, b); !slices.Equal(got, []string{"meta kept 1"}) {
		t.Errorf("the store holds %q", got)
	}
}

func damagedRow(t *testing.T, s subject) {
	b := s.open()
	update(t, b, func(tx *store.Tx) { tx.Put(store.Counters, "n", "not a number") })
	err := store.Update(t.Context(), b, func(tx *store.Tx) error {
		n, _ := store.Get[int](tx, store.Counters, "n")
		tx.Put(store.Counters, "n", n+1)
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "row n of counters is damaged") {
		t.Errorf("the update ended with %v", err)
	}
}

// serialUpdates numbers rows from a counter, as the ledger does. A lost update would give a number twice.
func serialUpdates(t *testing.T, s subject) {
	const writers, each = 8, 25
	daemons := s.pair()
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() {
			for range each {
				err := store.Update(t.Context(), daemons[w%2], func(tx *store.Tx) error {
					n, _ := store.Get[int64](tx, store.Counters, "n")
					tx.Put(store.Counters, "n", n+1)
					tx.Put(store.Lists, store.Number(n), w)
					return nil
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	view(t, daemons[0], func(tx *store.Tx) {
		n, _ := store.Get[int](tx, store.Counters, "n")
		if rows := len(listed(tx, store.Under(""))); n != writers*each || rows != n {
			t.Errorf("%d updates counted to %d and left %d rows", writers*each, n, rows)
		}
	})
}

func stillView(t *testing.T, s subject) {
	daemons := s.pair()
	update(t, daemons[0], func(tx *store.Tx) { tx.Put(store.Lists, "old", 1) })
	view(t, daemons[0], func(early *store.Tx) {
		early.Raw(store.Meta, "anything")
		for _, b := range daemons {
			update(t, b, func(tx *store.Tx) {
				tx.Delete(store.Lists, "old")
				tx.Put(store.Lists, "new", 1)
			})
		}
		if got := listed(early, store.Under("")); !slices.Equal(got, []string{"old"}) || early.Raw(store.Lists, "new") != nil {
			t.Errorf("a view saw later updates: %q", got)
		}
	})
}

func survivesReopening(t *testing.T, s subject) {
	b := s.open()
	update(t, b, func(tx *store.Tx) {
		tx.Put(store.Meta, "kept", 1)
		tx.Put(store.Meta, "deleted", 2)
	})
	update(t, b, func(tx *store.Tx) { tx.Delete(store.Meta, "deleted") })
	testbed.Check(t, b.Close())
	b = s.open()
	testbed.Check(t, b.Check(t.Context()))
	if got := dump(t, b); !slices.Equal(got, []string{"meta kept 1"}) {
		t.Errorf("the store holds %q", got)
	}
}
