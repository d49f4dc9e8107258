package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"kept/guest/wire"
)

func configured(tb testing.TB) *Guest {
	tb.Helper()
	g := New()
	if _, err := g.Configure([]byte(`{"gateway":"g","conversationAccess":true,"gates":[{"tool":"pay"}]}`)); err != nil {
		tb.Fatal(err)
	}
	return g
}

func (r *recent[K, V]) size() int { return len(r.young) + len(r.old) }

func TestStateIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	g := configured(t)
	call := func(session string, n int) string {
		answer, err := g.Handle(fmt.Appendf(nil, `{"hook":"before_tool_call","session":%q,"run":%[1]q,"tool":"read","call":"%d"}`, session, n))
		if err != nil {
			t.Fatal(err)
		}
		return string(answer)
	}
	for n := range 5 * remembered {
		call(fmt.Sprint("never ends ", n), n)
		if n%100 == 0 && strings.Contains(call("busy", n), "opens") != (n == 0) {
			t.Fatalf("after %d other runs the busy turn was forgotten", n)
		}
	}
	for name, size := range map[string]int{"sessions": g.sessions.size(), "turns": g.turns.size(), "runs": g.runs.size(), "calls": g.calls.size()} {
		if size > 2*remembered {
			t.Errorf("%d %s are held", size, name)
		}
	}
}

func TestManifestNamesOnlyTheEnvelopesFields(t *testing.T) {
	samples := map[Shape]any{AsText: "x", AsContent: "x", AsNumber: 1.5, AsBool: true, AsTruthy: true, AsObject: true, AsTexts: Texts{}}
	for hook, fields := range manifest(configured(t).settings) {
		for _, f := range fields {
			text, _ := json.Marshal(map[string]any{f.Name: samples[f.As]})
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(new(Envelope)); err != nil {
				t.Errorf("%s: %v", hook, err)
			}
		}
	}
}

// FuzzEnvelopes plays lines of envelopes. Whatever they hold, every event must be one that the daemon takes.
func FuzzEnvelopes(f *testing.F) {
	long := strings.Repeat("é", 300)
	for _, ids := range []string{`"session":"agent:a:main","run":"r","call":"c"`, `"session":"` + long + `","run":"kept-wake:` + long + `","call":"` + long + `"`} {
		var script strings.Builder
		for _, rest := range []string{
			`"session_start"`, `"before_prompt_build","asked":true,"context":{"owed":[{"task":"t"}]},"model":"` + long + `"`,
			`"before_tool_call","tool":"pay","timeout":1e300`, `"approval","tool":"pay","decision":"deny"`,
			`"after_tool_call","tool":"sessions_spawn","child":"x","exitCode":-1e300`, `"subagent_spawned","child":"y"`,
			`"agent_end","reply":"I'll get back to you tonight."`, `"lifecycle","phase":"end","settled":true`,
			`"message_sent","success":false`, `"reminder_line"`, `"wake"`, `"command"`, `"session_end"`,
		} {
			script.WriteString(`{` + ids + `,"hook":` + rest + "}\n")
		}
		f.Add([]byte(script.String()))
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		g := configured(t)
		for line := range bytes.Lines(script) {
			output, err := g.Handle(line)
			if err != nil {
				continue
			}
			var answer Answer
			if err := json.Unmarshal(output, &answer); err != nil {
				t.Fatal(err)
			}
			for _, e := range answer.Events {
				for _, id := range []string{e.Agent, e.Conversation, e.Session, e.Run, e.Trigger, e.Model, e.Wake, e.Tool, e.Call, e.Cause} {
					if len(id) > wire.MaxID {
						t.Fatalf("an id of %d bytes in %s", len(id), output)
					}
				}
				if e.Agent == "" || e.Conversation == "" || len(e.Answer) > wire.MaxText || e.TimeoutMs < 0 || e.DurationMs < 0 {
					t.Fatalf("a bad event in %s", output)
				}
			}
		}
	})
}
