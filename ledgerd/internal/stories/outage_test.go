package stories

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/stories/ledgertest"
)

var errAway = errors.New("the database is away")

// failing is a real store that, while it is down, fails in the middle of an event: when its turn is read.
type failing struct {
	store.Backend
	down atomic.Bool
}

type turnless struct{ store.Snapshot }

func (s turnless) Get(t store.Table, key string) ([]byte, error) {
	if t == store.Turns {
		return nil, errAway
	}
	return s.Snapshot.Get(t, key)
}

func (f *failing) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	return f.Backend.Update(ctx, func(s store.Snapshot) ([]store.Write, error) {
		if f.down.Load() {
			s = turnless{s}
		}
		return decide(s)
	})
}

func TestAStoreThatFailsSetsNoEventAside(t *testing.T) {
	l := ledgertest.New(t, "", slog.DiscardHandler)
	backend, options := &failing{Backend: l.Store}, l.Options
	options.Store = backend
	w := writer.New(options)
	go w.Run(t.Context())
	turn := uuid.NewString()
	send := func() error {
		batch := wire.Batch{Protocol: wire.Protocol, Gateway: "g", Boot: "b", Events: []wire.Event{{Seq: 1, Kind: wire.TurnStarted, Agent: "main", Turn: turn}}}
		_, err := recorder.Recorder{Writer: w}.Take(t.Context(), "", &batch)
		return err
	}

	backend.down.Store(true)
	if err := send(); !errors.Is(err, errAway) {
		t.Fatalf("the batch got %v, so the plugin would not send it again", err)
	}
	backend.down.Store(false)
	ledgertest.Must(t, send())
	l.Look(t, func(s writer.Snapshot) {
		if s.Turn(turn) == nil || s.Len(view.Gaps) > 0 || s.AlertCount() > 0 {
			t.Errorf("turn %v, %d gaps, %d alerts", s.Turn(turn), s.Len(view.Gaps), s.AlertCount())
		}
	})
}
