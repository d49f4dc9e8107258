package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/daemon/datadir"
)

// toolPatience is how long one request of MCP may take, with the daemon's start.
const toolPatience = 8 * time.Second

// internalError is JSON-RPC's code for a fault of the server.
const internalError = -32603

// carryTools passes each MCP request on standard input to the daemon. So no token or port is written into the person's
// settings, and a session that begins while the daemon is down still gets its tools.
func carryTools(dir datadir.Dir) {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request map[string]json.RawMessage
		if in.Decode(&request) != nil {
			return
		}
		if request["id"] == nil { // a notification, of which the daemon needs none
			continue
		}
		answer, err := callTool(dir, request)
		if err != nil {
			err = out.Encode(map[string]any{"jsonrpc": "2.0", "id": request["id"], "error": map[string]any{"code": internalError, "message": err.Error()}})
		} else {
			err = out.Encode(json.RawMessage(answer))
		}
		if err != nil {
			return
		}
	}
}

func callTool(dir datadir.Dir, request any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), toolPatience)
	defer cancel()
	token, err := dir.Read(datadir.AgentToken)
	if err != nil || token == "" { // with none, the client would use the operator's
		return nil, errors.Join(errors.New("the agent's token is missing from Kept's data directory; run ledgerd doctor"), err)
	}
	if !dir.Claimed() {
		start(ctx, dir)
	}
	return call(ctx, client.Target{Dir: dir, Token: token}, "/mcp", request)
}
