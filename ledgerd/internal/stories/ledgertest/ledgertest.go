// Package ledgertest gives a test a real ledger in its own process, on a clock that the test moves.
package ledgertest

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/scratch"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/ledger/store/badgerstore"
	"kept/ledgerd/internal/serve/tool"
)

// Start is where each clock starts: noon on a Wednesday.
var Start = time.Date(2027, time.March, 10, 12, 0, 0, 0, time.UTC)

// Ledger is a running writer over Badger.
type Ledger struct {
	*writer.Writer
	Tools *tool.Toolset
	Key   *ledger.Key
	Dir   datadir.Dir
	// Close ends it before the test does.
	Close func()

	elapsed, rowsRead atomic.Int64
}

// New returns an empty ledger with the settings of a ledgerd.toml. Its zone is UTC, unless they name one.
func New(t testing.TB, settings string, log slog.Handler) *Ledger {
	t.Helper()
	l := &Ledger{Dir: datadir.Dir(t.TempDir())}
	Must(t, os.WriteFile(l.Dir.Path(datadir.Settings), []byte(settings), 0o600))
	c, err := config.Load(l.Dir.Path(datadir.Settings), config.Settings{})
	Must(t, err)
	if c.Location == time.Local {
		c.Location = time.UTC
	}
	private, err := ledger.GenerateKey()
	Must(t, err)
	l.Key, err = ledger.ParseKey(private)
	Must(t, err)
	backend, err := badgerstore.OpenScratch(l.Dir.Path(datadir.Store))
	Must(t, err)
	Must(t, view.Upgrade(t.Context(), backend, func(float64) {}))

	now := func() time.Time { return Start.Add(time.Duration(l.elapsed.Load())) }
	l.Writer = writer.New(writer.Options{Store: countedStore{backend, &l.rowsRead}, Config: c, Log: slog.New(log), Now: now})
	l.Tools = &tool.Toolset{Writer: l.Writer, Secret: l.Key.Secret}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { l.Run(ctx) })
	l.Close = sync.OnceFunc(func() {
		stop()
		running.Wait()
		Must(t, backend.Close())
	})
	t.Cleanup(l.Close)
	return l
}

// Move sets the clock forward, or back.
func (l *Ledger) Move(d time.Duration) {
	l.elapsed.Add(int64(d))
}

// Call calls a tool as the daemon's own site, and returns its result as a client would decode it.
func (l *Ledger) Call(name string, args map[string]string) (result map[string]any, err error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	answer, err := l.Tools.Call(context.Background(), "", tool.Named(name), raw)
	if err != nil {
		return nil, err
	}
	if raw, err = json.Marshal(answer); err == nil {
		err = json.Unmarshal(raw, &result)
	}
	return result, err
}

// Take stores a batch from a gateway of the daemon's own site.
func (l *Ledger) Take(batch *wire.Batch) error {
	_, err := recorder.Recorder{Writer: l.Writer, Fingerprint: l.Tools.Fingerprint}.Take(context.Background(), "", batch)
	return err
}

// Look reads one snapshot.
func (l *Ledger) Look(t testing.TB, read func(writer.Snapshot)) {
	t.Helper()
	_, err := writer.Read(context.Background(), l.Writer, func(s writer.Snapshot) (bool, error) {
		read(s)
		return true, nil
	})
	Must(t, err)
}

// Verify checks the whole ledger, also against checkpoints.
func (l *Ledger) Verify(checkpoints ...string) (proof.Verified, error) {
	return proof.Check{Key: l.Key.Public, Checkpoints: checkpoints, Scratch: scratch.In(l.Dir)}.Ledger(context.Background(), l.Store)
}

// Must fails the test if err is not nil.
func Must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}
