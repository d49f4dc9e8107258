// Package mcpserver offers Kept's tools and resources over MCP's streamable HTTP. It keeps no sessions, so
// a restart loses no client and any daemon of a fleet can answer. Requests must already be admitted.
package mcpserver

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/tool"
)

const instructions = "Kept holds agents to their word. Call casehub_commit when you promise work for later, " +
	"casehub_done when it is finished, and casehub_status to see what you owe."

// New returns the handler of /mcp.
func New(tools *tool.Toolset, version string, log *slog.Logger) (http.Handler, error) {
	s := server.NewMCPServer("kept", version, server.WithInstructions(instructions),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false),
		server.WithRecovery(), server.WithResourceRecovery())
	for _, t := range tool.All {
		described, err := describe(t)
		if err != nil {
			return nil, err
		}
		s.AddTool(described, call(tools, t))
	}
	addResource(s, "casehub://agent/{agentId}/commitments", "commitments", "What an agent owes now.",
		func(ctx context.Context, by work.Caller) (any, error) { return tools.Commitments(ctx, by) })
	addResource(s, "casehub://channel/{agentId}/recent", "recent messages", "The latest messages on an agent's channels.",
		func(ctx context.Context, by work.Caller) (any, error) { return tools.Channels(ctx, by, 0) })
	// The token and the Origin check stop DNS rebinding. The library's Host check would stop a reverse proxy too.
	transport := server.NewStreamableHTTPServer(s, server.WithStateLess(true), server.WithDisableStreaming(true),
		server.WithDisableLocalhostProtection(true), server.WithStreamableHTTPLogger(log))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet { // each session asks for a stream, and the library would log each refusal
			w.Header().Set("Allow", http.MethodPost)
			http.Error(w, "Kept offers no event stream; send requests with POST", http.StatusMethodNotAllowed)
			return
		}
		transport.ServeHTTP(w, r)
	}), nil
}

func call(tools *tool.Toolset, t *tool.Tool) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := tools.Call(ctx, access.From(ctx).Site, t, request.Params.RawArguments)
		if err != nil {
			return mcp.NewToolResultError(refusal.From(err).Error()), nil
		}
		text, err := json.Marshal(result)
		return mcp.NewToolResultStructured(json.RawMessage(text), string(text)), err
	}
}

func addResource(s *server.MCPServer, template, name, about string, read func(context.Context, work.Caller) (any, error)) {
	const mime = "application/json"
	s.AddResourceTemplate(mcp.NewResourceTemplate(template, name, mcp.WithTemplateDescription(about), mcp.WithTemplateMIMEType(mime)),
		func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			var agent string
			if values, _ := request.Params.Arguments["agentId"].([]string); len(values) == 1 {
				agent = values[0]
			}
			by, err := tool.Claim(agent, access.From(ctx).Site)
			if err != nil {
				return nil, refusal.From(err)
			}
			state, err := read(ctx, by)
			if err != nil {
				return nil, refusal.From(err)
			}
			text, err := json.Marshal(state)
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: mime, Text: string(text)}}, err
		})
}
