//go:build matrix

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/host/testbed"
)

func TestInstallFromClone(t *testing.T) {
	t.Parallel()
	s := newUser(t)
	s.ntfy = testbed.StartNtfy(t)
	checkout := clone(t)
	// The build needs the real home directory's caches, so the user's own is told apart in other ways.
	install := testbed.Command(t, "make", "-C", checkout, "build")
	testbed.Output(t, install)
	install = s.gw.Command(install.Path, "-C", checkout, "--old-file=build", "install", "YES=1")
	testbed.Output(t, install)
	testbed.Check(t, os.RemoveAll(checkout))
	ledgerd := filepath.Join(s.gw.Home, ".local/bin/ledgerd")
	connect := func(args ...string) {
		testbed.Output(t, s.gw.Command(ledgerd, append([]string{"connect", "--yes"}, args...)...))
	}

	s.start(t)
	s.recordsATurn(t, "builder")

	t.Run("connect is repeatable, and adds a receiver", func(t *testing.T) {
		before := s.gw.Config(t)
		connect("--alert", s.ntfy.URL)
		after := s.gw.Config(t)
		entry := after["plugins"].(object)["entries"].(object)["kept"].(object)
		equal(t, "the plugin's settings", fmt.Sprint(slices.Collect(maps.Keys(entry["config"].(object)))), "[reloadedAt]")
		delete(entry, "config")
		equal(t, "config", fmt.Sprint(after["plugins"], after["mcp"]), fmt.Sprint(before["plugins"], before["mcp"]))
		s.recordsATurn(t, "reconnected")
		none(t, "faults", failures(doctor(t, s.gw, ledgerd)))
		s.ntfy.WaitMessage(t, "test")
	})

	t.Run("doctor names five faults", func(t *testing.T) {
		s.gw.Kill()
		s.ntfy.Kill()
		s.gw.Configure(t, pluginEntry(object{"enabled": false, "hooks": nil}))
		s.gw.Configure(t, object{"mcp": object{"servers": object{"kept": object{"headers": object{"Authorization": "Bearer stale"}}}}})
		testbed.Check(t, os.Chmod(filepath.Join(s.daemon.Dir, "operator.token"), 0o644))

		var failed []string
		for _, f := range failures(doctor(t, s.gw, ledgerd)) {
			failed = append(failed, f.Check)
			equal(t, f.Check+" has a cure", f.Cure != "", true)
		}
		holds(t, strings.Join(failed, ", "), "plugin", "permission", "MCP entry", "tokens", "alerts")
	})

	t.Run("disconnect undoes it and keeps the ledger", func(t *testing.T) {
		s.gw.Kill()
		commitments := s.daemon.Commitments(t)
		testbed.Output(t, s.gw.Command(ledgerd, "disconnect", "--yes"))

		config := s.gw.Config(t)
		lacks(t, fmt.Sprint(config["mcp"], config["plugins"].(object)["entries"]), "kept")
		equal(t, "plugins.allow", fmt.Sprint(config["plugins"].(object)["allow"]), "[filechat]")
		_, err := os.Stat(filepath.Join(s.gw.StateDir, "extensions/kept"))
		equal(t, "the plugin is gone", os.IsNotExist(err), true)
		s.daemon.Start(t)
		equal(t, "the ledger is as it was", slices.Equal(s.daemon.Commitments(t), commitments), true)
	})
}
