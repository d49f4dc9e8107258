//go:build upgrade

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// release is an earlier one, which `make test-upgrade` builds from git's history.
type release string

const (
	first  release = "0.1.0"
	second release = "0.2.0"
)

func (r release) plugin(t *testing.T) string {
	return testbed.Root(t, ".tools", string(r), "dist/plugin")
}

func (r release) ledgerd(t *testing.T, d *testbed.Daemon, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(r.plugin(t), "bin/ledgerd"), append([]string{"--data", d.Dir}, args...)...)
}

// refuses runs a command that must fail, and say that the cause is a newer release.
func (r release) refuses(t *testing.T, d *testbed.Daemon, args ...string) {
	t.Helper()
	said, err := r.ledgerd(t, d, args...).CombinedOutput()
	if err == nil || !strings.Contains(string(said), "newer") || !strings.Contains(string(said), "upgrade") {
		t.Errorf("%v of release %s said %s (%v)", args, r, said, err)
	}
}

func TestUpgradeUnderARunningGateway(t *testing.T) {
	server := testbed.StartPostgres(t)
	for _, r := range []release{first, second} {
		for store, setting := range map[string]string{"Badger": "", "PostgreSQL": fmt.Sprintf("store = %q", server.NewDatabase(t))} {
			t.Run(string(r)+" on "+store, func(t *testing.T) {
				t.Parallel()
				r.upgradeByConnect(t, setting)
			})
		}
	}
}

