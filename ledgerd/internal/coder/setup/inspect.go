package setup

import (
	"context"
	"encoding/json"
	"os/exec"
	"strings"

	"kept/ledgerd/internal/coder"
	"kept/ledgerd/internal/coder/hookcall"
)

// State is how Kept stands in a program's settings.
type State struct {
	Program
	// Err is why the rest may be incomplete.
	Err error
	// Hooks counts Kept's hooks, of the Needed ones. Elsewhere says that they lead to another data directory.
	Hooks, Needed int
	Elsewhere     bool
	// Hook is the program that they run, and HookRuns says that it is there.
	Hook     string
	HookRuns bool
	// TurnedOff says that a setting disables all hooks, and Untrusted counts those that Codex skips.
	TurnedOff bool
	Untrusted int
	// ToolsURL is that of the MCP server kept, or empty.
	ToolsURL string
}

// InspectHooks reads the file of hooks, and runs no program.
func (p Program) InspectHooks() State {
	s := State{Program: p, Needed: len(coder.Events(p.Name))}
	hooks, err := openJSON(p.HooksFile, empties{})
	if s.Err = err; err != nil {
		return s
	}
	for _, event := range coder.Events(p.Name) {
		for _, item := range items(hooks.find([]string{"hooks", event})) {
			if command, own := p.ownCommand(plain(item.Value)); own {
				quoted, _, _ := strings.Cut(command, "' "+p.Name+" '")
				s.Hook = strings.ReplaceAll(strings.TrimPrefix(quoted, "'"), `'\''`, "'")
				s.Hooks, s.Elsewhere = s.Hooks+1, s.Elsewhere || !strings.HasPrefix(command, p.commandStart(s.Hook))
			}
		}
	}
	_, err = exec.LookPath(s.Hook)
	s.HookRuns = err == nil
	s.TurnedOff = hooks.has(nil, func(name string, value []byte) bool { return name == "disableAllHooks" && string(value) == "true" })
	return s
}

// Inspect also reads the MCP entry, and asks Codex what it trusts.
func (p Program) Inspect(ctx context.Context) State {
	s := p.InspectHooks()
	if s.Err != nil || s.Hooks == 0 {
		return s
	}
	if p.Name == hookcall.ClaudeCode {
		tools, err := openJSON(p.ToolsFile, empties{})
		if s.Err = err; err == nil {
			var found server
			tools.has(serversPath, func(name string, value []byte) bool {
				return name == serverName && json.Unmarshal(value, &found) == nil
			})
			s.ToolsURL = found.URL
		}
		return s
	}
	_, config, err := openTOML(p.ToolsFile, empties{})
	if s.ToolsURL = config.Servers[serverName].URL; err != nil || p.Path == "" {
		s.Err = err
		return s
	}
	listed, err := p.listOwnHooks(ctx)
	for _, hook := range listed {
		if hook.TrustStatus != "trusted" || !hook.Enabled {
			s.Untrusted++
		}
	}
	s.Err = err
	return s
}
