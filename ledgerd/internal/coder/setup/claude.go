package setup

import (
	"encoding/json"
	"path/filepath"

	"kept/ledgerd/internal/coder/hookcall"
)

var (
	serversPath = []string{"mcpServers"}
	allowPath   = []string{"permissions", "allow"}
)

// server is an MCP server that speaks on its standard input and output.
type server struct {
	Type    string   `json:"type"    toml:"-"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args"    toml:"args"`
}

func (p Program) server(hook string) server {
	return server{Type: "stdio", Command: hook, Args: []string{p.Name, string(p.Dir), "mcp"}}
}

// isOwn tells Kept's entry from one of the same name that the person wrote, which is left alone.
func (s server) isOwn() bool {
	return filepath.Base(s.Command) == hookcall.Program
}

func isNamedKept(name string, _ []byte) bool {
	return name == serverName
}

func isOwnServer(name string, value []byte) bool {
	var s server
	return name == serverName && json.Unmarshal(value, &s) == nil && s.isOwn()
}

func isToolsPermission(_ string, value []byte) bool {
	return string(value) == `"`+toolsPermission+`"`
}

func (p Program) addClaudeTools(hook string, settings *jsonFile, before *record) (saver, error) {
	if !p.Connected() {
		before.Allowed = settings.has(allowPath, isToolsPermission)
	}
	if err := settings.put(allowPath, "", toolsPermission, isToolsPermission); err != nil {
		return nil, err
	}
	tools, err := openJSON(p.ToolsFile, before.Tools)
	if err != nil || tools.has(serversPath, isNamedKept) && !tools.has(serversPath, isOwnServer) {
		return tools, err
	}
	return tools, tools.put(serversPath, serverName, p.server(hook), isOwnServer)
}

func (p Program) removeClaudeTools(settings *jsonFile, before *record) (saver, error) {
	tools, err := openJSON(p.ToolsFile, before.Tools)
	if err != nil {
		return nil, err
	}
	removed := tools.remove(serversPath, isOwnServer)
	if !before.Allowed && (p.Connected() || removed != nil) {
		settings.remove(allowPath, isToolsPermission)
	}
	return tools, nil
}
