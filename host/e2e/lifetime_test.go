package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// served is what a running daemon publishes about itself.
type served struct {
	PID     int
	Version string
}

// serving returns the daemon that has the data directory, or the zero value.
func (s *stack) serving() (d served) {
	if text, err := os.ReadFile(filepath.Join(s.daemon.Dir, "ledgerd.json")); err == nil {
		_ = json.Unmarshal(text, &d) // it is replaced whole
	}
	return d
}

// daemonsStarted counts the daemons that were ever started in the background.
func (s *stack) daemonsStarted(t *testing.T) int {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(s.daemon.Dir, "ledgerd.log"))
	testbed.Check(t, err)
	lacks(t, string(log), "another ledgerd")
	return strings.Count(string(log), "serving")
}

func (s *stack) pluginStartsDaemon(t *testing.T) {
	s.gw.Stop(t)
	s.daemon.Run(t, "stop")
	before := s.daemonsStarted(t)
	s.gw.Start(t)
	s.gw.WaitReady(t, s.daemon.URL+"/healthz")
	s.recordsATurn(t, "rebooted")

	first := s.serving()
	s.reloadWith(t, object{"debug": true})
	s.daemon.Run(t, "start")
	s.recordsATurn(t, "reloaded")
	equal(t, "the daemon after a reload and a start", s.serving(), first)
	equal(t, "daemons started", s.daemonsStarted(t)-before, 1)
}

// upgrade has the plugin meet the daemon of an older release, which is the program older.
func (s *stack) upgrade(t *testing.T, older string) {
	current := s.serving().Version
	s.daemon.Run(t, "stop")
	testbed.Output(t, exec.Command(older, "--data", s.daemon.Dir, "start"))
	equal(t, "the running version", s.serving().Version, olderVersion)
	chat := s.gw.Direct("upgrading")
	owed := s.promise(t, chat, "outlast the upgrade", "in 8 hours")
	before := s.daemon.Run(t, "log", "--all", "--json")

	s.reloadWith(t, object{"queueCapacity": 256})
	chat.Ask(t, "Work.", gateway.Exec("true"))
	testbed.Wait(t, "the newer daemon", func() bool { return s.serving().Version == current })

	s.waitEntries(t, "turn.completed", chat.Session, 2)
	equal(t, "events", s.kinds(t, chat), "turn.started tool.requested "+oneTool+"tool.completed turn.completed "+oneToolTurn)
	equal(t, "the commitment", s.daemon.Commitment(t, owed.ID), owed)
	equal(t, "the ledger begins as it did", strings.HasPrefix(s.daemon.Run(t, "log", "--all", "--json"), before), true)
	s.daemon.Run(t, "verify")
}

// daemonOutlivesGateway leaves the gateway dead.
func (s *stack) daemonOutlivesGateway(t *testing.T) {
	before := s.serving()
	s.gw.Kill()
	s.daemon.Run(t, "status")
	equal(t, "the daemon", s.serving(), before)
}
