package cli

import (
	"errors"
	"fmt"

	"kept/ledgerd/internal/daemon"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/text/display"
)

type migrateCmd struct {
	To string `arg:"" help:"The postgres:// URL of an empty database." name:"url"`
}

func (migrateCmd) Help() string {
	return "Stop the daemon first. The ledger is verified before and after the copy; only then does ledgerd.toml name the database. " +
		"The embedded store is set aside, not deleted.\n\n" +
		examples("ledgerd stop && ledgerd migrate postgres://kept@db.example.com/kept && ledgerd start")
}

func (c *migrateCmd) Run(a *app) error {
	settings, err := a.config()
	if err != nil {
		return err
	}
	if settings.Store, err = config.ParseStore(c.To); err != nil {
		return errors.New("give the database as a URL, such as postgres://kept@db.example.com/kept")
	}
	switch {
	case a.URL != "":
		return errors.New("migrate works on a data directory, not through --url; run it where the ledger is")
	case a.dir.Claimed():
		return errors.New("the daemon is running; end it with ledgerd stop, then migrate")
	case !a.dir.Has(datadir.Store):
		return fmt.Errorf("%s holds no embedded ledger to move", a.dir)
	}
	show, done := percent("Moving")
	moved, err := daemon.Migrate(a.ctx, a.dir, settings, show)
	done()
	if err != nil {
		return fmt.Errorf("the ledger was not moved: %w", err)
	}
	return a.result(moved, func() {
		a.say("Moved and verified %s; the root is still %s. Next: ledgerd start", display.Count(moved.Entries, "entry"), moved.Root)
		a.say("The embedded store is in %s, out of erase's reach; delete it when you no longer need it.", moved.Replaced)
	})
}
