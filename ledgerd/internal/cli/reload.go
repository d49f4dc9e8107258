package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/gateway/openclaw"
	"kept/ledgerd/internal/serve/report"
)

// A gateway refuses to reload a plugin while a turn is running, and does not try again by itself.
const (
	reloadTries    = 8
	reloadPatience = 30 * time.Second // for each try
)

// reloadPlugin leaves the channels of a running gateway working after an install: see [openclaw.CLI.Reload].
func (a *app) reloadPlugin(gateway openclaw.CLI) error {
	began := time.Now()
	return a.reloadUntil(gateway, true, func(p report.Producer) bool {
		return p.State == "connected" && p.LastContact.After(began) && !p.LoadedByRequest && !p.Mismatched
	})
}

// unloadPlugin does the same before an uninstall.
func (a *app) unloadPlugin(gateway openclaw.CLI) error {
	return a.reloadUntil(gateway, false, func(p report.Producer) bool { return p.State != "connected" })
}

func (a *app) reloadUntil(gateway openclaw.CLI, enabled bool, done func(report.Producer) bool) error {
	consequence := "its chats cannot schedule jobs until you run openclaw gateway restart"
	if enabled && a.ownGateway().Mismatched {
		consequence = "it still has the older plugin, and Kept does not watch its agents until you run openclaw gateway restart"
	}
	for try := range reloadTries {
		if err := gateway.Reload(a.ctx, enabled); err != nil {
			return fmt.Errorf("if a gateway is running, %s: %w", consequence, err)
		}
		for end := time.Now().Add(reloadPatience); time.Now().Before(end); {
			if done(a.ownGateway()) {
				return nil
			}
			if !writer.Await(a.ctx, nil, 250*time.Millisecond) {
				return a.ctx.Err()
			}
		}
		if a.ownGateway().State != "connected" { // as in capture mode, or if it reports to another daemon
			a.note("The plugin has not reported to this daemon; ledgerd doctor may say why.")
			return nil
		}
		if try == 0 {
			if follows, err := gateway.FollowsFile(a.ctx); !follows || err != nil {
				return cmp.Or(err, errors.New("the gateway has gateway.reload.mode off, so "+consequence))
			}
			a.note("Waiting for the gateway's turns to end…")
		}
	}
	return errors.New("the gateway stayed too busy to reload the plugin, so " + consequence)
}

// ownGateway is how the gateway that shares the data directory last reported. It is zero if that cannot be learned.
func (a *app) ownGateway() report.Producer {
	id, _ := a.dir.Read(datadir.GatewayID)
	status, _ := get[report.Status](a, "/v1/status")
	for _, p := range status.Producers {
		if p.Gateway == id {
			return p
		}
	}
	return report.Producer{}
}
