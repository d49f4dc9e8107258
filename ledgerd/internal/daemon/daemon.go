// Package daemon puts the parts together: it opens a data directory, proves that its ledger is the one that
// was left there, and serves it until it is told to stop.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"kept/ledgerd/internal/core/prune"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/api"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/alert"
	"kept/ledgerd/internal/watch/check"
	"kept/ledgerd/internal/watch/heartbeat"
	"kept/ledgerd/internal/watch/watchdog"
)

// Options say how to run.
type Options struct {
	Dir     datadir.Dir
	Config  *config.Config
	Version string
	Log     *slog.Logger
	Now     func() time.Time
	// Managed marks a daemon that `ledgerd start` began.
	Managed bool
	// AcceptLoss goes on from a ledger that has lost its end or its key, and records that it did.
	AcceptLoss bool
}

// Serve runs until ctx ends or the operator says stop.
func Serve(ctx context.Context, o Options) error {
	release, err := o.Dir.Claim()
	if err != nil {
		return err
	}
	defer release()
	started := false
	l, err := openLedger(ctx, o)
	if err == nil {
		err = errors.Join(serve(ctx, o, l, func() { started = true }), l.close())
	}
	if err != nil && !started {
		tell(ctx, o.Dir, o.Config.Alerts, err)
	}
	return err
}

func serve(ctx context.Context, o Options, l *opened, started func()) (err error) {
	room, err := connectionLimit()
	if err != nil {
		return err
	}
	listener, url, err := listen(o.Config)
	if err != nil {
		return err
	}
	defer listener.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	w := writer.New(writer.Options{Store: l.store, Config: o.Config, Log: o.Log, Now: o.Now, Sign: l.key.Sign, Committed: func(checkpoint string) {
		if err := l.checkpoints.Write(checkpoint); err != nil {
			o.Log.Error("the latest checkpoint was not kept", "error", err)
		}
	}})
	guard, outbox := &access.Guard{Writer: w}, alert.New(w, l.key.Sign)
	if err := readTokens(o.Dir, guard); err != nil {
		return err
	}
	settings := newLiveSettings(o, w, outbox.Notify)
	watch := &watchdog.Watchdog{Writer: w, Notify: outbox.Notify}
	beat := &heartbeat.Heartbeat{Writer: w, Outbox: outbox, Sign: l.key.Sign, Watching: watch.Watching}
	coders := newCoders(o, w, outbox, l.key)
	handler, err := api.New(api.Options{
		Writer: w, Guard: guard, Outbox: outbox, Key: l.key, Dir: o.Dir, Stop: stop, SettingsProblem: settings.problem.Load, BeatRefused: beat.Refused,
		Coders: coders,
		Daemon: report.Daemon{Version: o.Version, URL: url, Store: storeName(o.Config), StartedAt: writer.Instant(o.Now()), Key: l.key.Public},
	})
	if err != nil {
		return err
	}

	var parts sync.WaitGroup
	var served error
	address := datadir.Address{URL: url, PID: os.Getpid(), Version: o.Version, Managed: o.Managed, Certificate: o.Config.TLSCert}
	answer := sync.OnceFunc(func() {
		parts.Go(func() {
			defer stop()
			served = serveHTTP(ctx, listener, handler, room, o.Log)
		})
	})
	defer func() {
		stop()
		parts.Wait()
		err = errors.Join(err, served, o.Dir.Withdraw())
	}()
	parts.Go(func() { w.Run(ctx) })
	parts.Go(func() { followTokens(ctx, o, guard) })
	if err := upgrade(ctx, o, l.store, address, answer); err != nil || ctx.Err() != nil {
		return err
	}

	// Neither must keep a daemon on a full disk from serving reads and alerts.
	if err := errors.Join(outbox.Register(ctx), work.FinishErasing(ctx, w)); err != nil {
		o.Log.Error("the store could not be written at the start", "error", err)
	}
	parts.Go(func() { outbox.Run(ctx) })
	parts.Go(func() { watch.Run(ctx) })
	parts.Go(func() { beat.Run(ctx) })
	parts.Go(func() { check.Run(ctx, w) })
	parts.Go(func() { coders.Run(ctx) })
	parts.Go(func() { prune.Run(ctx, w) })

	if err := o.Dir.Publish(address); err != nil {
		return err
	}
	started()
	noteStart(o)
	parts.Go(func() { settings.run(ctx) })
	o.Log.Info("serving", "url", url, "data", string(o.Dir), "version", o.Version)
	answer()
	<-ctx.Done()
	return nil
}
