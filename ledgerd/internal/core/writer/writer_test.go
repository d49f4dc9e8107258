package writer_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/stories/ledgertest"
)

func TestARefusedCommandLeavesNoTraceInItsGroup(t *testing.T) {
	l, refused := ledgertest.New(t, "", slog.DiscardHandler), errors.New("refused")
	var callers sync.WaitGroup
	for n := range 200 {
		callers.Go(func() {
			var want error
			if n%2 == 1 {
				want = refused
			}
			got := l.Do(t.Context(), func(tx *writer.Tx) error {
				tx.Append(&entry.Entry{Kind: entry.Status, Text: tx.StoreText("words")})
				return want
			})
			if !errors.Is(got, want) {
				t.Errorf("command %d: got %v, want %v", n, got, want)
			}
		})
	}
	callers.Wait()
	if verified, err := l.Verify(); err != nil || verified.Size != 100 {
		t.Errorf("%d entries: %v", verified.Size, err)
	}
	l.Look(t, func(s writer.Snapshot) {
		texts := 0
		for range s.Tx.Rows(store.Texts, store.Under("")) {
			texts++
		}
		if texts != 100 {
			t.Errorf("%d texts, want 100", texts)
		}
	})
}

func TestACommandThatPanicsIsRefusedAlone(t *testing.T) {
	l := ledgertest.New(t, "", slog.DiscardHandler)
	err := l.Do(t.Context(), func(tx *writer.Tx) error {
		tx.Append(&entry.Entry{Kind: entry.Status})
		panic("a bug")
	})
	if err == nil {
		t.Error("it succeeded")
	}
	ledgertest.Must(t, l.Do(t.Context(), func(tx *writer.Tx) error {
		tx.Append(&entry.Entry{Kind: entry.Status})
		return nil
	}))
	if verified, err := l.Verify(); err != nil || verified.Size != 2 {
		t.Errorf("%d entries: %v", verified.Size, err)
	}
	l.Look(t, func(s writer.Snapshot) {
		if first := s.Entry(1); first.Alert != entry.AlertDamaged {
			t.Errorf("in place of the alert about the bug, the ledger has %+v", first)
		}
	})
}

func TestACommandWhoseCallerHasGoneDoesNotRun(t *testing.T) {
	l := ledgertest.New(t, "", slog.DiscardHandler)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var ran atomic.Bool
	for range 20 {
		if err := l.Do(ctx, func(*writer.Tx) error { ran.Store(true); return nil }); !errors.Is(err, context.Canceled) || ran.Load() {
			t.Fatalf("ran %v: %v", ran.Load(), err)
		}
	}
}
