package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"syscall"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/service"
)

func offerOfService(manager service.Manager) string {
	return fmt.Sprintf("run the daemon as your %s service, which outlives the gateway and starts by itself", manager)
}

// installService leaves the daemon either running as the service, or stopped for the caller to start.
func (a *app) installService(manager service.Manager) error {
	release, err := a.lockStart()
	if err != nil {
		return err
	}
	defer release()
	running, err := a.dir.Address()
	if err == nil && a.dir.Claimed() && !running.Managed {
		a.note("The daemon is your own ledgerd serve, so no service was installed.")
		return nil
	}
	environment := os.Environ()
	if a.mark != "" && service.Installed(a.dir) != nil { // the service keeps what the person gave it
		environment = nil
	}
	s, changed, err := service.Install(a.ctx, manager, a.dir, environment)
	if err != nil {
		a.note("No service was installed: %v", err)
		return nil
	}
	if err := manager.Linger(a.ctx); err != nil {
		a.note("The service will stop when you log out: %v", err)
	}
	if !changed && s.PID(a.ctx) == running.PID {
		return nil
	}
	if err := a.stop(); !errors.Is(err, client.ErrDown) {
		return err
	}
	return nil
}

// startService has the service run the daemon. If that fails, the daemon is started without it: then deadlines are
// watched all the same, or else the start says what is wrong.
func (a *app) startService(s *service.Service, acceptLoss bool) (datadir.Address, error) {
	if acceptLoss { // which holds for one start, so it is not put in the service's command
		s.Stop(a.ctx)
		if address, err := a.spawn(true); err != nil {
			return address, err
		}
		if err := a.stop(); err != nil {
			return datadir.Address{}, err
		}
	}
	address, failure := a.awaitService(s)
	if failure == nil || a.ctx.Err() != nil {
		return address, failure
	}
	address, err := a.spawn(false)
	if err != nil {
		return address, err // and the service goes on trying, since its database may only be late
	}
	s.Stop(a.ctx)
	a.note("The daemon runs without its service, %s: %v", s.Name, failure)
	return address, nil
}

func (a *app) awaitService(s *service.Service) (datadir.Address, error) {
	if err := s.Start(a.ctx, Version); err != nil {
		return datadir.Address{}, err
	}
	for pid := s.PID(a.ctx); pid != 0 && syscall.Kill(pid, 0) == nil && writer.Await(a.ctx, nil, glance); {
		if address, err := a.dir.Address(); err == nil && address.PID == pid {
			return address, nil
		}
	}
	return datadir.Address{}, cmp.Or(a.ctx.Err(), fmt.Errorf("it ended before it served; see %s", a.dir.Path(datadir.Log)))
}
