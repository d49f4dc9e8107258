package fleet

import (
	"net/http"
	"strings"
	"testing"

	"kept/guest/wire"
	"kept/host/testbed"
)

func TestTokensOnPostgres(t *testing.T) {
	f := newFleet(t, testbed.StartPostgres(t), 2, "")
	twoGateways(t, f.daemons[0], f.daemons[1])
}

func TestTokensOnBadger(t *testing.T) {
	d := testbed.StartDaemon(t)
	twoGateways(t, d, d)
}

// twoGateways has "office" call one daemon and "lab" the other. Each has an agent main.
func twoGateways(t *testing.T, a, b *testbed.Daemon) {
	officeToken, labToken := strings.TrimSpace(b.Run(t, "token", "create", " Office ")), strings.TrimSpace(a.Run(t, "token", "create", "lab"))
	office, lab, home := testbed.Connect(t, a.URL, officeToken), testbed.Connect(t, b.URL, labToken), a.MCP(t)
	id := office.Call(t, "casehub_commit", object{"agentId": "main", "task": "pay the rent"})["commitmentId"].(string)

	t.Run("neither sees or closes the other's work", func(t *testing.T) {
		equal(t, "obligor", b.Commitment(t, id).Obligor, "main@office")
		for _, other := range []testbed.MCP{lab, home} {
			equal[any](t, "what another main owes", other.Call(t, "casehub_status", object{"agentId": "main"})["count"], 0.0)
			_, err := other.Try(t.Context(), "casehub_done", object{"agentId": "main"})
			refused(t, err, "COMMITMENT_NOT_FOUND")
			for _, tool := range []string{"casehub_status", "casehub_done", "casehub_reject", "casehub_delegate"} {
				for _, as := range []string{"main", "main@office"} {
					_, err := other.Try(t.Context(), tool, object{"agentId": as, "commitmentId": id, "reason": "no", "toAgent": "main@lab"})
					refused(t, err, "COMMITMENT_UNAUTHORIZED")
				}
			}
		}
		var reply wire.ChatReply
		for _, args := range []string{"", "cancel " + id} {
			testbed.Check(t, post(t.Context(), b.URL+wire.ChatPath, labToken, wire.ChatCommand{Agent: "main", Owner: true, Args: args}, &reply))
			equal(t, "the task in "+reply.Text, strings.Contains(reply.Text, "rent"), false)
		}
		equal(t, "state", a.Commitment(t, id).State, "OPEN")
	})

	t.Run("nor reaches it by its channel or as a turn", func(t *testing.T) {
		item := office.Call(t, "casehub_create_workitem", object{"agentId": "helper", "assignee": "main", "description": "sign the lease", "deadline": "in 1 day"})["workitemId"].(string)
		const channel = "work/main@office"
		_, err := lab.Try(t.Context(), "casehub_commit", object{"agentId": "main", "task": "mine", "channelId": channel})
		refused(t, err, "INVALID_CHANNEL_ID")
		for _, named := range []string{"", item} {
			err := post(t.Context(), b.URL+"/openclaw/delivery/channel/"+channel, labToken, object{"agentId": "main", "commitmentId": named, "output": "done"}, &object{})
			refused(t, err, "INVALID_CHANNEL_ID")
		}
		events := turn(0, 1)
		for i := range events {
			events[i].Turn = item
		}
		testbed.Check(t, post(t.Context(), b.URL+wire.BatchPath, labToken, wire.Batch{Protocol: wire.Protocol, Gateway: "g", Boot: "b", Events: events}, &wire.Ack{}))
		c := a.Commitment(t, item)
		equal(t, "the work item", c.Obligor+" "+c.State, "main@office OPEN")
	})

	t.Run("a token speaks only for its own agents", func(t *testing.T) {
		entries := len(a.Entries(t))
		for route, body := range map[string]string{
			"POST /openclaw/plugin/commit":                     `{"agentId":"main@office","task":"x"}`,
			"POST /openclaw/plugin/done":                       `{"agentId":"main@local","commitmentId":"` + id + `"}`,
			"POST /openclaw/delivery/channel/work/main@office": `{"agentId":"main@office","output":"x"}`,
			"GET /openclaw/plugin/commitments/main@office":     ``,
			"GET /channel-context/main@office":                 ``,
			"POST " + wire.ContextPath:                         `{"agent":"main@office"}`,
			"POST " + wire.BatchPath:                           `{"gateway":"g","boot":"b","protocol":3,"events":[{"seq":1,"kind":"session.started","agent":"main@office"}]}`,
			"GET /v1/commitments":                              ``,
			"POST /v1/tokens":                                  `{"name":"mine"}`,
		} {
			method, path, _ := strings.Cut(route, " ")
			status, answer := testbed.Do(t, b.Request(t, labToken, method, path, body))
			equal(t, route+" answered "+answer, status, http.StatusForbidden)
		}
		equal(t, "entries", len(a.Entries(t)), entries)
	})

	t.Run("work is handed over by a qualified name", func(t *testing.T) {
		office.Call(t, "casehub_delegate", object{"agentId": "main", "commitmentId": id, "reason": "you have the card", "toAgent": "main@lab"})
		var orders wire.Orders
		testbed.Wait(t, "lab's wake-up", func() bool {
			testbed.Check(t, post(t.Context(), b.URL+wire.PollPath, labToken, wire.Ping{Protocol: wire.Protocol, Gateway: "g", Boot: "b", Agents: []string{"main"}}, &orders))
			return orders.Wakes != nil
		})
		equal(t, "who is woken", orders.Wakes[0].Agent, "main")
		lab.Call(t, "casehub_done", object{"agentId": "main"})
		equal[any](t, "what office sees", office.Call(t, "casehub_status", object{"agentId": "main", "commitmentId": id})["state"], "FULFILLED")
	})

	t.Run("a revoked token is refused at once, and its successor takes up the work", func(t *testing.T) {
		lab.Call(t, "casehub_commit", object{"agentId": "main", "task": "feed the mice"})
		held := make(chan error, 1)
		go func() {
			held <- post(t.Context(), b.URL+wire.PollPath, labToken, wire.Ping{Protocol: wire.Protocol, Gateway: "g", Boot: "b", Version: "held", Agents: []string{"main"}}, &wire.Orders{})
		}()
		testbed.Wait(t, "the poll to be held", func() bool { return strings.Contains(a.Run(t, "status"), "held") })
		a.Run(t, "token", "revoke", "LAB")
		a.Run(t, "ask", "main@lab", "a secret errand")
		refused(t, <-held, "UNAUTHENTICATED")
		for _, d := range []*testbed.Daemon{a, b} {
			refused(t, post(t.Context(), d.URL+"/openclaw/plugin/done", labToken, object{"agentId": "main"}, nil), "UNAUTHENTICATED: that token was revoked")
		}
		if _, err := lab.Try(t.Context(), "casehub_status", object{"agentId": "main"}); err == nil {
			t.Error("its MCP client is still served")
		}
		office.Call(t, "casehub_status", object{"agentId": "main"})

		var left []struct{ Name, Token string }
		b.JSON(t, &left, "token", "list")
		if len(left) != 1 || left[0].Name != "office" || left[0].Token != "" {
			t.Errorf("the list is %v, want office's name alone", left)
		}
		successor := testbed.Connect(t, b.URL, strings.TrimSpace(a.Run(t, "token", "create", "lab")))
		equal[any](t, "what it owes", successor.Call(t, "casehub_status", object{"agentId": "main"})["count"], 2.0)
	})

	t.Run("a wrong name is refused", func(t *testing.T) {
		for name, want := range map[string]string{"office": "already has a token", "local": "choose another", "a@b": "cannot name", "": "cannot name"} {
			fails(t, a.Command(t, "token", "create", name), want)
		}
		fails(t, a.Command(t, "token", "revoke", "ofice"), `no token is named "ofice"`)
	})
}
