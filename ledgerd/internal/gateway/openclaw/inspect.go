package openclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"kept/guest/risk"
	"kept/guest/setting"
)

// The program's words for what is absent.
const (
	notInstalled = "Plugin not found"
	notTracked   = "not associated with a tracked package install"
	noEntry      = "No MCP server named"
)

// State is Kept as OpenClaw sees it.
type State struct {
	Installed          bool
	Enabled            bool
	Version            string // the installed plugin's
	ConversationAccess bool

	MCPEntry bool
	// MCPTools counts the tools that OpenClaw got through the entry. MCPFailure is why it got none.
	MCPTools   int
	MCPFailure string

	// Obstacles has each agent, with what keeps those tools from it.
	Obstacles map[string][]Obstacle
	// Mistakes is the plugin's settings that cannot work.
	Mistakes []string
	// Sandboxed says that every agent's tools run in a sandbox, in every session.
	Sandboxed bool
	// AsksOnCodex says that a gate asks for approval, and that the Codex harness is there.
	AsksOnCodex bool
}

// Inspect asks OpenClaw about the plugin, and has it connect through the MCP entry as a turn would.
func (c CLI) Inspect(ctx context.Context) (State, error) {
	var (
		s                 State
		pluginErr, mcpErr error
		both              sync.WaitGroup
	)
	both.Go(func() { pluginErr = c.inspectPlugin(ctx, &s) })
	both.Go(func() { mcpErr = c.probeMCP(ctx, &s) })
	both.Wait()
	if pluginErr == nil && mcpErr == nil {
		return s, c.inspectSettings(ctx, &s)
	}
	if pluginErr != nil { // the other has failed for the same reason, such as an invalid config
		return s, pluginErr
	}
	return s, mcpErr
}

// LedgerRoot returns the data directory that the plugin is set to use, which is empty for the default one.
func (c CLI) LedgerRoot(ctx context.Context) (root string, connected bool, err error) {
	var entry *struct{ Config struct{ LedgerRoot string } }
	if err := c.get(ctx, "plugins.entries."+Name, &entry); err != nil || entry == nil {
		return "", false, err
	}
	return entry.Config.LedgerRoot, true, nil
}

func (c CLI) inspectSettings(ctx context.Context, s *State) error {
	var plugins map[string]struct {
		Enabled bool
		Config  json.RawMessage
	}
	var pluginsErr error
	var other sync.WaitGroup
	other.Go(func() { pluginsErr = c.get(ctx, "plugins.entries", &plugins) })
	policy, err := c.Policy(ctx)
	other.Wait()
	var own setting.Plugin
	_ = json.Unmarshal(plugins[Name].Config, &own) // there may be none
	s.Obstacles, s.Sandboxed = policy.Obstacles(), policy.sandboxesAll()
	s.Mistakes = own.Mistakes(slices.Sorted(maps.Keys(s.Obstacles)))
	s.AsksOnCodex = plugins["codex"].Enabled && slices.ContainsFunc(own.Gates, func(r risk.Rule) bool { return r.Action != "block" })
	return cmp.Or(err, pluginsErr)
}

func (c CLI) inspectPlugin(ctx context.Context, s *State) error {
	out, err := c.run(ctx, nil, "plugins", "inspect", Name, "--json")
	if says(err, notInstalled) {
		return nil
	}
	if err != nil {
		return err
	}
	var report struct {
		Plugin struct {
			Enabled bool
			Version string
		}
		Policy struct{ AllowConversationAccess bool }
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return err
	}
	s.Installed, s.Enabled, s.Version = true, report.Plugin.Enabled, report.Plugin.Version
	s.ConversationAccess = report.Policy.AllowConversationAccess
	return nil
}

func (c CLI) probeMCP(ctx context.Context, s *State) error {
	out, err := c.run(ctx, nil, "mcp", "probe", Name, "--json")
	if says(err, noEntry) {
		return nil
	}
	var report struct {
		Tools       []json.RawMessage
		Diagnostics []struct{ Message string }
	}
	unreadable := json.Unmarshal(out, &report)
	s.MCPEntry, s.MCPTools = true, len(report.Tools)
	if len(report.Diagnostics) > 0 { // a failed probe exits 1, and still reports
		s.MCPFailure = report.Diagnostics[0].Message
		return nil
	}
	return errors.Join(err, unreadable)
}
