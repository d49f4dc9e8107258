package faults

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"kept/host/testbed"
)

func TestNoCommandWaitsForAFrozenDaemon(t *testing.T) {
	t.Parallel()
	d := testbed.StartDaemon(t)
	d.Signal(syscall.SIGSTOP)
	defer d.Signal(syscall.SIGCONT)
	var waiting []*testbed.Process
	for _, args := range [][]string{
		{"status"}, {"export"}, {"verify"}, {"rebuild"}, {"start"}, {"stop"}, {"receipt", "0badc0de"}, {"erase", "--yes", "--entry", "1"},
		{"backup", filepath.Join(t.TempDir(), "backup")},
	} {
		waiting = append(waiting, testbed.Start(t, d.Command(t, args...)))
	}
	for _, command := range waiting {
		testbed.Wait(t, "a command to give up", command.Exited)
		needWords(t, command.Output(), "it is frozen", fmt.Sprint("kill -9 ", d.PID()))
	}
}

func TestAHeartbeatProvesThePast(t *testing.T) {
	t.Parallel()
	beats := make(chan []byte, 10)
	monitor := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		beats <- body
	}))
	defer monitor.Close()
	d := testbed.StartDaemon(t)
	backup, beat := filepath.Join(t.TempDir(), "backup"), filepath.Join(t.TempDir(), "beat.txt")
	d.Run(t, "backup", backup)
	d.Run(t, "ask", "main", "pay the rent")
	d.Restart(t, "--heartbeat", monitor.URL, "--alert", testbed.StartNtfy(t).URL)
	testbed.Wait(t, "a heartbeat", func() bool { return len(beats) > 0 })
	testbed.Check(t, os.WriteFile(beat, <-beats, 0o600))
	needWords(t, d.Run(t, "verify", "--checkpoint", beat), "Verified", "2 checkpoints")

	d.Stop(t)
	d.Run(t, "restore", "--yes", backup)
	needWords(t, fails(t, 1, d.Command(t, "verify", "--checkpoint", beat)), "not verified")
}
