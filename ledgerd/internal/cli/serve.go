package cli

import (
	"log/slog"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"kept/ledgerd/internal/daemon"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
)

type lossFlag struct {
	AcceptLoss bool `help:"Go on from a ledger that has lost entries or its key, and record that in it."`
}

type serveCmd struct {
	config.Settings
	lossFlag
	Managed bool `hidden:""`
}

func (serveCmd) Help() string {
	return "Each setting is also a key of ledgerd.toml in the data directory; a flag overrides it.\n\n" +
		examples("ledgerd serve", "ledgerd serve --grace 10m --alert ntfy://ntfy.sh/my-topic")
}

func (c *serveCmd) Run(a *app) error {
	if c.Managed {
		logToFile(a.dir)
	}
	settings, err := daemon.LoadSettings(a.ctx, a.dir, c.Settings)
	if err != nil {
		daemon.TellOfFailure(a.ctx, a.dir, settings, err)
		return err
	}
	if os.Getenv("GOGC") == "" {
		go daemon.LimitMemory(a.ctx)
	}
	var log slog.Handler = slog.NewTextHandler(os.Stderr, nil)
	if a.JSON {
		log = slog.NewJSONHandler(os.Stderr, nil)
	}
	return daemon.Serve(a.ctx, daemon.Options{
		Dir: a.dir, Config: settings, Version: Version, Log: slog.New(log), Now: time.Now, Managed: c.Managed, AcceptLoss: c.AcceptLoss,
	})
}

// logToFile gives the daemon the same log whoever starts it, a panic's last words included. If the file cannot be
// opened, as on a full disk, the log goes where it went.
func logToFile(dir datadir.Dir) {
	if log, err := openLog(dir.Path(datadir.Log)); err == nil {
		_ = unix.Dup2(int(log.Fd()), unix.Stderr)
		_ = log.Close()
	}
}