// upgradeByConnect runs connect of the earlier release, and then this one's, and restarts nothing itself.
func (r release) upgradeByConnect(t *testing.T, storeSetting string) {
	s := &telegram{stack: &stack{gw: gateway.New(t), ntfy: testbed.StartNtfy(t)}}
	s.daemon = s.gw.NewDaemon(t, s.settings()+"\n"+storeSetting+"\n[[gate]]\npattern = \"wire\"")
	s.addPeople(t)
	s.gw.Configure(t, object{"session": object{"dmScope": "per-channel-peer"}})
	ledgerd := func(plugin string, args ...string) string {
		return testbed.Output(t, s.gw.Command(filepath.Join(plugin, "bin/ledgerd"), args...))
	}
	older, newer := r.plugin(t), testbed.Plugin(t)
	ledgerd(older, "connect", "--yes")
	s.start(t)

	topic := s.bob.In(-1002, 7)
	direct, inTopic := s.promised(t, s.ann, "the diagnosis"), s.promised(t, topic, "the minutes")
	s.ann.Ask(t, "Pay it.", commit("wire the rent", "in 8 hours"), gateway.Say("Noted."))
	gated := s.withTask(t, "wire the rent")
	s.ann.Ask(t, "Now.", gateway.Exec("true"), gateway.Kept("casehub_done", object{"commitmentId": gated.ID}), gateway.Say("It is with the owner."))
	s.waitAbout(t, gated.ID, "gate.opened")
	s.waitEntries(t, "turn.completed", "", 4)
	gated = s.daemon.Commitment(t, gated.ID)
	saved, exported := t.TempDir(), ledgerd(older, "export")
	receipt, export, backup := filepath.Join(saved, "receipt.json"), filepath.Join(saved, "export.jsonl"), filepath.Join(saved, "backup")
	testbed.Check(t, os.WriteFile(receipt, []byte(ledgerd(older, "receipt", direct.ID)), 0o600))
	testbed.Check(t, os.WriteFile(export, []byte(exported), 0o600))
	ledgerd(older, "backup", backup)
	_, before, _ := strings.Cut(exported, "\n")

	// The earlier daemon hangs, and is killed before it has read of one more promise.
	const spooled = "I'll send you the menu in 8 hours."
	frozen := s.serving().PID
	testbed.Check(t, syscall.Kill(frozen, syscall.SIGSTOP))
	t.Cleanup(func() { _ = syscall.Kill(frozen, syscall.SIGCONT) })
	s.bob.Ask(t, "Please.", gateway.Say(spooled))
	testbed.Wait(t, "the promise to be in the spool", func() bool {
		spool, _ := os.ReadFile(filepath.Join(s.daemon.Dir, "spool.jsonl")) // it may not be there yet
		return strings.Contains(string(spool), "the menu")
	})
	testbed.Check(t, os.Remove(filepath.Join(s.daemon.Dir, "ledgerd.json"))) // so that the earlier plugin starts no other
	testbed.Check(t, syscall.Kill(frozen, syscall.SIGKILL))

	ledgerd(newer, "connect", "--yes")
	s.waitEntries(t, "gateway.started", "", 2)

	s.run(t, "the ledger is whole, and has what was spooled, once", func(t *testing.T) {
		s.waitTask(t, spooled)
		_, after, _ := strings.Cut(s.daemon.Run(t, "export"), "\n")
		equal(t, "the ledger begins as it did", strings.HasPrefix(after, before), true)
		for _, c := range []testbed.Commitment{direct, inTopic, gated} {
			equal(t, c.Task, s.daemon.Commitment(t, c.ID), c)
		}
		none(t, "gaps", s.entries(t, "gap", ""))
	})
	s.run(t, "the earlier receipt and export verify, and the backup restores", func(t *testing.T) {
		restored := testbed.NewDaemon(t, "")
		restored.Run(t, "restore", backup)
		restored.Start(t)
		for _, d := range []*testbed.Daemon{s.daemon, restored} {
			d.Run(t, "verify", receipt)
			d.Run(t, "verify", export)
			equal(t, "the promise", d.Commitment(t, direct.ID), direct)
		}
		restored.Run(t, "verify")
	})
	s.run(t, "each promise is kept in its own chat", func(t *testing.T) {
		for _, kept := range []struct {
			c      testbed.Commitment
			chat   gateway.TelegramChat
			answer string
		}{{direct, s.ann, "It is a cold."}, {inTopic, topic, "Lunch was had."}, {s.withTask(t, spooled), s.bob, "Soup."}} {
			s.fallDue(t, kept.c, gateway.Say(kept.answer+" [[kept: done]]"))
			s.onlyHears(t, kept.chat, kept.answer)
			s.daemon.WaitState(t, kept.c.ID, "FULFILLED")
		}
	})
	s.run(t, "the gate still holds, until the owner approves from the chat", func(t *testing.T) {
		equal(t, "state", s.daemon.Commitment(t, gated.ID).State, "OPEN")
		s.owner.Ask(t, "/kept approve "+gated.ID)
		s.daemon.WaitState(t, gated.ID, "FULFILLED")
	})
	s.run(t, "new work names nobody, and release 0.2.0 verifies its receipt", func(t *testing.T) {
		holds(t, before, "7001001")
		text := s.daemon.Run(t, "receipt", s.withTask(t, spooled).ID)
		namesNobody(t, text)
		testbed.Check(t, os.WriteFile(receipt, []byte(text), 0o600))
		var status struct{ Key string }
		s.daemon.JSON(t, &status, "status")
		testbed.Output(t, second.ledgerd(t, testbed.NewDaemon(t, ""), "verify", receipt, "--key", status.Key))
		for line := range strings.Lines(s.daemon.Run(t, "export")) {
			if strings.Contains(line, `"kind":"wake.`) || strings.Contains(line, `"kind":"gate.approved"`) || strings.Contains(line, `"trigger":"wake"`) {
				namesNobody(t, line)
			}
		}
		s.daemon.Run(t, "verify")
	})
}

// TestUpgradeReplacesTheRunningDaemon is what connect and the plugin rely on.
func TestUpgradeReplacesTheRunningDaemon(t *testing.T) {
	s := &stack{daemon: testbed.NewDaemon(t, "")}
	testbed.Output(t, second.ledgerd(t, s.daemon, "start"))
	s.daemon.Run(t, "start")
	equal(t, "the earlier daemon still serves", s.serving().Version == string(second), false)
}

func TestUpgradedLedgerIsRefusedByEarlierReleases(t *testing.T) {
	d, backup := testbed.StartDaemon(t), filepath.Join(t.TempDir(), "backup")
	d.Run(t, "ask", "main", "count the chairs")
	d.Run(t, "backup", backup)
	d.Stop(t)
	for _, r := range []release{first, second} {
		for _, command := range []string{"serve", "start", "verify"} {
			r.refuses(t, d, command)
		}
		r.refuses(t, testbed.NewDaemon(t, ""), "restore", backup)
	}
	d.Run(t, "verify")
}

