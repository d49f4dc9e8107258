package openclaw

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Wiring is what OpenClaw must be told about Kept.
type Wiring struct {
	URL   string // the daemon's
	Token string // the agent's
	// LedgerRoot is the daemon's data directory, or empty if it is where the plugin looks by default.
	LedgerRoot string
	// Reader and Excerpts turn those settings on. Otherwise each stays as it is.
	Reader, Excerpts bool
	// Allow is the lists that are to gain Kept's tools.
	Allow []Obstacle
}

// Without a limit, a daemon that accepts and never answers holds up each new session for 30 seconds.
const connectionTimeoutMs = 2000

// Configure enables the plugin, lets it see turns and ask their models, and adds the MCP entry. Whatever else the user has set
// on either stays. It comes before [CLI.Install], so that a running gateway loads the plugin fully set up.
func (c CLI) Configure(ctx context.Context, w Wiring) error {
	var ledgerRoot any // nil removes what an earlier connect has set
	if w.LedgerRoot != "" {
		ledgerRoot = w.LedgerRoot
	}
	config := object{"ledgerRoot": ledgerRoot}
	if w.Reader {
		config["reader"] = true
	}
	if w.Excerpts {
		config["excerpts"] = true
	}
	changes := entries(
		object{
			"enabled": true,
			"hooks":   object{"allowConversationAccess": true},
			"llm":     object{"allowAgentIdOverride": true, "allowModelOverride": true},
			"config":  config,
		},
		object{
			"url":                 w.URL + "/mcp",
			"transport":           "streamable-http",
			"headers":             object{"Authorization": "Bearer " + w.Token},
			"connectionTimeoutMs": connectionTimeoutMs,
		},
	)
	for _, o := range w.Allow {
		set(changes, o.Key, append(slices.Clone(o.List), ToolsGlob))
	}
	return c.patch(ctx, changes)
}

// Install copies the plugin from dir into OpenClaw, over any earlier version. OpenClaw adds it to
// plugins.allow if there is such a list, and makes none if there is not. If a running gateway has
// loaded it, a [CLI.Reload] must follow.
func (c CLI) Install(ctx context.Context, dir string) (loaded bool, err error) {
	out, err := c.run(ctx, nil, "plugins", "install", "--force", "--accept-capabilities", dir)
	if says(err, "does not recognize option") { // OpenClaw 2026.7 asks for no consent
		out, err = c.run(ctx, nil, "plugins", "install", "--force", dir)
	}
	return bytes.Contains(out, []byte("Applied in Gateway")), err
}

// Reload changes the plugin's entry in the configuration file, so that a running gateway loads the plugin again, or
// unloads it. It does not wait for that.
//
// Kept has a chat command, so a gateway restarts its channels whenever it loads or unloads Kept. If it does so for
// `openclaw plugins install` or `uninstall`, the channels inherit that program's connection, which then closes. From
// then on their turns cannot call tools such as automations. Channels that restart for a changed file inherit nothing.
func (c CLI) Reload(ctx context.Context, enabled bool) error {
	entry := object{"enabled": enabled, "config": object{"reloadedAt": time.Now().UTC().Format(time.RFC3339)}}
	return c.patch(ctx, object{"plugins": object{"entries": object{Name: entry}}})
}

// FollowsFile reports whether a running gateway applies changes of its configuration file, as it does by default.
func (c CLI) FollowsFile(ctx context.Context) (bool, error) {
	var mode string
	err := c.get(ctx, "gateway.reload.mode", &mode)
	return mode != "off", err
}

// Remove takes out the plugin, its settings and the MCP entry. What is already gone is no error.
// A running gateway must have unloaded the plugin first: see [CLI.Reload].
func (c CLI) Remove(ctx context.Context) error {
	if _, err := c.run(ctx, nil, "plugins", "uninstall", "--force", Name); err != nil && !says(err, notTracked) {
		return err
	}
	return c.patch(ctx, entries(nil, nil))
}

func entries(plugin, server any) object {
	return object{
		"plugins": object{"entries": object{Name: plugin}},
		"mcp":     object{"servers": object{Name: server}},
	}
}

// PluginDir returns the plugin that came with the running program: the package that holds it as
// bin/ledgerd, or dist/plugin in the checkout where it was built.
func PluginDir() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if program, err = filepath.EvalSymlinks(program); err != nil {
		return "", err
	}
	root := filepath.Dir(filepath.Dir(program))
	for _, dir := range []string{root, filepath.Join(root, "dist", "plugin")} {
		if _, err := os.Stat(filepath.Join(dir, "openclaw.plugin.json")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("this ledgerd has no plugin beside it: run `make install` in a checkout, or `npx ./kept-*.tgz connect`")
}
