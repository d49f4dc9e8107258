package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/daemon"
	"kept/ledgerd/internal/serve/api"
)

type rebuildCmd struct{}

func (rebuildCmd) Help() string {
	return "The views are the tables that answer questions, and follow from the log alone. A running daemon refuses " +
		"requests until they are whole again, and gateways keep their events meanwhile. An upgrade rebuilds by itself."
}

func (c rebuildCmd) Run(a *app) error {
	show, done := percent("Rebuilding")
	err := c.rebuild(a, show)
	done()
	if err != nil {
		return fmt.Errorf("the views were not rebuilt: %w", err)
	}
	return a.result(api.RebuildLine{Rebuilt: true}, func() { a.say("Rebuilt the views from the log.") })
}

func (rebuildCmd) rebuild(a *app, progress func(float64)) error {
	running, err := a.client()
	if errors.Is(err, client.ErrDown) {
		settings, err := a.config()
		if err != nil {
			return err
		}
		return daemon.Rebuild(a.ctx, a.dir, settings, progress)
	}
	if err != nil {
		return err
	}
	body, err := running.Open(a.ctx, http.MethodPost, "/v1/rebuild", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := json.NewDecoder(body); ; {
		var line api.RebuildLine
		switch err := lines.Decode(&line); {
		case err != nil:
			return fmt.Errorf("the daemon stopped answering, and goes on from there when it next runs: %w", err)
		case line.Error != "":
			return errors.New(line.Error)
		case line.Rebuilt:
			return nil
		}
		progress(line.Progress)
	}
}
