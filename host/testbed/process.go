package testbed

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// Process is a running program and its children.
type Process struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Start starts cmd in a process group of its own, which is killed when the test ends. A failed test
// shows the end of its output.
func Start(t T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{cmd: cmd, log: filepath.Join(t.TempDir(), "output"), exited: make(chan struct{})}
	// A file, not a pipe: a detached grandchild would hold a pipe open.
	out, err := os.Create(p.log)
	Check(t, err)
	defer out.Close()
	cmd.Stdout, cmd.Stderr = out, out
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Setpgid = true
	Check(t, cmd.Start())

	killOnInterrupt()
	running.Store(p, nil)
	go func() {
		_ = cmd.Wait() // the status is in cmd.ProcessState
		running.Delete(p)
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			out := p.Output()
			t.Logf("%s printed:\n%s", filepath.Base(cmd.Path), out[max(0, len(out)-6000):])
		}
	})
	return p
}

var running sync.Map // of *Process

// Ctrl-C reaches only the terminal's own process group, and runs no test's cleanup.
var killOnInterrupt = sync.OnceFunc(func() {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		for p := range running.Range {
			p.(*Process).Kill()
		}
		os.Exit(1)
	}()
})

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output returns what the process has written to standard output and standard error.
func (p *Process) Output() string {
	out, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	return string(out)
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Signal sends sig to the whole group: SIGSTOP freezes it, and SIGCONT thaws it.
func (p *Process) Signal(sig syscall.Signal) {
	if !p.Exited() {
		_ = syscall.Kill(-p.PID(), sig) // it may have ended just now
	}
}

// Kill is kill -9. It returns when the process has ended.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.exited
}

// Stop asks the process to end, and waits until it has.
func (p *Process) Stop(t T) {
	t.Helper()
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	Wait(t, p.cmd.Path+" to stop", p.Exited)
}

// WaitReady returns once url answers 200, and fails the test if the process ends first. It waits longer
// than [Wait], since a gateway's start is all computing and a loaded machine stretches it most.
func (p *Process) WaitReady(t T, url string) {
	t.Helper()
	client := http.Client{Timeout: 5 * time.Second}
	waitUpTo(t, 3*Patience, url, func() bool {
		if p.Exited() {
			t.Fatalf("%s ended before it was ready: %v", p.cmd.Path, p.cmd.ProcessState)
		}
		res, err := client.Get(url)
		if err != nil {
			return false
		}
		defer res.Body.Close()
		return res.StatusCode == http.StatusOK
	})
}

// FreeAddr returns an unused loopback address. Its port is below those that the kernel hands out, so no
// outgoing connection takes it while its server is being restarted.
func FreeAddr(t T) string {
	t.Helper()
	var addr string
	Wait(t, "a free port", func() bool {
		addr = fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(12000)) //nolint:gosec // not a secret
		l, err := net.Listen("tcp", addr)
		return err == nil && l.Close() == nil
	})
	return addr
}

// Hang accepts connections at addr and never answers them, until stop is called or the test ends.
func Hang(t T, addr string) (stop func()) {
	t.Helper()
	l, err := net.Listen("tcp", addr) // the kernel completes each handshake, and nobody reads
	Check(t, err)
	stop = func() { _ = l.Close() }
	t.Cleanup(stop)
	return stop
}
