package cli

import (
	"errors"
	"fmt"
	"time"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/service"
)

const stopPatience = time.Minute

type stopCmd struct{}

func (stopCmd) Run(a *app) error {
	err := a.stop()
	switch {
	case errors.Is(err, client.ErrDown):
		// A crash leaves the address behind, and the plugin would take that as a reason to start it again.
		return errors.Join(a.dir.Withdraw(), a.result(map[string]bool{"stopped": false}, func() { a.say("ledgerd was not running.") }))
	case err != nil:
		return err
	}
	return a.result(map[string]bool{"stopped": true}, func() { a.say("ledgerd has stopped.") })
}

// stop ends the daemon. Its service stays installed, and does not run before the next start or login.
func (a *app) stop() error {
	err := a.askToStop()
	if s := service.Installed(a.dir); s != nil && a.URL == "" && (err == nil || errors.Is(err, client.ErrDown)) {
		s.Stop(a.ctx) // it may be about to start the daemon again, after a crash
	}
	return err
}

// askToStop returns when the data directory is free.
func (a *app) askToStop() error {
	address, _ := a.dir.Address() // without one, the request fails
	if _, err := post[any](a, "/v1/stop", nil); err != nil || a.URL != "" {
		return err
	}
	for end := time.Now().Add(stopPatience); a.dir.Claimed(); {
		if now, err := a.dir.Address(); err == nil && now.PID != address.PID { // a supervisor has started the next
			break
		}
		if !writer.Await(a.ctx, nil, glance) || time.Now().After(end) {
			return fmt.Errorf("the daemon was asked to stop, and process %d is still running", address.PID)
		}
	}
	return nil
}
