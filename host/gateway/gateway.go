// Package gateway runs a real, throw-away OpenClaw gateway for tests and the demo.
//
// Only the model is scripted. The gateway has a home directory of its own, sees none of the caller's
// environment, listens on loopback, and has every call to the outside turned off.
package gateway

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kept/host/testbed"
)

// Object is a JSON object.
type Object = testbed.Object

// Gateway is an OpenClaw home directory, and the gateway process that last ran in it.
type Gateway struct {
	*testbed.Process
	Model    *Model
	Home     string
	StateDir string
	// Env is the whole environment of the gateway and its CLI.
	Env []string

	owner   testbed.T
	program string
	addr    string
	token   string
	saves   int
	profile []string // the flag that names it
}

// New prepares a gateway with a scripted model and the file chat, and does not start it. It is the pinned
// OpenClaw, or the program that KEPT_OPENCLAW names.
func New(t testbed.T) *Gateway {
	t.Helper()
	program := cmp.Or(os.Getenv("KEPT_OPENCLAW"), testbed.Tool(t, "openclaw"))
	home := t.TempDir()
	g := &Gateway{
		Model: StartModel(t), Home: home, StateDir: filepath.Join(home, ".openclaw"),
		owner: t, program: program, addr: testbed.FreeAddr(t), token: rand.Text(),
	}
	g.Env = []string{
		"HOME=" + home, "TMPDIR=" + home, "PATH=" + filepath.Dir(program) + ":" + testbed.Path(t),
		"FILECHAT_DIR=" + g.chatFile(), "NO_COLOR=1", "OPENCLAW_NO_RESPAWN=1",
		"NODE_COMPILE_CACHE=" + testbed.Root(t, ".tools/node-cache"),
		"DO_NOT_TRACK=1", "OPENCLAW_OFFLINE=1", "OPENCLAW_NO_AUTO_UPDATE=1", "OPENCLAW_DISABLE_BONJOUR=1",
		"npm_config_update_notifier=false",
	}
	for _, dir := range []string{g.StateDir, g.chatFile("inbox"), g.chatFile("handled")} {
		testbed.Check(t, os.MkdirAll(dir, 0o700))
	}
	testbed.Check(t, os.WriteFile(g.chatFile("sent.jsonl"), nil, 0o600))
	g.writeConfig(t, g.baseConfig())
	g.AddPlugin(t, "filechat", testbed.Root(t, "host/gateway/filechat"), Object{})
	return g
}

func (g *Gateway) baseConfig() Object {
	config := Object{
		"gateway": Object{
			"mode": "local", "bind": "loopback", "port": netip.MustParseAddrPort(g.addr).Port(),
			"auth":      Object{"mode": "token", "token": g.token},
			"controlUi": Object{"enabled": false},
		},
		"update":    Object{"checkOnStart": false},
		"discovery": Object{"mdns": Object{"mode": "off"}},
		"logging":   Object{"file": filepath.Join(g.Home, "gateway.log")},
		"models": Object{"providers": Object{"scripted": Object{
			"baseUrl": g.Model.URL, "apiKey": "none", "api": "openai-completions",
			"models": []Object{{"id": "model", "name": "model", "contextWindow": 200_000, "maxTokens": 4096}},
		}}},
		"agents": Object{"defaults": Object{
			"model": Object{"primary": "scripted/model"}, "skipBootstrap": true, "heartbeat": Object{"every": "0m"},
		}},
		"channels": Object{"filechat": Object{"enabled": true}},
		"commands": Object{"ownerAllowFrom": []string{"filechat:" + Owner}},
		"plugins":  Object{"slots": Object{"memory": "none"}},
	}
	// OpenClaw refuses keys that it does not know, and 2026.7 turns off its outside calls by other names.
	if os.Getenv("KEPT_OPENCLAW") != "" {
		return merge(config, Object{"models": Object{"pricing": Object{"enabled": false}}})
	}
	return merge(config, Object{
		"telemetry": Object{"enabled": false},
		"models":    Object{"catalogRefresh": Object{"enabled": false}},
	})
}

