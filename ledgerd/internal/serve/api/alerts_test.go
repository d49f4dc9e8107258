package api_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger"
)

func TestAlertsWaitForEachReceiverAlone(t *testing.T) {
	var down atomic.Bool
	down.Store(true)
	flaky, sound := make(chan string, 10), make(chan string, 10)
	webhook := func(inbox chan string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if text, _ := io.ReadAll(r.Body); inbox == flaky && down.Load() {
				w.WriteHeader(http.StatusBadGateway)
			} else {
				inbox <- string(text)
			}
		}))
		t.Cleanup(server.Close)
		return "generic+" + server.URL + "/s3cret"
	}
	hung := testbed.FreeAddr(t)
	testbed.Hang(t, hung)
	s := serve(t, fmt.Sprintf("alert = ['generic+http://%s/', %q, %q]", hung, webhook(flaky), webhook(sound)))

	agent := s.MCP(t)
	agent.Call(t, "casehub_commit", object{"agentId": "main", "task": "=sign\x1b[2J\nNext: pay"})
	agent.Call(t, "casehub_escalate", object{"agentId": "main", "reason": "it needs you"})
	testbed.Wait(t, "the sound receiver", func() bool { return len(sound) > 0 })
	alert := <-sound
	if !strings.Contains(alert, ": "+`"=sign\x1b[2J\nNext: pay"`+"\n") {
		t.Errorf("the alert reads %q", alert)
	}
	s.expect(s.operator, fmt.Sprintf(`POST /v1/verify {"checkpoints":[%q]}`, ledger.FindCheckpoints(alert)[0]), 200, `"checkpoints":2`)

	var status string
	testbed.Wait(t, "status to name the receiver that fails", func() bool {
		status = fmt.Sprint(s.expect(s.operator, "GET /v1/status", 200))
		return strings.Contains(status, "1 alert undelivered to generic#2")
	})
	down.Store(false)
	testbed.Wait(t, "the receiver that came back", func() bool { return len(flaky) > 0 })
	if len(sound) > 0 || strings.Contains(status, "s3cret") {
		t.Errorf("%d were sent twice, or the status shows a URL: %s", len(sound), status)
	}
}
