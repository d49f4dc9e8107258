package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"kept/host/testbed"
)

func (s served) events(gateway string, events ...object) {
	s.t.Helper()
	body, _ := json.Marshal(object{"gateway": gateway, "boot": "b", "protocol": 3, "events": append([]object{}, events...)})
	s.expect(s.agent, "POST /v1/plugin/batch "+string(body), 200)
}

// ping has a gateway ping once, with a backlog so that it is not held.
func (s served) ping(gateway, boot string) {
	s.t.Helper()
	const ping = `POST /v1/plugin/poll {"gateway": %q, "boot": %q, "protocol": 3, "agents": ["main", "intern"], "backlog": 1}`
	s.expect(s.agent, fmt.Sprintf(ping, gateway, boot), 200)
}

// The gateway had its failed call acknowledged, and the restored ledger never had it.
func TestAJumpInAGatewaysNumbersIsAGap(t *testing.T) {
	s := serve(t, "")
	const turn = "0badc0de-0000-4000-8000-000000000000"
	event := func(seq int, kind string, more object) object {
		more["seq"], more["kind"], more["agent"], more["turn"] = seq, kind, "main", turn
		return more
	}
	s.events(
		"g",
		event(1, "turn.started", object{}),
		event(2, "tool.requested", object{"tool": "exec", "work": true, "opens": true}),
		event(3, "tool.completed", object{"tool": "exec", "work": true, "outcome": "ok"}),
	)
	s.events("g", event(6, "turn.completed", object{"outcome": "ok"}))
	s.events("g", object{"seq": 10, "kind": "gap", "cause": "spool_full", "count": 4})
	s.expect(s.operator, "GET /v1/status", 200, `"gaps":2,"lost":6`)
	s.expect(s.operator, "GET /v1/commitments/"+turn, 200, `"verdict":"unknown"`)
}

func TestACloneIsToldFromARestart(t *testing.T) {
	s := serve(t, "")
	greet := func(boot string) any {
		return s.expect(s.agent, fmt.Sprintf(`POST /v1/plugin/batch {"gateway": "g", "boot": %q, "protocol": 3}`, boot), 200)["cloned"]
	}
	s.ping("g", "crashed")
	if greet("original") != nil {
		t.Error("a restart after a crash was taken for a clone")
	}
	go func() {
		for t.Context().Err() == nil {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/v1/plugin/poll",
				strings.NewReader(`{"gateway": "g", "boot": "original", "protocol": 3, "version": "held"}`))
			request.Header.Set("Authorization", "Bearer "+s.agent)
			if response, err := http.DefaultClient.Do(request); err == nil {
				response.Body.Close()
			}
		}
	}()
	testbed.Wait(
		t,
		"the original's ping",
		func() bool { return strings.Contains(fmt.Sprint(s.expect(s.operator, "GET /v1/status", 200)), "held") },
	)
	if greet("copy") != true || greet("original") != nil {
		t.Error("the copy was not told, or the original was")
	}
}

func TestForget(t *testing.T) {
	s := serve(t, "")
	s.ping("0123456789abcdef", "b")
	s.expect(s.operator, `POST /v1/forget {"name": "01234567"}`, 400, "is connected")
	s.expect(s.operator, `POST /v1/forget {"name": "intern"}`, 400, "a connected gateway still has intern")
	s.events("0123456789abcdef", object{"seq": 1, "kind": "gateway.stopped"})
	s.MCP(t).Call(t, "casehub_commit", object{"agentId": "main", "task": "file the return"})

	s.expect(s.operator, `POST /v1/forget {"name": "main"}`, 400, "still owes 1 commitment")
	s.expect(s.operator, `POST /v1/forget {"name": " Intern"}`, 200, `"agent":"intern"`)
	s.expect(s.operator, `POST /v1/forget {"name": "intern"}`, 404, "no gateway or agent is named")
	s.expect(s.agent, `POST /v1/forget {"name": "01234567"}`, 403)
	s.expect(s.operator, `POST /v1/forget {"name": "01234567"}`, 200, `"gateway":"0123456789abcdef"`)
	s.expect(s.operator, "GET /v1/status", 200, `"producers":[]`, `"live":1`)
	s.expect(s.operator, "POST /v1/verify", 200, `"verified"`)
}

func TestTheOwnerFollowsAnAlertInChat(t *testing.T) {
	s := serve(t, "")
	id := s.MCP(t).Call(t, "casehub_commit", object{"agentId": "main", "task": "file the return"})["commitmentId"].(string)
	const (
		owner  = `POST /v1/plugin/chat {"agent": "main", "owner": true, "audience": {"channel": "telegram", "to": "1", "direct": true}, "args": %q}`
		member = `POST /v1/plugin/chat {"agent": "main", "args": %q}`
	)
	s.expect(s.agent, fmt.Sprintf(owner, "show "+id[:8]), 200, "the agent committed", "file the return")
	s.expect(s.agent, fmt.Sprintf(member, "show "+id[:8]), 200, `"Kept: Due in 30m: \"file the return\""`) // and no story
	s.expect(s.agent, fmt.Sprintf(owner, "routines"), 200, "There are no routines")
}