// Start runs the gateway and waits until it is ready. The process lasts as long as the test that made g,
// so a subtest may restart a shared gateway.
func (g *Gateway) Start(t testbed.T) {
	t.Helper()
	g.Process = testbed.Start(g.owner, g.openclaw("gateway", "run"))
	g.WaitReady(t, "http://"+g.addr+"/readyz")
}

// Command prepares a run of program as the gateway's user would make it.
func (g *Gateway) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = g.Home, g.Env
	return cmd
}

// CLI runs `openclaw` with args, which takes seconds, and returns its standard output.
func (g *Gateway) CLI(t testbed.T, args ...string) string {
	t.Helper()
	return testbed.Output(t, g.openclaw(args...))
}

func (g *Gateway) openclaw(args ...string) *exec.Cmd {
	return g.Command(g.program, slices.Concat(g.profile, args)...)
}

// MoveToProfile makes the configuration that of one of OpenClaw's named profiles.
func (g *Gateway) MoveToProfile(t testbed.T, name string) {
	t.Helper()
	config := g.Config(t)
	g.StateDir, g.profile = g.StateDir+"-"+name, []string{"--profile", name}
	testbed.Check(t, os.Mkdir(g.StateDir, 0o700))
	g.writeConfig(t, config)
}

// Config returns openclaw.json as it is now.
func (g *Gateway) Config(t testbed.T) Object {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(g.StateDir, "openclaw.json"))
	testbed.Check(t, err)
	var config Object
	testbed.Check(t, json.Unmarshal(text, &config))
	return config
}

// Configure merges patch into openclaw.json; nil removes a key.
func (g *Gateway) Configure(t testbed.T, patch Object) {
	t.Helper()
	g.writeConfig(t, merge(g.Config(t), patch))
}

// Reconfigure is [Gateway.Configure] for a running gateway: it returns once the change is in force.
func (g *Gateway) Reconfigure(t testbed.T, patch Object) {
	t.Helper()
	testbed.Wait(t, "the gateway to accept its new config", func() bool { return g.TryReconfigure(t, patch) })
}

// TryReconfigure saves a change, and reports whether the gateway took it. It refuses to reload a plugin
// while a turn is running.
func (g *Gateway) TryReconfigure(t testbed.T, patch Object) (applied bool) {
	t.Helper()
	before := len(g.Output())
	g.Configure(t, patch)
	var outcome string
	testbed.Wait(t, "the gateway to reload its config", func() bool {
		outcome = reloaded.FindString(g.Output()[before:])
		return outcome != ""
	})
	return outcome != "config reload failed"
}

var reloaded = regexp.MustCompile(`config (hot reload applied|change applied|reload failed)`)

func (g *Gateway) writeConfig(t testbed.T, config Object) {
	t.Helper()
	text, err := json.MarshalIndent(config, "", "  ")
	testbed.Check(t, err)
	g.saves++ // the same bytes again would not be looked at
	text = append(text, strings.Repeat("\n", g.saves)...)
	placeFile(t, filepath.Join(g.Home, "openclaw.json.new"), filepath.Join(g.StateDir, "openclaw.json"), text)
}

// placeFile writes a file that the gateway is watching for, so that it never sees half of it.
func placeFile(t testbed.T, staging, name string, text []byte) {
	t.Helper()
	testbed.Check(t, os.WriteFile(staging, text, 0o600))
	testbed.Check(t, os.Rename(staging, name))
}

func merge(base, patch Object) Object {
	for key, value := range patch {
		was, _ := base[key].(Object)
		inner, isObject := value.(Object)
		switch {
		case value == nil:
			delete(base, key)
		case isObject && was != nil:
			merge(was, inner)
		default:
			base[key] = value
		}
	}
	return base
}
