package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger/store"
)

// Rebuild makes anew the views of a ledger whose daemon is not running.
func Rebuild(ctx context.Context, dir datadir.Dir, c *config.Config, progress func(float64)) error {
	return Offline(ctx, dir, c, func(backend store.Backend) error {
		if err := dir.Stamp(); err != nil {
			return err
		}
		return view.Rebuild(ctx, backend, progress)
	})
}

// upgrade rebuilds the views if they need it, and ends without an error if the daemon is stopped. If that takes more than a
// moment it calls answer, so that status and stop reach the daemon meanwhile.
func upgrade(ctx context.Context, o Options, backend store.Backend, address datadir.Address, answer func()) error {
	steps, log := 0, logProgress(o.Log)
	err := view.Upgrade(ctx, backend, func(part float64) {
		if steps++; steps == 2 { // an empty ledger takes one
			address.Rebuilding = true
			if err := o.Dir.Publish(address); err != nil {
				o.Log.Warn("status and stop cannot find the daemon until it has rebuilt the views", "error", err)
			}
			answer()
		}
		log(part)
	})
	if err != nil && ctx.Err() != nil {
		o.Log.Info("stopped while rebuilding the views; the next start goes on from there")
		return nil
	}
	return err
}

// logProgress logs how far a rebuild is: once it is clear that one step will not do, then every few seconds.
func logProgress(log *slog.Logger) func(float64) {
	var next time.Time
	return func(part float64) {
		if part > 0 && time.Now().After(next) {
			log.Info("rebuilding the views from the log", "done", fmt.Sprintf("%.0f%%", 100*part))
			next = time.Now().Add(5 * time.Second)
		}
	}
}

// share returns the progress function of a step that covers one stretch of a longer task.
func share(progress func(float64), from, to float64) func(float64) {
	return func(part float64) { progress(from + part*(to-from)) }
}
