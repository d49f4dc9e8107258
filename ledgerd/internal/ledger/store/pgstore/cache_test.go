package pgstore

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"kept/host/testbed"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/tool"
)

// forgetful is a store with no cache.
type forgetful struct{ *Store }

func (f forgetful) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	f.cache = cache{}
	return f.Store.Update(ctx, decide)
}

// BenchmarkCache times a casehub_commit and its casehub_done, with and without the cache. The two take
// turns, so that a busy machine slows them alike.
func BenchmarkCache(b *testing.B) {
	server := testbed.StartPostgres(b)
	with, without := toolbox(b, open(b, server.NewDatabase(b))), toolbox(b, forgetful{open(b, server.NewDatabase(b))})
	keepPromise := func(tools *tool.Toolset) time.Duration {
		start := time.Now()
		for _, name := range []string{"casehub_commit", "casehub_done"} {
			_, err := tools.Call(b.Context(), "", tool.Named(name), []byte(`{"agentId":"main","task":"send the invoice"}`))
			testbed.Check(b, err)
		}
		return time.Since(start)
	}
	var cached, uncached time.Duration
	for b.Loop() {
		cached += keepPromise(with)
		uncached += keepPromise(without)
	}
	b.ReportMetric(cached.Seconds()*1000/float64(b.N), "ms-cached")
	b.ReportMetric(float64(uncached)/float64(cached), "uncached/cached")
}

func toolbox(b *testing.B, backend store.Backend) *tool.Toolset {
	gate := writer.New(writer.Options{Store: backend, Config: new(config.Default()), Log: slog.New(slog.DiscardHandler), Now: time.Now})
	go gate.Run(b.Context())
	return &tool.Toolset{Writer: gate}
}
