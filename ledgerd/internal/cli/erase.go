package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/serve/api"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

var errDeclined = errors.New("nothing was changed; to go ahead without being asked, add --yes")

type eraseCmd struct {
	ID    string `arg:"" help:"A commitment's id, or its first 8 characters."`
	Entry bool   `help:"ID is the number of an entry that has no commitment, as log shows it."`
}

func (eraseCmd) Help() string {
	return "The store is written again, and writes wait meanwhile. Backups, exports, receipts and alerts that were sent are out of its reach.\n\n" +
		examples("ledgerd erase 3f2a9c1e", "ledgerd erase --entry 4711")
}

func (c *eraseCmd) Run(a *app) error {
	daemon, err := a.client()
	if err != nil {
		return err
	}
	if c.Entry {
		return c.eraseEntry(a, daemon)
	}
	story, err := client.Get[report.Story](a.ctx, daemon, idArg{c.ID}.path())
	if err != nil {
		return err
	}
	if !a.confirm(fmt.Sprintf("Destroy the texts of %s, %s, for good?", display.ShortID(story.ID), display.Quote(story.Task, 80))) {
		return errDeclined
	}
	return a.erase(daemon, idArg{story.ID}.path("erase"), story.ID)
}

func (c *eraseCmd) eraseEntry(a *app, daemon *client.Client) error {
	if !a.confirm(fmt.Sprintf("Destroy the text of entry %s, for good?", c.ID)) {
		return errDeclined
	}
	return a.erase(daemon, "/v1/entries/"+url.PathEscape(c.ID)+"/erase", "entry "+c.ID)
}

func (a *app) erase(daemon *client.Client, route, what string) error {
	_, done := progress("Erasing")
	answer, err := daemon.Open(a.ctx, http.MethodPost, route, nil)
	done()
	if err != nil {
		return err
	}
	defer answer.Close()
	var erased api.Erased
	if err := json.NewDecoder(answer).Decode(&erased); err != nil {
		return err
	}
	return a.result(erased, func() { a.printErased(erased, what) })
}

func (a *app) printErased(erased api.Erased, what string) {
	a.say("Erased the texts of %s. Backups, exports, receipts and alerts that were sent still hold them.", what)
	if erased.NameKept {
		a.say("The name of its conversation is still stored. It goes with an erase that leaves all work of that conversation ended and erased, " +
			"unless release 0.2.0 or an earlier one recorded it.")
	}
	if aside, _ := fs.Glob(os.DirFS(string(a.dir)), "replaced-*"); aside != nil && a.URL == "" {
		a.say("So may the ledgers that were set aside in %s: %s. Delete them if you no longer need them.", a.dir, strings.Join(aside, ", "))
	}
}
