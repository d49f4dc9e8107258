package hooks

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"kept/guest/observed"
	"kept/guest/wire"
)

// group plays the hooks of one Telegram group.
type group struct {
	*Guest
	t *testing.T
}

func (g group) hook(name string, n int, rest string) (answer Answer) {
	g.t.Helper()
	const ids = `"at":1,"session":"agent:main:telegram:group:-1","channel":"telegram","chat":"-1","sender":"7"`
	output, err := g.Handle(fmt.Appendf(nil, `{"hook":%q,%s,"run":"%d","message":"%[3]d",%s}`, name, ids, n, rest))
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	if err != nil {
		g.t.Fatal(err)
	}
	return answer
}

func (g group) writes(n int) Answer {
	return g.hook("before_dispatch", n, fmt.Sprintf(`"isGroup":true,"text":"question %d."`, n))
}

// getsNoAnswer returns the last event of the turn.
func (g group) getsNoAnswer(n int) wire.Event {
	g.writes(n)
	g.hook("before_prompt_build", n, fmt.Sprintf(`"asked":true,"prompt":"question %d."`, n))
	return g.hook("lifecycle", n, `"phase":"end","settled":true,"disposition":"silent"`).Events[0]
}

func TestAFloodOfUnansweredMessagesIsBounded(t *testing.T) {
	const flood = 10_000
	g := group{configured(t), t}
	first := g.getsNoAnswer(0)
	for n := 1; n < flood; n++ {
		g.getsNoAnswer(n)
	}
	recalled := g.tracker.Recall([]string{first.Turn})
	if strings.Count(recalled, "question") != 5 || !strings.Contains(recalled, "question 0.") || !strings.Contains(recalled, "question 9999.") {
		t.Errorf("the wake-up is given:\n%s", recalled)
	}
	for n := range 2 * maxInbound { // which get no turn at all
		if events, _ := json.Marshal(g.writes(flood + n).Events); strings.Contains(string(events), "question") {
			t.Fatalf("an event has a message's words: %s", events)
		}
	}
	if len(g.inbound) != maxInbound {
		t.Errorf("%d messages are followed, want %d", len(g.inbound), maxInbound)
	}
}

func TestOnlyAGroupThatAllowsSilenceMayGoUnanswered(t *testing.T) {
	for policy, want := range map[string]observed.Lack{
		`{}`: observed.NoAnswer, `{"":true}`: "", `{"telegram":true}`: "",
		`{"":true,"telegram":false}`: observed.NoAnswer, `{"slack":true}`: observed.NoAnswer,
	} {
		g := group{New(), t}
		if _, err := g.Configure([]byte(`{"conversationAccess":true,"quietGroups":` + policy + `}`)); err != nil {
			t.Fatal(err)
		}
		if got := g.getsNoAnswer(1).Lack; got != want {
			t.Errorf("with %s the request lacks %q, want %q", policy, got, want)
		}
	}
}
