package alert_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/watch/heartbeat"
)

// readOnly is a store that answers every read and check, and can be made to fail each commit.
type readOnly struct {
	store.Backend
	failing atomic.Bool
}

func (b *readOnly) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	return b.Backend.Update(ctx, func(s store.Snapshot) ([]store.Write, error) {
		writes, err := decide(s)
		if len(writes) > 0 && b.failing.Load() {
			return nil, errors.New("could not commit")
		}
		return writes, err
	})
}

func TestTheHeartbeatStopsWhenKeptFailsAtItsJob(t *testing.T) {
	for name, fault := range map[string]func(r *rig, on bool){
		"a store that cannot commit": func(r *rig, on bool) { r.Store.(*readOnly).failing.Store(on) },
		"alerts that reach nobody": func(r *rig, on bool) {
			if r.answer = nil; on {
				r.answer = down
				r.neglect(1)
			}
		},
		"a receiver that fails its test": func(r *rig, on bool) {
			if r.answer = nil; on {
				r.answer = down
				r.outbox.Test(r.t.Context())
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, hook("phone"))
			var beats atomic.Int64
			monitor := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
				if body, _ := io.ReadAll(request.Body); strings.HasPrefix(string(body), "kept/") {
					beats.Add(1)
				}
			}))
			defer monitor.Close()
			r.Config().Heartbeat = monitor.URL
			h := &heartbeat.Heartbeat{Writer: r.Writer, Outbox: r.outbox, Sign: r.key.Sign, Watching: r.watchdog.Watching}
			beatsIn := func(d time.Duration) int64 {
				for range d / (5 * time.Second) {
					r.pass(5 * time.Second)
					_ = h.Step(t.Context()) // the monitor's count is the result
				}
				return beats.Swap(0)
			}

			well := beatsIn(5 * time.Minute)
			fault(r, true)
			beatsIn(time.Minute)
			failing := beatsIn(5 * time.Minute)
			fault(r, false)
			if mended := beatsIn(3 * time.Minute); well != 5 || failing != 0 || mended < 2 {
				t.Errorf(
					"%d beats in five good minutes, %d from a minute after the fault, and %d in three after its end",
					well,
					failing,
					mended,
				)
			}
		})
	}
}

// The clock lets the trouble last.
func TestAStoreThatCannotCommitIsOneNotice(t *testing.T) {
	r := newRig(t, hook("phone"))
	r.Store.(*readOnly).failing.Store(true)
	r.pass(10 * time.Minute)
	if len(r.taken) != 1 || r.Check(t.Context(), time.Second) == nil {
		t.Fatalf("got %q", r.got("phone"))
	}
	r.Store.(*readOnly).failing.Store(false)
	r.pass(time.Minute)
	wantOnce(t, r.got("phone"), "cannot write its ledger", "works again")
}

func TestTheHeartbeatStopsWithTheWatchdog(t *testing.T) {
	r := newRig(t, hook("phone"))
	monitor := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer monitor.Close()
	r.Config().Heartbeat = monitor.URL
	h := &heartbeat.Heartbeat{Writer: r.Writer, Outbox: r.outbox, Sign: r.key.Sign, Watching: r.watchdog.Watching}
	r.pass(time.Second)
	must(t, h.Step(t.Context()))
	r.elapsed.Add(int64(time.Minute))
	if err := h.Step(t.Context()); err == nil || !strings.Contains(err.Error(), "not being watched") {
		t.Errorf("got %v", err)
	}
}
