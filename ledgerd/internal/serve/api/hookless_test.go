package api_test

import (
	"fmt"
	"testing"

	"kept/guest/wire"
)

func TestStatusNamesToolsThatAreCalledWithoutHooks(t *testing.T) {
	s := serve(t, "")
	s.MCP(t).Call(t, "casehub_commit", object{"agentId": "main", "task": "mail the parcel"})
	s.expect(s.operator, "GET /v1/status", 200, "hooks are not arriving: main called Kept's tools")
}

func TestStatusNamesTheSettingThatPromptsNeed(t *testing.T) {
	s := serve(t, "")
	// With a backlog, a ping is answered at once.
	const ping = `POST /v1/plugin/poll {"gateway": "g", "boot": "b", "protocol": %d, "version": "test", "conversationAccess": false, "backlog": 1}`
	s.expect(s.agent, fmt.Sprintf(ping, wire.Protocol), 200)
	s.expect(s.operator, "GET /v1/status", 200, "does not set plugins.entries.kept.hooks.allowConversationAccess")
}
