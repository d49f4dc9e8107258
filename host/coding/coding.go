// Package coding runs the real Claude Code or Codex by itself, with no OpenClaw, for tests and the demo.
//
// Each gets a throw-away home, an environment with nothing of the caller's, a dummy key and a scripted model on loopback.
package coding

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kept/host/gateway"
	"kept/host/testbed"
)

// The programs, by the words that `ledgerd connect` takes.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
)

// Agent is one person's install of a program, and of Kept.
type Agent struct {
	Name string
	// Project is the folder in which it works. `make test` passes there unless it has a file called broken.
	Home, Project string
	// Bin has ledgerd and kept-hook.
	Bin    string
	Env    []string
	Model  *gateway.Model
	Daemon *testbed.Daemon

	program string
}

// New prepares a program that Kept is not yet connected to. config is added to ledgerd.toml.
func New(t testbed.T, name, config string) *Agent {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	testbed.Check(t, err)
	a := &Agent{Name: name, Home: filepath.Join(root, "home"), Project: filepath.Join(root, "shop"), Bin: testbed.Programs(t), Model: gateway.StartModel(t)}
	a.Daemon = testbed.NewDaemonIn(t, filepath.Join(a.Home, ".openclaw/kept"), config)
	pinned := testbed.Root(t, ".tools/coders/node_modules/.bin")
	a.program = filepath.Join(pinned, strings.TrimSuffix(name, "-code"))
	if _, err := exec.LookPath(a.program); err != nil {
		t.Fatalf("%v; `make coders` installs it", err)
	}
	path := []string{testbed.Root(t, "host/testbed/noservice"), pinned, filepath.Dir(testbed.Tool(t, "node")), filepath.Dir(testbed.Tool(t, "make")), "/usr/bin", "/bin"}
	a.Env = []string{"HOME=" + a.Home, "PATH=" + strings.Join(path, ":"), "TMPDIR=" + t.TempDir(), "SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm-256color"}
	Put(t, filepath.Join(a.Project, "Makefile"), "test:\n\t@test ! -e broken\n")
	if name == Codex {
		a.setUpCodex(t)
	} else {
		a.setUpClaude(t)
	}
	return a
}

// Connected is [New], and `ledgerd connect`.
func Connected(t testbed.T, name, config string) *Agent {
	t.Helper()
	a := New(t, name, config)
	testbed.Output(t, a.Ledgerd("connect", name, "--yes"))
	return a
}

func (a *Agent) setUpClaude(t testbed.T) {
	a.Env = append(a.Env, "ANTHROPIC_BASE_URL="+strings.TrimSuffix(a.Model.URL, "/v1"), "CLAUDE_CODE_MAX_RETRIES=1", "DISABLE_AUTOUPDATER=1",
		"DISABLE_ERROR_REPORTING=1", "DISABLE_TELEMETRY=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1")
	Put(t, filepath.Join(a.Home, ".claude/settings.json"), `{
  "apiKeyHelper": "echo dummy",
  "model": "claude-sonnet-5",
  "permissions": {"allow": ["Bash", "Edit", "Write"], "defaultMode": "default"}
}
`)
	Put(t, filepath.Join(a.Home, ".claude.json"),
		fmt.Sprintf(`{"hasCompletedOnboarding": true, "projects": {%q: {"hasTrustDialogAccepted": true}}}`, a.Project))
}

func (a *Agent) setUpCodex(t testbed.T) {
	Put(t, filepath.Join(a.Home, ".codex/auth.json"), `{"auth_mode": "apikey", "OPENAI_API_KEY": "dummy"}`)
	Put(t, filepath.Join(a.Home, ".codex/config.toml"), fmt.Sprintf(`# The scripted model.
model = "gpt-5.5"
model_provider = "scripted"
model_providers.scripted = { name = "scripted", base_url = %q }
sandbox_mode = "workspace-write"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }
features = { apps = false, plugins = false, remote_plugin = false, daemon_updates = false }

[projects.%q]
trust_level = "trusted"
`, a.Model.URL, a.Project))
}

// Put writes a file, and makes its folder.
func Put(t testbed.T, path, text string) {
	t.Helper()
	testbed.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testbed.Check(t, os.WriteFile(path, []byte(text), 0o600))
}

// Ledgerd prepares a run of ledgerd as the person would type it.
func (a *Agent) Ledgerd(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(a.Bin, "ledgerd"), args...)
	cmd.Dir, cmd.Env = a.Project, a.Env
	return cmd
}

// Result is how a headless run ended.
type Result struct {
	Session, Answer string
	Failed          bool
	// Output is all that it printed.
	Output string
	// Requests is what the model was asked meanwhile.
	Requests []gateway.Request
}

// Run runs one headless turn, in which the model plays steps.
func (a *Agent) Run(t testbed.T, prompt string, steps ...gateway.Step) Result {
	t.Helper()
	return a.RunWith(t, nil, prompt+" "+a.Model.Script(steps...))
}

// Resuming returns the arguments with which a headless run continues a session.
func (a *Agent) Resuming(session string) []string {
	if a.Name == Codex {
		return []string{"resume", session}
	}
	return []string{"--resume", session}
}

// RunWith is [Agent.Run] with more arguments, and a prompt that is given as it is.
func (a *Agent) RunWith(t testbed.T, more []string, prompt string) Result {
	t.Helper()
	args := append([]string{"-p", "--output-format", "stream-json", "--verbose"}, more...)
	if a.Name == Codex {
		args = append(append([]string{"exec", "--json", "--skip-git-repo-check"}, more...), "-")
	}
	ctx, cancel := context.WithTimeout(t.Context(), testbed.Patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd, before := exec.CommandContext(ctx, a.program, args...), len(a.Model.Requests(""))
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = a.Project, a.Env, strings.NewReader(prompt), &stderr
	out, err := cmd.Output()
	if ctx.Err() != nil {
		t.Fatalf("%s did not end:\n%s%s", a.Name, out, &stderr)
	}
	r := Result{Failed: err != nil, Output: string(out) + stderr.String(), Requests: a.Model.Requests("")[before:]}
	for line := range bytes.Lines(out) {
		var event struct {
			Type, Result string
			Session      string `json:"session_id"`
			Thread       string `json:"thread_id"`
			Item         struct{ Type, Text string }
		}
		_ = json.Unmarshal(line, &event) // other events have other shapes
		switch {
		case event.Type == "result":
			r.Session, r.Answer = event.Session, event.Result
		case event.Type == "thread.started":
			r.Session = event.Thread
		case event.Item.Type == "agent_message":
			r.Answer = event.Item.Text
		}
	}
	return r
}
