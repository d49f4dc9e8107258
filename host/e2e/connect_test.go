//go:build matrix

package e2e

import (
	"os"
	"path/filepath"
	"slices"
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
	s.run(t, "connect mends them, once a turn has ended", func(t *testing.T) {
		connect, installed, goOn := s.connectWithAPause(t, program)
		testbed.Wait(t, "the daemon", func() bool { return strings.Contains(connect.Output(), "Writing OpenClaw's settings") })
		testbed.Wait(t, "the settings", func() bool { return strings.Contains(connect.Output(), "Installing the plugin") })
		testbed.Wait(t, "the install", installed)
		finish := s.beginLongTurn(t, "That took a while.")
		goOn()
		testbed.Wait(t, "connect to wait", func() bool { return strings.Contains(connect.Output(), "Waiting for the gateway's turns") })
		finish()
		testbed.Wait(t, "connect to end", connect.Exited)
		holds(t, connect.Output(), "Connected.")
		s.schedulesAReminder(t)
		lacks(t, s.daemon.Run(t, "status"), "cannot schedule")
	})
	s.run(t, "disconnect leaves them working, and a turn is still answered", func(t *testing.T) {
		finish := s.beginLongTurn(t, "That took longer.")
		out, _ := said(t, "", "disconnect", "--yes")
		holds(t, out, "Disconnected.")
		finish()
		s.schedulesAReminder(t)
	})
}

// beginLongTurn returns when the model has been asked. finish lets it reply, and waits until the chat has that.
func (s *telegram) beginLongTurn(t *testing.T, reply string) (finish func()) {
	release, asked := make(chan struct{}), len(s.gw.Model.Requests(""))
	s.bob.Send("Take your time.", gateway.After(release, gateway.Say(reply)))
	testbed.Wait(t, "the turn", func() bool { return len(s.gw.Model.Requests("")) > asked })
	return func() {
		close(release)
		s.bob.WaitMessage(t, reply)
	}
}

// connectWithAPause starts connect with an openclaw that, once it has installed a plugin, does not exit until goOn is called.
func (s *stack) connectWithAPause(t *testing.T, ledgerd string) (connect *testbed.Process, installed func() bool, goOn func()) {
	const wrapper = `#!/bin/sh
"$REAL_OPENCLAW" "$@" || exit
[ "$2" = install ] && touch "$0.paused"
while [ -e "$0.paused" ]; do sleep 0.1; done
`
	file := filepath.Join(t.TempDir(), "openclaw")
	testbed.Check(t, os.WriteFile(file, []byte(wrapper), 0o700))
	cmd := s.gw.Command(ledgerd, "connect", "--yes")
	cmd.Env = slices.Concat(cmd.Env, []string{"REAL_OPENCLAW=" + testbed.Tool(t, "openclaw"), "PATH=" + filepath.Dir(file) + ":" + testbed.Path(t)})
	installed = func() bool {
		_, err := os.Stat(file + ".paused")
		return err == nil
	}
	return testbed.Start(t, cmd), installed, func() { testbed.Check(t, os.Remove(file+".paused")) }
}
