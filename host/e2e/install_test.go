package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// newUser is somebody who has OpenClaw and nothing of Kept's, but for a ledgerd.toml that keeps the daemon
// off the default port.
func newUser(t *testing.T) *stack {
	s := &stack{gw: gateway.New(t)}
	s.daemon = s.gw.NewDaemon(t, "")
	return s
}

// clone returns a git clone of the sources as they are now, committed or not.
func clone(t *testing.T) string {
	t.Helper()
	origin, dir := t.TempDir(), filepath.Join(t.TempDir(), "kept")
	git := func(args ...string) { testbed.Output(t, testbed.Command(t, "git", args...)) }
	git("init", "--bare", origin)
	here := []string{"--git-dir", origin, "--work-tree", testbed.Root(t), "-c", "user.name=test", "-c", "user.email=test@localhost"}
	git(append(here, "add", "--all")...)
	git(append(here, "commit", "--no-gpg-sign", "--no-verify", "--message", "Snapshot")...)
	git("clone", "file://"+origin, dir)
	return dir
}

// recordsATurn checks the plugin and the MCP entry with one turn.
func (s *stack) recordsATurn(t *testing.T, name string) {
	t.Helper()
	chat := s.gw.Direct(name)
	s.turn(t, chat, gateway.Exec("true"))
	equal(t, "the turn", only(t, s.commitments(t, chat)).State, "FULFILLED")
	c := s.promise(t, chat, "welcome "+name, "in 8 hours")
	holds(t, s.nextPrompt(t, chat), c.Task)
}

const olderVersion = "0.0.1"

func TestInstallFromTarball(t *testing.T) {
	t.Parallel()
	s := newUser(t)
	platform := runtime.GOOS + "-" + runtime.GOARCH
	checkout := clone(t)
	testbed.Output(t, testbed.Command(t, "make", "-C", checkout, "dist", "PLATFORMS="+platform))
	built, err := filepath.Glob(filepath.Join(checkout, "dist", "kept-*-"+platform+".tgz"))
	testbed.Check(t, err)
	testbed.Check(t, os.Rename(only(t, built), filepath.Join(s.gw.Home, "kept.tgz")))
	older := filepath.Join(t.TempDir(), "ledgerd")
	testbed.Output(t, testbed.Command(t, "make", "-C", checkout, "bin/ledgerd", "VERSION="+olderVersion))
	testbed.Check(t, os.Rename(filepath.Join(checkout, "bin/ledgerd"), older))
	testbed.Check(t, os.RemoveAll(checkout))

	s.gw.Start(t)
	testbed.Output(t, s.gw.Command(testbed.Tool(t, "npx"), "--yes", "./kept.tgz", "connect", "--yes"))
	testbed.Check(t, os.RemoveAll(filepath.Join(s.gw.Home, ".npm")))
	s.recordsATurn(t, "newcomer")

	s.run(t, "the plugin starts exactly one daemon", s.pluginStartsDaemon)
	s.run(t, "an upgrade replaces the daemon and loses nothing", func(t *testing.T) { s.upgrade(t, older) })
	s.run(t, "the daemon outlives the gateway", s.daemonOutlivesGateway)
}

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

type finding struct{ Check, Level, Detail, Cure string }

// doctor runs `ledgerd doctor` as the gateway's user, and checks that its exit status fits its findings.
func doctor(t *testing.T, gw *gateway.Gateway, ledgerd string, flags ...string) (findings []finding) {
	t.Helper()
	var stderr strings.Builder
	cmd := gw.Command(ledgerd, append([]string{"doctor", "--json"}, flags...)...)
	cmd.Stderr = &stderr
	out, exit := cmd.Output()
	if err := json.Unmarshal(out, &findings); err != nil {
		t.Fatalf("doctor printed %q: %v\n%s", out, err, &stderr)
	}
	equal(t, "doctor exits 0", exit == nil, len(failures(slices.Clone(findings))) == 0)
	return findings
}

func failures(findings []finding) []finding {
	return where(findings, func(f finding) bool { return f.Level == "fail" })
}
