package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/mod/semver"

	"kept/ledgerd/agentshell"
	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/service"
	"kept/ledgerd/internal/serve/report"
)

const (
	// maxLog is the size past which a start begins a new log, and keeps one older.
	maxLog = 4 << 20
	// glance is the pause between two looks at a daemon that is starting or stopping.
	glance = 20 * time.Millisecond
	// startPatience is how long another process may keep the directory without serving it.
	startPatience = 2 * time.Minute
)

type startCmd struct{ lossFlag }

func (startCmd) Help() string {
	return "It reads ledgerd.toml, logs to ledgerd.log, and outlives whatever started it. If connect has installed a service, that is started. " +
		"An older daemon that was started either way is replaced."
}

func (c *startCmd) Run(a *app) error {
	address, err := a.start(c.AcceptLoss)
	if err != nil {
		return err
	}
	return a.result(address, func() { a.say("ledgerd %s is running at %s, on %s.", address.Version, address.URL, a.dir) })
}

// start returns the address of the data directory's daemon, once there is one.
func (a *app) start(acceptLoss bool) (datadir.Address, error) {
	for {
		address, err := a.launch(acceptLoss)
		if err != nil || !address.Rebuilding {
			return address, err
		}
		if err := a.awaitRebuild(address); err != nil {
			return address, err
		}
	}
}

// awaitRebuild shows the progress of a daemon that rebuilds its views before it serves, for as long as that takes.
func (a *app) awaitRebuild(rebuilding datadir.Address) error {
	show, done := percent("Rebuilding the views from the log")
	defer done()
	for writer.Await(a.ctx, nil, 10*glance) {
		now, _ := a.dir.Address() // without one, it has ended
		if !a.dir.Claimed() || now.PID != rebuilding.PID {
			return fmt.Errorf("the daemon ended while it rebuilt its views, and the next start goes on from there; %s says why", a.dir.Path(datadir.Log))
		}
		if !now.Rebuilding {
			return nil
		}
		if status, err := get[report.Status](a, "/v1/status"); err == nil && status.Rebuilding != nil {
			show(*status.Rebuilding)
		}
	}
	return a.ctx.Err()
}

// launch is [app.start] that does not wait for a rebuild.
func (a *app) launch(acceptLoss bool) (datadir.Address, error) {
	release, err := a.lockStart()
	if err != nil {
		return datadir.Address{}, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(a.ctx, startPatience)
	defer cancel()
	for a.dir.Claimed() { // by a daemon, perhaps one that is starting or stopping, or by another command
		address, err := a.dir.Address()
		switch {
		case err != nil || syscall.Kill(address.PID, 0) == syscall.ESRCH:
			if !writer.Await(ctx, nil, glance) {
				return address, cmp.Or(a.ctx.Err(), a.errBusy())
			}
		case !address.Managed || semver.Compare("v"+address.Version, "v"+Version) >= 0:
			return address, a.needAnswer()
		default:
			if err := a.stop(); err != nil {
				return address, err
			}
		}
	}
	if s := service.Installed(a.dir); s != nil {
		return a.startService(s, acceptLoss)
	}
	return a.spawn(acceptLoss)
}

// lockStart lets one process at a time start the daemon, since a gateway and a person may both be at it.
func (a *app) lockStart() (release func(), err error) {
	ctx, cancel := context.WithTimeout(a.ctx, startPatience)
	defer cancel()
	if release, err = a.dir.Lock(ctx, "start.lock"); errors.Is(err, context.DeadlineExceeded) {
		return nil, a.errBusy()
	}
	return release, err
}

func (a *app) errBusy() error {
	return fmt.Errorf("another ledgerd has had %s for %s without serving it; %s says what it is doing", a.dir, startPatience, datadir.Log)
}

// needAnswer keeps a frozen daemon from being called running.
func (a *app) needAnswer() error {
	c, err := client.New(client.Target{Dir: a.dir, Token: "none is needed"})
	if err == nil {
		err = c.Alive(a.ctx)
	}
	if err != nil {
		return fmt.Errorf("the daemon that has %s does not answer: %w", a.dir, err)
	}
	return nil
}

// spawn starts the daemon as a detached child.
func (a *app) spawn(acceptLoss bool) (address datadir.Address, err error) {
	program, err := os.Executable()
	if err != nil {
		return address, err
	}
	log, err := openLog(a.dir.Path(datadir.Log))
	if err != nil {
		return address, err
	}
	defer log.Close()
	logged, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return address, err
	}
	serve := exec.Command(program, "serve", "--managed", "--data", string(a.dir), fmt.Sprint("--accept-loss=", acceptLoss))
	serve.Dir, serve.Stdout, serve.Stderr, serve.SysProcAttr = "/", log, log, &syscall.SysProcAttr{Setsid: true}
	serve.Env = slices.DeleteFunc(os.Environ(), agentshell.IsMark)
	if err := serve.Start(); err != nil {
		return address, err
	}
	ended := make(chan error, 1)
	go func() { ended <- serve.Wait() }()
	for len(ended) == 0 && writer.Await(a.ctx, nil, glance) {
		if address, err = a.dir.Address(); err == nil && address.PID == serve.Process.Pid {
			return address, nil
		}
	}
	said, err := io.ReadAll(io.NewSectionReader(log, logged, 4096))
	cause := strings.TrimPrefix(strings.TrimSpace(string(said)), "ledgerd: ")
	if cause == "" {
		cause = fmt.Sprintf("it left no word in %s, as when the disk is full; ledgerd serve shows why", log.Name())
	}
	return address, errors.Join(fmt.Errorf("the daemon did not start: %s", cause), err, a.ctx.Err())
}

func openLog(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxLog {
		if err := os.Rename(path, path+".1"); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}
