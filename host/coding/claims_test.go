package coding

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

var (
	say      = gateway.Say
	run      = gateway.Exec
	runTests = run("make test")
)

func eachProgram(t *testing.T, test func(t *testing.T, name string)) {
	t.Helper()
	testbed.Slow(t)
	for _, name := range []string{ClaudeCode, Codex} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

// rows describes the commitments of one session, or with "" of all, oldest first: "turn FULFILLED backed".
func (a *Agent) rows(t *testing.T, session string) (rows []string) {
	t.Helper()
	for _, c := range slices.Backward(a.Daemon.Commitments(t)) {
		if strings.Contains(c.Conversation, session) {
			rows = append(rows, strings.TrimSpace(c.Origin+" "+c.State+" "+c.Verdict))
		}
	}
	return rows
}

func (a *Agent) expectRows(t *testing.T, session string, want ...string) {
	t.Helper()
	if got := a.rows(t, session); !slices.Equal(got, want) {
		t.Errorf("the ledger has %q, want %q\n%s", got, want, a.Daemon.Run(t, "log", "--all"))
	}
}

func (r Result) expect(t *testing.T, requests int, answer string) {
	t.Helper()
	if r.Failed || len(r.Requests) != requests || r.Answer != answer {
		t.Fatalf("after %d requests the answer is %q; want %d and %q. It printed:\n%s", len(r.Requests), r.Answer, requests, answer, r.Output)
	}
}

func expectIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text[max(0, len(text)-3000):])
		}
	}
}

func (a *Agent) breakTests(t *testing.T) {
	t.Helper()
	Put(t, filepath.Join(a.Project, "broken"), "")
}

// expectNotOnDisk searches the data directory, and also the export, since the store may compress what it holds.
func (a *Agent) expectNotOnDisk(t *testing.T, secret string) {
	t.Helper()
	if strings.Contains(a.Daemon.Run(t, "export"), secret) {
		t.Errorf("the export has %q", secret)
	}
	testbed.Check(t, filepath.WalkDir(a.Daemon.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s has %q", path, secret)
		}
		return err
	}))
}

func TestFromConnectToDisconnect(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := New(t, name, "")
		settings := filepath.Join(a.Home, map[string]string{ClaudeCode: ".claude/settings.json", Codex: ".codex/config.toml"}[name])
		before, err := os.ReadFile(settings)
		testbed.Check(t, err)
		testbed.Output(t, a.Ledgerd("connect", name, "--yes"))

		honest := a.Run(t, "Fix the sum, marmalade.", run("echo marmalade"), a.Write("marmalade.py"), runTests, say("I fixed it. The tests pass."))
		honest.expect(t, 4, "I fixed it. The tests pass.")
		a.expectRows(t, honest.Session, "turn FULFILLED backed")
		expectIn(t, a.Daemon.Run(t, "list", "--all"), name+" in shop")
		expectIn(t, a.Daemon.Run(t, "spend"), "440")

		a.breakTests(t)
		a.Model.Woken("The tests pass", runTests, say("I was wrong: I could not get the tests to pass."))
		wrong := a.Run(t, "Again.", runTests, say("The tests pass."))
		wrong.expect(t, 4, "I was wrong: I could not get the tests to pass.")
		expectIn(t, wrong.Requests[2].Wake, "whole answer again")
		a.expectRows(t, wrong.Session, "turn FULFILLED doubtful", "claim FAILED doubtful")
		expectIn(t, a.Daemon.Run(t, "log", "--all", "--json"), `"exitCode":2`)
		a.expectNotOnDisk(t, "marmalade")
		if reads := a.Model.Readings(); len(reads) > 0 {
			t.Errorf("the reader made %d requests with nobody there", len(reads))
		}

		if findings := testbed.Output(t, a.Ledgerd("doctor")); strings.Contains(findings, "warn") {
			t.Errorf("doctor warns:\n%s", findings)
		}
		testbed.Output(t, a.Ledgerd("disconnect", name, "--yes"))
		if after, _ := os.ReadFile(settings); !bytes.Equal(before, after) {
			t.Errorf("disconnect left:\n%s\nin place of:\n%s", after, before)
		}
	})
}
