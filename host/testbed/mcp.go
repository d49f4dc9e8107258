package testbed

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// Object is a JSON object: a tool's arguments or its result.
type Object = map[string]any

// MCP is a real MCP client, connected with the agent's token.
type MCP struct {
	*client.Client
}

// MCP connects a client to the daemon.
func (d *Daemon) MCP(t T) MCP {
	t.Helper()
	return Connect(t, d.URL, d.AgentToken(t))
}

// Connect connects a client to the daemon at url.
func Connect(t T, url, token string) MCP {
	t.Helper()
	auth := map[string]string{"Authorization": "Bearer " + token}
	c, err := client.NewStreamableHttpClient(url+"/mcp", transport.WithHTTPHeaders(auth))
	Check(t, err)
	t.Cleanup(func() { _ = c.Close() })
	Check(t, c.Start(t.Context()))
	_, err = c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: mcp.LATEST_PROTOCOL_VERSION,
		ClientInfo:      mcp.Implementation{Name: "testbed", Version: "1"},
	}})
	Check(t, err)
	return MCP{c}
}

// ToolError is the text of a tool's refusal: "CODE: what was wrong".
type ToolError string

func (e ToolError) Error() string { return string(e) }

// Try calls a tool. A refusal is a [ToolError]. It may be called from any goroutine.
func (m MCP) Try(ctx context.Context, tool string, args Object) (Object, error) {
	res, err := m.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return nil, err
	}
	if len(res.Content) != 1 {
		return nil, fmt.Errorf("%s answered %d blocks, not one", tool, len(res.Content))
	}
	text := mcp.GetTextFromContent(res.Content[0])
	if res.IsError {
		return nil, ToolError(text)
	}
	var result Object
	err = json.Unmarshal([]byte(text), &result)
	return result, err
}

// Call calls a tool that must succeed, and returns its result.
func (m MCP) Call(t T, tool string, args Object) Object {
	t.Helper()
	result, err := m.Try(t.Context(), tool, args)
	if err != nil {
		t.Fatalf("%s %v: %v", tool, args, err)
	}
	return result
}