// TestUpgradeTheDaemonBeforeThePlugin is the way of a fleet, with promises open throughout.
func TestUpgradeTheDaemonBeforeThePlugin(t *testing.T) {
	s := &telegram{stack: &stack{gw: gateway.New(t), ntfy: testbed.StartNtfy(t)}}
	s.daemon = s.gw.NewDaemon(t, s.settings())
	s.daemon.Process = testbed.Start(t, first.ledgerd(t, s.daemon, "serve"))
	s.daemon.WaitReady(t, s.daemon.URL+"/healthz")
	s.plugin = s.gw.AddKept(t, s.daemon, nil)
	load := func(plugin string) {
		paths := []string{testbed.Root(t, "host/gateway/filechat"), plugin}
		s.gw.Configure(t, object{"plugins": object{"load": object{"paths": paths}}})
		s.start(t)
	}
	s.addPeople(t)
	load(first.plugin(t))
	topic := s.bob.In(-1002, 7)
	menu, inTopic, direct := s.promised(t, topic, "the menu"), s.promised(t, s.bob.In(-1002, 8), "the minutes"), s.promised(t, s.ann, "the diagnosis")

	s.daemon.Stop(t)
	s.daemon.Start(t)
	const spooled = "I'll send you the bill in 8 hours."
	s.run(t, "the earlier plugin's events wait, and status says why", func(t *testing.T) {
		testbed.Wait(t, "status to name the protocols", func() bool { return strings.Contains(s.daemon.Run(t, "status"), "different protocols") })
		before := len(s.entries(t, "turn.started", ""))
		topic.Ask(t, "Please.", gateway.Say(spooled))
		testbed.Wait(t, "the promise to be in the spool", func() bool {
			spool, _ := os.ReadFile(filepath.Join(s.daemon.Dir, "spool.jsonl")) // it may not be there yet
			return strings.Contains(string(spool), "the bill")
		})
		equal(t, "turns", len(s.entries(t, "turn.started", "")), before)
	})

	s.gw.Stop(t)
	load(s.plugin)
	s.run(t, "the earlier plugin's spool is taken whole", func(t *testing.T) {
		s.waitTask(t, spooled)
		none(t, "gaps", s.entries(t, "gap", ""))
		s.fallDue(t, menu, gateway.Say("Soup. [[kept: done]]"))
		s.onlyHears(t, topic, "Soup.")
	})
	s.run(t, "earlier promises reach no wrong person", func(t *testing.T) {
		s.bob.Ask(t, "Hello.", gateway.Say("Hello."))
		s.fallDue(t, inTopic, gateway.Say("Lunch was had. [[kept: done]]"))
		s.fallDue(t, direct, gateway.Say("It is a cold. [[kept: done]]"))
		s.onlyHears(t, s.bob.In(-1002, 8), "Lunch was had.")
		s.onlyHears(t, s.owner, "It is a cold.")
	})
}

func TestUpgradeOneDaemonOfAFleet(t *testing.T) {
	server := testbed.StartPostgres(t)
	for _, r := range []release{first, second} {
		t.Run(string(r), func(t *testing.T) { r.upgradeFleet(t, server.NewDatabase(t)) })
	}
}

func (r release) upgradeFleet(t *testing.T, url string) {
	settings := fmt.Sprintf("store = %q", url)
	d := testbed.NewDaemon(t, settings)
	d.Process = testbed.Start(t, r.ledgerd(t, d, "serve"))
	d.WaitReady(t, d.URL+"/healthz")
	testbed.Output(t, r.ledgerd(t, d, "ask", "main", "count the chairs"))

	// One daemon of a fleet is upgraded while the other still runs.
	upgraded := testbed.NewDaemon(t, settings)
	upgraded.Start(t, "--key-file", filepath.Join(d.Dir, "signing.key"))
	equal(t, "task", only(t, upgraded.Commitments(t)).Task, "count the chairs")
	if said, err := r.ledgerd(t, d, "ask", "main", "count the tables").CombinedOutput(); err == nil {
		t.Errorf("the earlier daemon still writes: %s", said)
	}
	only(t, upgraded.Commitments(t))
	upgraded.Run(t, "verify")
	d.Kill()
	r.refuses(t, d, "serve")
}
