package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"kept/ledgerd/internal/daemon"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/text/display"
)

type receiptCmd struct {
	idArg
	Bare bool `help:"Leave out the tool calls behind its verdict, so that release 0.1.0 can verify it."`
}

func (receiptCmd) Help() string {
	return examples("ledgerd receipt 3f2a9c1e > receipt.json")
}

func (c *receiptCmd) Run(a *app) error {
	_, err := a.download(fmt.Sprintf("%s?bare=%t", c.path("receipt"), c.Bare), a.out, func(string) {})
	return err
}

type exportCmd struct {
	Format string `help:"jsonl, which verify accepts, or csv." enum:"jsonl,csv" default:"jsonl"`
	CSV    bool   `help:"The same as --format csv." name:"csv"`
}

func (exportCmd) Help() string {
	return examples("ledgerd export > ledger.jsonl", "ledgerd export --csv > commitments.csv")
}

func (c *exportCmd) Run(a *app) error {
	if c.CSV {
		c.Format = "csv"
	}
	show, done := func(string) {}, func() {}
	if a.width == 0 { // on a terminal, the output is its own progress
		show, done = progress("Exporting")
	}
	defer done()
	_, err := a.download("/v1/export?format="+c.Format, a.out, show)
	return err
}

// download copies a route's answer to w, and returns its size.
func (a *app) download(path string, w io.Writer, show func(string)) (size int64, err error) {
	c, err := a.client()
	if err != nil {
		return 0, err
	}
	body, err := c.Open(a.ctx, http.MethodGet, path, nil)
	if err != nil {
		return 0, err
	}
	defer body.Close()
	for {
		n, err := io.CopyN(w, body, 1<<20)
		if size += n; errors.Is(err, io.EOF) {
			return size, nil
		}
		if err != nil {
			return size, fmt.Errorf("the copy is not whole: %w", err)
		}
		show(fmt.Sprint(size>>20, " MiB"))
	}
}

type backupCmd struct {
	File string `arg:"" help:"Where to save it."`
}

func (backupCmd) Help() string {
	return "The daemon goes on running. The file holds the signing key and the tokens: keep it private.\n\n" + examples("ledgerd backup kept.backup")
}

func (c *backupCmd) Run(a *app) error {
	file, err := renameio.NewPendingFile(c.File, renameio.WithPermissions(0o600))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // there is nothing to clean up after a success
	show, done := progress("Saving")
	size, err := a.download("/v1/backup", file, show)
	done()
	if err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	if err := durable.Sync(filepath.Dir(c.File)); err != nil {
		return err
	}
	return a.result(map[string]any{"file": c.File, "bytes": size}, func() {
		a.say("Saved %s (%d KiB). It holds the signing key and the tokens: keep it private.", c.File, size>>10+1)
	})
}

type restoreCmd struct {
	File string `arg:"" help:"A file that backup made."`
}

func (restoreCmd) Help() string {
	return "Stop the daemon first. The backup is verified before anything changes, and a ledger that is there is set aside, not deleted.\n\n" +
		examples("ledgerd stop && ledgerd restore kept.backup && ledgerd start")
}

func (c *restoreCmd) Run(a *app) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	if a.dir.Claimed() {
		return errors.New("the daemon is running; end it with ledgerd stop, then restore")
	}
	if settings, err := a.config(); err == nil && settings.Store != "" {
		return errors.New("this data directory's ledger is in PostgreSQL; restore into a new directory with --data, then move it with ledgerd migrate")
	}
	if a.dir.Has(datadir.Store) && !a.confirm(fmt.Sprintf("%s already holds a ledger. Set it aside for the backup's?", a.dir)) {
		return errDeclined
	}
	show, done := percent("Restoring")
	restored, err := daemon.Restore(a.ctx, a.dir, file, show)
	done()
	if err != nil {
		return fmt.Errorf("%s was not restored: %w", c.File, err)
	}
	return a.result(restored, func() {
		a.say("Restored and verified %s. Next: ledgerd start", display.Count(restored.Entries, "entry"))
		if restored.Replaced != "" {
			a.say("The ledger that was there is in %s; delete it when you no longer need it.", restored.Replaced)
		}
	})
}
