package setup

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"kept/ledgerd/internal/coder/hookcall"
	"kept/ledgerd/internal/daemon/datadir"
)

const (
	hook    = "/opt/it's kept/kept-hook"
	missing = "(missing)"
)

var wiring = Wiring{Hook: hook, URL: "http://127.0.0.1:2"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// program has these texts in its two files.
func program(t *testing.T, name, hooks, tools string) Program {
	t.Helper()
	home := t.TempDir()
	p := Program{Name: name, HooksFile: filepath.Join(home, "hooks.json"), ToolsFile: filepath.Join(home, "tools"), Dir: datadir.Dir(t.TempDir())}
	for path, text := range map[string]string{p.HooksFile: hooks, p.ToolsFile: tools} {
		if text != missing {
			must(t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	return p
}

func textOf(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return missing
	}
	return string(text)
}

func expectFiles(t *testing.T, p Program, hooks, tools string) {
	t.Helper()
	for path, want := range map[string]string{p.HooksFile: hooks, p.ToolsFile: tools} {
		if got := textOf(path); got != want {
			t.Errorf("%s has\n%q, want\n%q", filepath.Base(path), got, want)
		}
	}
}

const ownHook = `{"hooks": [{"type": "command", "command": "say <done> && \u00e9"}]}`

var savedJSON = map[string]string{
	"missing": missing, "empty": "", "blank": "\n", "bare": "{}", "spaced": "{ }\n",
	"one line":      `{"model":"opus","hooks":{"Stop":[` + ownHook + `]},"permissions":{"allow":["Bash"]},"mcpServers":{"db":{"url":"x"}}}`,
	"tabs":          "{\n\t\"z\": 1.0,\n\t\"a\": 1e3\n}",
	"Windows":       "\uFEFF{\r\n    \"hooks\": {\r\n        \"Stop\": [" + ownHook + "]\r\n    }\r\n}\r\n",
	"empty parts":   `{"hooks": {"Stop": [ ], "Other": []}, "permissions": {}, "mcpServers": { }}`,
	"comments":      "// mine\n{\n  \"hooks\": { /* none yet */ },\n  \"model\": \"opus\" // for now\n}\n",
	"commas":        "{\n  \"permissions\": {\"allow\": [\"Bash\",],},\n}\n",
	"allowed by me": `{"permissions": {"allow": ["mcp__kept", "Bash"]}, "mcpServers": {"kept": {"type": "http", "url": "http://elsewhere/mcp"}}}`,
}

func TestClaudeCodesFilesComeBackByteForByte(t *testing.T) {
	for name, text := range savedJSON {
		t.Run(name, func(t *testing.T) {
			p := program(t, hookcall.ClaudeCode, text, text)
			must(t, p.Connect(Wiring{Hook: "/old/kept-hook", URL: "http://127.0.0.1:1"}))
			must(t, p.Connect(wiring))
			if s := p.Inspect(t.Context()); s.Err != nil || s.Hooks != s.Needed || s.Hook != hook || s.Elsewhere || s.ToolsURL == "" {
				t.Errorf("after connect: %+v\n%s", s, textOf(p.HooksFile))
			}
			connected := textOf(p.HooksFile)
			if wasStandard := json.Valid([]byte(text)); wasStandard && !json.Valid([]byte(connected)) {
				t.Errorf("it is no longer plain JSON:\n%s", connected)
			}
			if strings.Contains(text, "\r\n") && strings.Count(connected, "\n") != strings.Count(connected, "\r\n") {
				t.Errorf("its line ends are mixed: %q", connected)
			}
			must(t, p.Disconnect())
			expectFiles(t, p, text, text)
		})
	}
}

func TestCodexsFilesComeBackByteForByte(t *testing.T) {
	for name, text := range map[string]string{
		"missing": missing, "empty": "", "no last line break": `model = "x"`, "a last comment": "[mcp_servers.db]\nurl = 'x'\n\n# the end",
		"Windows":      "\uFEFF# mine\r\nmodel = \"x\"\r\n\r\n",
		"a long text":  "notes = '''\n[mcp_servers.kept]\n'''\n",
		"my own entry": "[mcp_servers.kept]\nurl = 'http://elsewhere/mcp'\n",
	} {
		t.Run(name, func(t *testing.T) {
			p := program(t, hookcall.Codex, missing, text)
			must(t, p.Connect(Wiring{Hook: "/old/kept-hook", URL: "http://127.0.0.1:1"}))
			must(t, p.Connect(wiring))
			var config codexConfig
			must(t, toml.Unmarshal([]byte(strings.TrimPrefix(textOf(p.ToolsFile), byteOrderMark)), &config))
			if got := config.Servers[serverName].URL; got != wiring.URL+"/mcp" && name != "my own entry" {
				t.Errorf("the MCP server is %q", got)
			}
			must(t, p.Disconnect())
			expectFiles(t, p, missing, text)
		})
	}
}

func TestWhatThePersonAddedSinceStaysAndStaysTrusted(t *testing.T) {
	p := program(t, hookcall.Codex, "{}\n", "model = 'x'\n")
	must(t, p.Connect(wiring))
	hooks, err := hujson.Parse([]byte(textOf(p.HooksFile)))
	must(t, err)
	must(t, hooks.Patch([]byte(`[{"op": "add", "path": "/hooks/Stop/-", "value": `+ownHook+`}]`)))
	must(t, os.WriteFile(p.HooksFile, hooks.Pack(), 0o600))
	trust := func(position, hash string) string {
		return "\n[hooks.state.\"" + p.HooksFile + ":stop:" + position + ":0\"]\ntrusted_hash = \"" + hash + "\"\n"
	}
	must(t, os.WriteFile(p.ToolsFile, []byte(textOf(p.ToolsFile)+trust("0", "kepts")+trust("1", "mine")), 0o600))

	must(t, p.Disconnect())
	if got, want := textOf(p.ToolsFile), "model = 'x'\n"+trust("0", "mine"); got != want {
		t.Errorf("config.toml has %q, want %q", got, want)
	}
	if got := strings.Join(strings.Fields(textOf(p.HooksFile)), " "); got != `{ "hooks": { "Stop": [`+ownHook+` ] } }` {
		t.Errorf("hooks.json has %s", got)
	}
}

func TestAFileThatCannotBeReadChangesNothing(t *testing.T) {
	for _, c := range []struct{ program, hooks, tools, complaint string }{
		{hookcall.ClaudeCode, "{\n\"a\": 1\n\"b\": 2}", "{}", "line 3"},
		{hookcall.ClaudeCode, "{}", "\xff\xfe{\x00}\x00", "not UTF-8"},
		{hookcall.ClaudeCode, `{"hooks": []}`, "{}", `"hooks" should be like {}`},
		{hookcall.ClaudeCode, `{"hooks": {"Stop": null}}`, "{}", `"hooks.Stop" should be like []`},
		{hookcall.Codex, "{}", "a = 1\nb = ", "line 2"},
		{hookcall.Codex, "{}", "mcp_servers = { db = { url = 'x' } }", "not between { and }"},
	} {
		p := program(t, c.program, c.hooks, c.tools)
		if err := p.Connect(wiring); err == nil || !strings.Contains(err.Error(), c.complaint) || p.Connected() {
			t.Errorf("connect said %v, want %s", err, c.complaint)
		}
		expectFiles(t, p, c.hooks, c.tools)
	}
}

func TestALinkedFileStaysLinkedAndKeepsItsMode(t *testing.T) {
	p := program(t, hookcall.ClaudeCode, missing, missing)
	dotfile := filepath.Join(t.TempDir(), "settings.json")
	must(t, os.WriteFile(dotfile, []byte("{}"), 0o400))
	must(t, os.Symlink(dotfile, p.HooksFile))
	must(t, p.Connect(wiring))
	info, err := os.Stat(dotfile)
	must(t, err)
	if !strings.Contains(textOf(dotfile), hookcall.Program) || info.Mode().Perm() != 0o400 {
		t.Errorf("the linked file has the mode %v and the text %s", info.Mode(), textOf(dotfile))
	}
}

func TestConnectingAgainKeepsThePersonsLimitsAndTheirHookInKeptsGroup(t *testing.T) {
	p := program(t, hookcall.Codex, missing, "")
	must(t, p.Connect(Wiring{Hook: "/old/kept-hook", URL: "http://127.0.0.1:1"}))
	hooks, err := hujson.Parse([]byte(textOf(p.HooksFile)))
	must(t, err)
	must(t, hooks.Patch([]byte(`[{"op": "add", "path": "/hooks/Stop/0/hooks/-", "value": {"command": "mine"}}]`)))
	must(t, os.WriteFile(p.HooksFile, hooks.Pack(), 0o600))
	trust := func(entry string) string {
		return "\n[hooks.state.\"" + p.HooksFile + ":stop:0:" + entry + "\"]\ntrusted_hash = \"mine\"\n"
	}
	const limits = "enabled = false\n\n[mcp_servers.kept.tools.casehub_done]\napproval_mode = 'prompt'\n"
	must(t, os.WriteFile(p.ToolsFile, []byte(textOf(p.ToolsFile)+limits+trust("1")), 0o600))

	must(t, p.Connect(wiring))
	if s, tools := p.InspectHooks(), textOf(p.ToolsFile); s.Hooks != s.Needed || !strings.Contains(tools, limits) || !strings.Contains(tools, wiring.URL) {
		t.Errorf("there are %d hooks of %d, and config.toml has\n%s", s.Hooks, s.Needed, tools)
	}
	must(t, p.Disconnect())
	if left := textOf(p.HooksFile); strings.Contains(left, hookcall.Program) || !strings.Contains(left, "mine") || textOf(p.ToolsFile) != trust("0") {
		t.Errorf("disconnect left\n%s\n%s", left, textOf(p.ToolsFile))
	}
}

func TestOneHooksTrustIsReplacedAndNoOther(t *testing.T) {
	const text = "[hooks.state.first]\ntrusted_hash = 'b'\n[hooks.state.second]\ntrusted_hash = 'b'\n"
	f := &tomlFile{edited: text}
	f.replaceIn("'b'", "'k'", "hooks", "state", "second")
	if want := strings.TrimSuffix(text, "'b'\n") + "'k'\n"; f.edited != want {
		t.Errorf("it has become %q", f.edited)
	}
}

func TestAFatalErrorOfTheHookDoesNotBlock(t *testing.T) {
	dying := filepath.Join(t.TempDir(), hookcall.Program)
	must(t, os.WriteFile(dying, []byte("#!/bin/sh\nexit 2\n"), 0o700))
	shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", program(t, hookcall.Codex, missing, missing).hookCommand(dying))
	if _ = shell.Run(); shell.ProcessState.ExitCode() != 1 {
		t.Errorf("the hook's command has ended with %v", shell.ProcessState)
	}
}
