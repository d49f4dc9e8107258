//go:build upgrade

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// earlier is the plugin's directory of release 0.1.0, which `make test-upgrade` builds from git's history.
func earlier(t *testing.T, elem ...string) string {
	return testbed.Root(t, filepath.Join(".tools/0.1.0/dist/plugin", filepath.Join(elem...)))
}

func earlierLedgerd(t *testing.T, d *testbed.Daemon, args ...string) *exec.Cmd {
	return exec.Command(earlier(t, "bin/ledgerd"), append([]string{"--data", d.Dir}, args...)...)
}

// TestUpgrade goes the way of a user: the daemon first, then the plugin, with promises open throughout.
func TestUpgrade(t *testing.T) {
	s := &telegram{stack: &stack{gw: gateway.New(t), ntfy: testbed.StartNtfy(t)}}
	s.daemon = s.gw.NewDaemon(t, s.settings())
	s.daemon.Process = testbed.Start(t, earlierLedgerd(t, s.daemon, "serve"))
	s.daemon.WaitReady(t, s.daemon.URL+"/healthz")
	s.plugin = s.gw.AddKept(t, s.daemon, nil)
	load := func(plugin string) {
		paths := []string{testbed.Root(t, "host/gateway/filechat"), plugin}
		s.gw.Configure(t, object{"plugins": object{"load": object{"paths": paths}}})
		s.start(t)
	}
	s.addPeople(t)
	load(earlier(t))
	topic := s.bob.In(-1002, 7)
	first, inTopic, direct := s.promised(t, topic, "the menu"), s.promised(t, s.bob.In(-1002, 8), "the minutes"), s.promised(t, s.ann, "the diagnosis")

	s.daemon.Stop(t)
	s.daemon.Start(t)
	s.run(t, "the earlier plugin works with this daemon", func(t *testing.T) {
		s.fallDue(t, first, gateway.Say("Soup."))
		s.daemon.WaitState(t, first.ID, "FULFILLED")
		s.onlyHears(t, topic, "Soup.")
		lacks(t, s.gw.Model.Requests("")[len(s.gw.Model.Requests(""))-1].Prompt, "[[kept:")
	})

	s.gw.Stop(t)
	load(s.plugin)
	s.run(t, "earlier promises reach no wrong person", func(t *testing.T) {
		s.bob.Ask(t, "Hello.", gateway.Say("Hello."))
		s.fallDue(t, inTopic, gateway.Say("Lunch was had. [[kept: done]]"))
		s.fallDue(t, direct, gateway.Say("It is a cold. [[kept: done]]"))
		s.onlyHears(t, s.bob.In(-1002, 8), "Lunch was had.")
		s.onlyHears(t, s.owner, "It is a cold.")
	})

	s.run(t, "the earlier daemon refuses the directory", func(t *testing.T) {
		s.gw.Stop(t)
		s.daemon.Stop(t)
		refusal, err := earlierLedgerd(t, s.daemon, "serve").CombinedOutput()
		if err == nil || !strings.Contains(string(refusal), "newer") {
			t.Errorf("it said %s (%v)", refusal, err)
		}
	})
}

func TestUpgradeOnPostgres(t *testing.T) {
	settings := fmt.Sprintf("store = %q", testbed.StartPostgres(t).NewDatabase(t))
	d := testbed.NewDaemon(t, settings)
	d.Process = testbed.Start(t, earlierLedgerd(t, d, "serve"))
	d.WaitReady(t, d.URL+"/healthz")
	testbed.Output(t, earlierLedgerd(t, d, "ask", "main", "count the chairs"))

	// One daemon of a fleet is upgraded while the other still runs.
	upgraded := testbed.NewDaemon(t, settings)
	upgraded.Start(t, "--key-file", filepath.Join(d.Dir, "signing.key"))
	equal(t, "task", only(t, upgraded.Commitments(t)).Task, "count the chairs")
	if said, err := earlierLedgerd(t, d, "ask", "main", "count the tables").CombinedOutput(); err == nil {
		t.Errorf("the earlier daemon still writes: %s", said)
	}
	only(t, upgraded.Commitments(t))
	upgraded.Run(t, "verify")
}
