package gateway

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kept/host/testbed"
)

// Runtime is a program in which OpenClaw runs an agent.
type Runtime string

// The runtimes. `make test-runtimes` installs the last two.
const (
	Embedded  Runtime = "embedded"
	Codex     Runtime = "codex"
	ClaudeCLI Runtime = "claude-cli"
)

// Use has the gateway's agents run on a runtime. That gets the gateway's own home and environment, a dummy key, and
// the scripted model.
func (g *Gateway) Use(t testbed.T, runtime Runtime) {
	t.Helper()
	switch runtime {
	case Embedded:
	case Codex:
		g.installCodex(t)
		g.useModel(t, runtime, "openai", "gpt-5.5")
		// With an API key, OpenClaw sends a completion to OpenAI itself, whatever Codex's own settings say.
		g.useReader(t, "scripted/model")
	case ClaudeCLI:
		g.installClaude(t)
		g.useModel(t, runtime, "anthropic", "claude-sonnet-5")
		g.useReader(t, "claude-cli/claude-sonnet-5")
	}
}

// useReader names the reader's model. Kept would ask none, as the runtime's own settings point at the scripted model.
func (g *Gateway) useReader(t testbed.T, model string) {
	t.Helper()
	g.Configure(t, Object{"plugins": Object{"entries": Object{"kept": Object{"config": Object{"readerModel": model}}}}})
}

func (g *Gateway) useModel(t testbed.T, runtime Runtime, provider, model string) {
	t.Helper()
	name := provider + "/" + model
	g.allowPlugin(t, provider)
	g.Configure(t, Object{
		"plugins": Object{"entries": Object{provider: Object{"enabled": true}}},
		"agents": Object{"defaults": Object{
			"model":        Object{"primary": name},
			"models":       Object{name: Object{"agentRuntime": Object{"id": runtime}}},
			"utilityModel": "", // or OpenClaw would ask the real provider for titles
		}},
	})
}

// installCodex goes through OpenClaw's installer, which alone may add a harness, and keeps that to npm's cache.
func (g *Gateway) installCodex(t testbed.T) {
	t.Helper()
	g.put(t, ".npmrc", fmt.Sprintf("offline=true\ncache=%s\n", testbed.Root(t, ".tools/runtimes/cache")))
	g.CLI(t, "plugins", "install", "npm:@openclaw/codex@2026.9.5", "--accept-capabilities")
	g.Env = append(g.Env, "OPENAI_API_KEY=dummy")
	g.Configure(t, Object{"plugins": Object{"entries": Object{"codex": Object{
		"config": Object{"sessionCatalog": Object{"enabled": false}},
	}}}})
	g.put(t, ".openclaw/agents/main/agent/codex-home/config.toml", fmt.Sprintf(`openai_base_url = %q
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false, remote_plugin = false }
`, g.Model.URL))
}

func (g *Gateway) installClaude(t testbed.T) {
	t.Helper()
	env := Object{"ANTHROPIC_BASE_URL": strings.TrimSuffix(g.Model.URL, "/v1")}
	for _, off := range []string{
		"DISABLE_AUTOUPDATER", "DISABLE_ERROR_REPORTING", "DISABLE_TELEMETRY",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
	} {
		env[off], g.Env = "1", append(g.Env, off+"=1")
	}
	// OpenClaw runs a completion without the user's settings, so the program itself must point at the scripted model.
	g.put(t, "bin/claude", fmt.Sprintf("#!/bin/sh\nANTHROPIC_BASE_URL=%s ANTHROPIC_API_KEY=dummy exec '%s' \"$@\"\n",
		env["ANTHROPIC_BASE_URL"], testbed.Root(t, ".tools/runtimes/node_modules/.bin/claude")))
	testbed.Check(t, os.Chmod(filepath.Join(g.Home, "bin/claude"), 0o700)) //nolint:gosec // it is a program
	g.Env = append(g.Env, "PATH="+filepath.Join(g.Home, "bin")+":"+testbed.Path(t))
	g.put(t, ".claude/settings.json", compact(Object{"env": env}))
}

// put writes a file in the gateway's home.
func (g *Gateway) put(t testbed.T, name, text string) {
	t.Helper()
	file := filepath.Join(g.Home, name)
	testbed.Check(t, os.MkdirAll(filepath.Dir(file), 0o700))
	testbed.Check(t, os.WriteFile(file, []byte(text), 0o600))
}
