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
