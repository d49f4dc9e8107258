package api_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"kept/ledgerd/internal/core/party"
)

const commitCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"casehub_commit","arguments":{"agentId":"main","task":"work"}}}`

func TestBadRequestsChangeNothing(t *testing.T) {
	s := serve(t, "")
	s.expect("", "GET /healthz", 200, "ok")
	for _, request := range []string{"POST /mcp " + commitCall, `POST /openclaw/plugin/commit {"agentId":"main","task":"work"}`, "GET /metrics", "GET /nowhere"} {
		s.expect("", request, 401, `"error":"UNAUTHENTICATED: send Authorization: Bearer`)
		s.expect("guess", request, 401, "does not know that token")
		for _, origin := range []string{"https://elsewhere.example", "null", "http://localhost:1"} {
			fields := append(strings.SplitN(request, " ", 3), "")
			r := s.Request(t, s.operator, fields[0], fields[1], fields[2])
			r.Header.Set("Origin", origin)
			s.expectOf(r, 403, "FORBIDDEN: a web page")
		}
	}
	s.expect(s.agent, "GET /nowhere", 404, "NOT_FOUND: there is no route")
	s.expect(s.agent, `POST /mcp {"jsonrpc":`, 400, "-32700")
	for _, path := range []string{"/openclaw/plugin/commit", "/openclaw/plugin/done", "/openclaw/delivery/channel/work/main", "/v1/plugin/batch", "/v1/plugin/poll"} {
		s.expect(s.agent, "POST "+path+` {"agentId":`, 400, "INVALID_ARGUMENT")
		s.expect(s.agent, "POST "+path+" "+strings.Repeat("[", 100_000), 400, "INVALID_ARGUMENT")
	}
	// No length is stated, so the limit is met while reading.
	r := s.Request(t, s.agent, "POST", "/openclaw/plugin/commit", "")
	r.Body, r.ContentLength = io.NopCloser(strings.NewReader(strings.Repeat(" ", 4<<20+1))), -1
	s.expectOf(r, 413, "REQUEST_TOO_LARGE: a request is at most 4 MiB")
	s.expect(s.agent, "GET /channel-context/main?since=soon", 400, "since is")
	s.expect(s.operator, "GET /v1/commitments?state=asleep", 400, "is not a state")
	if n := s.entries(); n != 0 {
		t.Errorf("the ledger has %v entries", n)
	}
}

func TestPluginRoutes(t *testing.T) {
	s := serve(t, "")
	id := s.expect(s.agent, `POST /openclaw/plugin/commit {"agentId":"Main","task":"water the plants","deadline":"2h"}`, 200, "watchdogDeadline")["commitmentId"]
	s.expect(s.agent, "GET /openclaw/plugin/commitments/main", 200, fmt.Sprintf(`{"open":[{"commitmentId":"%s","task":"water the plants","state":"OPEN"`, id), `"watchdogArmed":true`, `"count":1`)
	done := func(agent string) string {
		return fmt.Sprintf(`POST /openclaw/plugin/done {"agentId":%q,"commitmentId":"%s"}`, agent, id)
	}
	s.expect(s.agent, done("other"), 403, "COMMITMENT_UNAUTHORIZED")
	s.expect(s.agent, done("main"), 200, `"closed":true`)
	s.expect(s.agent, done("main"), 409, "COMMITMENT_ALREADY_CLOSED")
	s.expect(s.agent, "GET /openclaw/plugin/commitments/main", 200, `{"open":[],"count":0}`)
	s.expect(s.agent, "GET /metrics", 200, `kept_commitments_closed_total{state="FULFILLED"} 1`, "kept_ledger_entries_total 2",
		`kept_http_request_duration_seconds_count{code="409",route="POST /openclaw/plugin/done"} 1`)
}

func TestChannelsAndDelivery(t *testing.T) {
	s := serve(t, "")
	s.expect(s.agent, "GET /channel-context/main", 200, `"messages":[]`, `"lastEvictionWindowSeq":-1`, `"agentHasAssociation":false`)
	for i, channel := range []string{party.ChannelID("work/main"), "work/main", "work%2Fmain"} {
		id := s.expect(s.operator, `POST /v1/commitments {"to":"main","text":"count"}`, 200)["id"]
		s.expect(s.agent, "POST /openclaw/delivery/channel/"+channel+` {"agentId":"main","output":412}`, 200, `"dispatched":"DONE"`)
		s.expect(s.agent, fmt.Sprint("GET /channel-context/main?since=", 2*i+1), 200, `"agentHasAssociation":true`,
			fmt.Sprintf(`"messages":[{"windowSeq":%d,"channelId":"%s","channelName":"work/main","messageType":"DONE","senderId":"main","correlationId":"%s","inReplyTo":%d,"content":"412"`,
				2*i+2, party.ChannelID("work/main"), id, 2*i+1))
	}
	s.expect(s.agent, "GET /channel-context/main?since=6", 200, `"messages":[]`, `"lastWindowSeq":6,"currentWindowSeq":6`)
	s.expect(s.agent, "GET /channel-context/main?since=7", 200, `"windowSeq":1,`, `"cursorReset":true`)
	s.expect(s.agent, `POST /openclaw/delivery/channel/work/main {"agentId":"main","output":"more"}`, 200, `"dispatched":"STATUS"`)
}

func TestOnlyTheOperatorDecidesAGate(t *testing.T) {
	s := serve(t, "[[gate]]\npattern = 'wire'")
	agent := s.MCP(t)
	hold := func() (id, gate any) {
		id = agent.Call(t, "casehub_commit", object{"agentId": "main", "task": "wire the money"})["commitmentId"]
		return id, agent.Call(t, "casehub_done", object{"agentId": "main", "commitmentId": id})["gateId"]
	}
	id, gate := hold()
	decide := func(output string) string {
		return fmt.Sprintf(`POST /openclaw/delivery/oversight/%s {"output":%q}`, gate, output)
	}
	before := s.entries()
	s.expect(s.agent, decide("approved"), 403, "only the operator")
	s.expect(s.agent, "POST /v1/signin", 403)
	for _, act := range []string{"approve", "deny", "done", "cancel"} {
		s.expect(s.agent, fmt.Sprintf("POST /v1/commitments/%s/%s", id, act), 403)
		s.expect(s.agent, fmt.Sprintf(`POST /v1/plugin/chat {"agent":"main","owner":true,"args":"%s %s"}`, act, id), 200, "only the owner")
	}
	s.expect(s.agent, fmt.Sprintf(`POST /openclaw/plugin/done {"agentId":"main","commitmentId":"%s"}`, id), 200, `"gated":true`)
	for _, unclear := range []string{"", "yes", "not approved", "approved?", "approvedish", "approved-ish", "disapproved"} {
		s.expect(s.operator, decide(unclear), 400, "INVALID_ARGUMENT")
	}
	if s.entries() != before {
		t.Fatal("something was decided")
	}

	s.expect(s.operator, decide(" Approved."), 200, `"state":"FULFILLED"`)
	s.expect(s.operator, decide("rejected"), 409, "already decided")
	_, gate = hold()
	s.expect(s.operator, decide("rejected: wrong account"), 200, `"status":"denied"`, `"checkpoint":"wrong account"`)
	gate = "00000000"
	s.expect(s.operator, decide("approved"), 404, "no such gate")
}
