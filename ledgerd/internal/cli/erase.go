package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

var errDeclined = errors.New("nothing was changed; to go ahead without being asked, add --yes")

type eraseCmd struct{ idArg }

func (eraseCmd) Help() string {
	return "The store is written again, and writes wait meanwhile. Backups, exports, receipts and alerts that were sent are out of its reach.\n\n" +
		examples("ledgerd erase 3f2a9c1e")
}

func (c *eraseCmd) Run(a *app) error {
	daemon, err := a.client()
	if err != nil {
		return err
	}
	story, err := client.Get[report.Story](a.ctx, daemon, c.path())
	if err != nil {
		return err
	}
	if !a.confirm(fmt.Sprintf("Destroy the texts of %s, %s, for good?", display.ShortID(story.ID), display.Quote(story.Task, 80))) {
		return errDeclined
	}
	_, done := progress("Erasing")
	answer, err := daemon.Open(a.ctx, http.MethodPost, idArg{story.ID}.path("erase"), nil)
	done()
	if err != nil {
		return err
	}
	defer answer.Close()
	if a.JSON {
		_, err = io.Copy(a.out, answer)
		return err
	}
	a.say("Erased the texts of %s. Backups, exports, receipts and alerts that were sent still hold them.", story.ID)
	if aside, _ := fs.Glob(os.DirFS(string(a.dir)), "replaced-*"); aside != nil && a.URL == "" {
		a.say("So may the ledgers that were set aside in %s: %s. Delete them if you no longer need them.", a.dir, strings.Join(aside, ", "))
	}
	return nil
}
