package e2e

import (
	"encoding/json"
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

// addComment returns openclaw.json with the comment that it has put there.
func (s *stack) addComment(t *testing.T) string {
	t.Helper()
	file := filepath.Join(s.gw.StateDir, "openclaw.json")
	text, err := os.ReadFile(file)
	testbed.Check(t, err)
	text = append([]byte("// Ask me before you change the model.\n"), text...)
	testbed.Check(t, os.WriteFile(file, text, 0o600))
	return string(text)
}

const olderVersion = "0.0.1"

func TestInstallFromTarball(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newUser(t)}
	s.addPeople(t)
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

	commented := s.addComment(t)
	s.gw.Start(t)
	testbed.Output(t, s.gw.Command(testbed.Tool(t, "npx"), "--yes", "./kept.tgz", "connect", "--yes"))
	testbed.Check(t, os.RemoveAll(filepath.Join(s.gw.Home, ".npm")))
	s.run(t, "a reminder is scheduled straight after connect", s.schedulesAReminder)
	s.recordsATurn(t, "newcomer")
	t.Run("the comments of openclaw.json are saved", func(t *testing.T) {
		saved, err := filepath.Glob(filepath.Join(s.gw.StateDir, "openclaw.json.with-comments-*"))
		testbed.Check(t, err)
		text, err := os.ReadFile(only(t, saved))
		testbed.Check(t, err)
		equal(t, "the copy", string(text), commented)
	})
	s.run(t, "an agent's shell has an agent's rights", s.agentIsNotTheOperator)
	s.run(t, "the plugin starts exactly one daemon", s.pluginStartsDaemon)
	s.run(t, "an upgrade replaces the daemon and loses nothing", func(t *testing.T) { s.upgrade(t, older) })
	s.run(t, "the daemon outlives the gateway", s.daemonOutlivesGateway)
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
