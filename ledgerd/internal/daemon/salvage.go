package daemon

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
	"kept/ledgerd/internal/watch/alert"
)

// takeOver readies a restored ledger for its directory. It gains the alerts that nobody has had from the ledger that
// it replaces, and its gateway may turn out to have another id.
func takeOver(ctx context.Context, dir datadir.Dir, restored store.Backend) error {
	settings, err := config.Load(dir.Path(datadir.Settings), config.Settings{})
	if err != nil { // they only decide how a time is spelled
		settings = new(config.Default())
	}
	options := writer.Options{Store: restored, Config: settings, Log: slog.New(slog.DiscardHandler), Now: time.Now}
	w := writer.New(options)
	running, stop := context.WithCancel(ctx)
	var writing sync.WaitGroup
	defer writing.Wait()
	defer stop()
	writing.Go(func() { w.Run(running) })
	if err := alert.Salvage(ctx, w, unheardIn(ctx, dir, options)); err != nil {
		return err
	}
	return w.Do(ctx, func(tx *writer.Tx) error {
		roster.MarkRestored(tx.State)
		return nil
	})
}

// unheardIn returns none if the store is damaged, which is a common reason for a restore.
func unheardIn(ctx context.Context, dir datadir.Dir, o writer.Options) []alert.Unheard {
	if !dir.Has(datadir.Store) {
		return nil
	}
	old, err := badgerstore.Open(dir.Path(datadir.Store))
	if err != nil {
		return nil
	}
	defer old.Close()
	o.Store = old
	unheard, _ := writer.Read(
		ctx,
		writer.New(o),
		func(s writer.Snapshot) ([]alert.Unheard, error) { return alert.AllUnheard(s), nil },
	)
	return unheard
}
