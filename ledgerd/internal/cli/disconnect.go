package cli

import (
	"errors"
	"fmt"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/coder/setup"
	"kept/ledgerd/internal/daemon/service"
	"kept/ledgerd/internal/gateway/openclaw"
)

type disconnectCmd struct {
	Program string `arg:"" optional:"" default:"openclaw" enum:"openclaw,claude-code,codex" help:"openclaw (the default), claude-code or codex."`
}

func (c *disconnectCmd) Run(a *app) error {
	gateway, found := a.openClaw()
	coders := a.coders(setup.Program.Connected)
	question := "Remove Kept's plugin, its settings and its MCP entry from OpenClaw, stop the daemon, and remove its service if it has one?"
	switch {
	case a.URL != "":
		return errors.New("disconnect undoes connect on this machine, and would stop the daemon that --url names; leave that out")
	case c.Program != wordOpenClaw:
		return a.disconnectCoder(c.Program)
	case !found && coders != nil:
		return fmt.Errorf("openclaw is not on PATH; to take Kept out of %s: ledgerd disconnect %s", coders[0].Title, coders[0].Name)
	case coders != nil:
		question = "Remove Kept's plugin, its settings and its MCP entry from OpenClaw?"
	case !found && service.Installed(a.dir) == nil:
		return errors.New("openclaw is not on PATH; run this where the gateway runs, as its user")
	case !found:
		a.note("openclaw is not on PATH, so OpenClaw will not be changed.")
		question = "Stop the daemon, and remove its service?"
	}
	if !a.confirm(question + " The ledger stays.") {
		return errDeclined
	}
	if found {
		if err := a.unwire(gateway); err != nil {
			return err
		}
	}
	return a.finishDisconnect(coders != nil)
}

// finishDisconnect stops the daemon and removes its service, unless another program still uses it.
func (a *app) finishDisconnect(stillUsed bool) error {
	if stillUsed {
		return a.result(connected{}, func() { a.say("Disconnected. The daemon goes on, for the other programs that use it.") })
	}
	a.note("Stopping the daemon…")
	if err := a.stop(); err != nil && !errors.Is(err, client.ErrDown) {
		return err
	}
	if installed := service.Installed(a.dir); installed != nil {
		if err := installed.Remove(a.ctx); err != nil {
			return err
		}
	}
	return a.result(connected{}, func() { a.say("Disconnected. The ledger is still in %s.", a.dir) })
}

func (a *app) unwire(gateway openclaw.CLI) error {
	a.note("Turning the plugin off…")
	if err := a.unloadPlugin(gateway); err != nil {
		a.note("%v", err) // which is no reason to keep Kept
	}
	a.note("Removing it from OpenClaw…")
	return gateway.Remove(a.ctx)
}
