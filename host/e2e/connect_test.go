//go:build matrix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// TestConnectUnderARunningGateway never restarts the gateway, whose Telegram channel must be able to schedule after each change.
func TestConnectUnderARunningGateway(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newUser(t)}
	s.addPeople(t)
	program := filepath.Join(testbed.Plugin(t), "bin/ledgerd")
	// said returns all that a command printed, and whether it succeeded.
	said := func(t *testing.T, mark string, args ...string) (string, bool) {
		cmd := s.gw.Command(program, args...)
		cmd.Env = append([]string{"OPENCLAW_SHELL=" + mark}, cmd.Env...)
		out, err := cmd.CombinedOutput()
		t.Logf("ledgerd %v:\n%s", args, out)
		return string(out), err == nil
	}
	s.gw.Start(t)

	s.run(t, "an agent connects for its person", func(t *testing.T) {
		out, _ := said(t, "exec", "connect", "--yes")
		holds(t, out, "Starting the daemon", "Installing the plugin", "Reloading it", "Connected.")
		s.schedulesAReminder(t)
	})
	s.run(t, "a promise is then woken", func(t *testing.T) {
		s.fallDue(t, s.promised(t, s.ann, "the map"), gateway.Say("Here is the map."))
		s.onlyHears(t, s.ann, "Here is the map.")
	})
	s.run(t, "an agent cannot connect another ledger", func(t *testing.T) {
		out, succeeded := said(t, "exec", "connect", "--yes", "--data", t.TempDir())
		holds(t, out, "to another ledger than "+s.daemon.Dir)
		equal(t, "it succeeded", succeeded, false)
	})
	s.run(t, "doctor notices channels that OpenClaw's own command has broken", func(t *testing.T) {
		s.gw.CLI(t, "plugins", "reload", "kept")
		result, scheduled := s.remindOnFriday(t)
		holds(t, result, "Gateway client authority closed")
		equal(t, "scheduled", scheduled, false)
		found := only(t, where(failures(doctor(t, s.gw, program)), func(f finding) bool { return f.Check == "channels" }))
		holds(t, found.Cure, "ledgerd connect")
	})
	s.run(t, "connect mends them", func(t *testing.T) {
		out, _ := said(t, "", "connect", "--yes")
		holds(t, out, "Connected.")
		s.schedulesAReminder(t)
		lacks(t, s.daemon.Run(t, "status"), "cannot schedule")
	})
	s.run(t, "disconnect waits for a turn, and leaves them working", func(t *testing.T) {
		release, asked := make(chan struct{}), len(s.gw.Model.Requests(""))
		s.bob.Send("Take your time.", gateway.After(release, gateway.Say("That took a while.")))
		testbed.Wait(t, "the turn", func() bool { return len(s.gw.Model.Requests("")) > asked })
		disconnect := testbed.Start(t, s.gw.Command(program, "disconnect", "--yes"))
		testbed.Wait(t, "disconnect to wait", func() bool { return strings.Contains(disconnect.Output(), "Waiting for the gateway's turns") })
		close(release)
		s.bob.WaitMessage(t, "That took a while.")
		testbed.Wait(t, "the uninstall", func() bool { return strings.Contains(disconnect.Output(), "Removing it") })
		testbed.Wait(t, "disconnect to end", disconnect.Exited)
		holds(t, disconnect.Output(), "Disconnected.")
		s.schedulesAReminder(t)
	})
}
