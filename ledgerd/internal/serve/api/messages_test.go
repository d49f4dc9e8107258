package api_test

import (
	"encoding/json"
	"strings"
	"testing"

	"kept/guest/wire"
)

// messages pings as a gateway with an owner's chat. It names a budget that the daemon does not hold, to be answered at once.
func (s served) messages(ping wire.Ping) []wire.ChatMessage {
	s.t.Helper()
	ping.Gateway, ping.Boot, ping.Protocol, ping.OwnerChat, ping.Held = "g", "b", wire.Protocol, true, []string{"nobody"}
	body, _ := json.Marshal(ping)
	answer, _ := json.Marshal(s.expect(s.agent, "POST "+wire.PollPath+" "+string(body), 200))
	var orders wire.Orders
	if err := json.Unmarshal(answer, &orders); err != nil {
		s.t.Fatal(err)
	}
	return orders.Messages
}

func TestAnAlertIsAcknowledgedByItsEventOrByThePingThatRepeatsIt(t *testing.T) {
	for name, acknowledge := range map[string]func(s served, id string){
		"event": func(s served, id string) {
			s.events("g", object{"seq": 1, "kind": "notice.sent", "notice": id, "outcome": "ok"})
		},
		"ping": func(s served, id string) { s.messages(wire.Ping{Deliveries: []wire.Delivery{{ID: id, Arrived: true}}}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, "")
			s.expect(s.operator, "POST /v1/alerts/test", 200)
			if got := s.messages(wire.Ping{Capabilities: []wire.Capability{wire.Pings}}); got != nil {
				t.Fatalf("a host with no chats was given %v", got)
			}
			if got := s.messages(wire.Ping{Holding: []string{"alert/earlier"}}); got != nil {
				t.Fatalf("a gateway that is still sending an alert was given %v", got)
			}
			first := s.messages(wire.Ping{})
			if len(first) != 1 || !strings.Contains(first[0].Text, "This is a test") || !first[0].Audience.Owner {
				t.Fatalf("the gateway was given %v", first)
			}
			s.messages(wire.Ping{Deliveries: []wire.Delivery{{ID: first[0].IDs[0]}}})
			if status, _ := json.Marshal(s.expect(s.operator, "GET /v1/status", 200)); strings.Contains(string(status), "lastTaken") {
				t.Fatalf("an alert that did not arrive counts as taken: %s", status)
			}
			acknowledge(s, first[0].IDs[0])
			s.expect(s.operator, "GET /v1/status", 200, "lastTaken")
		})
	}
}
