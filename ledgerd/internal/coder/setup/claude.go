package setup

import (
	"encoding/json"
	"errors"
)

var (
	serversPath = []string{"mcpServers"}
	allowPath   = []string{"permissions", "allow"}
)

// server is an MCP server as both programs describe it. It is reached over HTTP, because Codex takes two seconds longer to
// exit if it has started a server itself.
type server struct {
	Type string `json:"type" toml:"-"`
	URL  string `json:"url"  toml:"url"`
	// Headers is a command that prints the header with the token.
	Headers string `json:"headersHelper" toml:"http_headers_helper"`
}

func (p Program) server(w Wiring) server {
	return server{Type: "http", URL: w.URL + "/mcp", Headers: p.commandStart(w.Hook) + " headers"}
}

// isOwnServer tells Kept's entry from one of the same name that the person wrote, which is left alone.
func (p Program) isOwnServer(name string, value []byte) bool {
	var s server
	return name == serverName && json.Unmarshal(value, &s) == nil && p.isOwnCommand(s.Headers)
}

func isNamedKept(name string, _ []byte) bool {
	return name == serverName
}

func isToolsPermission(_ string, value []byte) bool {
	return string(value) == `"`+toolsPermission+`"`
}

func (p Program) addClaudeTools(w Wiring, settings *jsonFile, before *record) (saver, error) {
	if !p.Connected() {
		before.Allowed = settings.has(allowPath, isToolsPermission)
	}
	if err := settings.put(allowPath, "", toolsPermission, isToolsPermission); err != nil {
		return nil, err
	}
	tools, err := openJSON(p.ToolsFile, before.Tools)
	if err != nil || tools.has(serversPath, isNamedKept) && !tools.has(serversPath, p.isOwnServer) {
		return tools, err
	}
	s := p.server(w)
	if !tools.has(serversPath, p.isOwnServer) {
		return tools, tools.put(serversPath, serverName, s, p.isOwnServer)
	}
	set := func(field, value string) error { // what else the person has set there stays
		return tools.put([]string{serversPath[0], serverName}, field, value, func(name string, _ []byte) bool { return name == field })
	}
	return tools, errors.Join(set("url", s.URL), set("headersHelper", s.Headers))
}

func (p Program) removeClaudeTools(settings *jsonFile, before *record) (saver, error) {
	tools, err := openJSON(p.ToolsFile, before.Tools)
	if err != nil {
		return nil, err
	}
	removed := tools.remove(serversPath, p.isOwnServer)
	if !before.Allowed && (p.Connected() || removed != nil) {
		settings.remove(allowPath, isToolsPermission)
	}
	return tools, nil
}
