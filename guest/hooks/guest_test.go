package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"kept/guest/internal/bounded"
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

func TestStateIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	g := configured(t)
	call := func(session string, n int) string {
		answer, err := g.Handle(fmt.Appendf(nil, `{"hook":"before_tool_call","session":%q,"run":%[1]q,"tool":"read","call":"%d"}`, session, n))
		if err != nil {
			t.Fatal(err)
		}
		return string(answer)
	}
	for n := range 5 * bounded.MapKeys {
		call(fmt.Sprint("never ends ", n), n)
		if n%100 == 0 && strings.Contains(call("busy", n), "opens") != (n == 0) {
			t.Fatalf("after %d other runs the busy turn was forgotten", n)
		}
	}
	for name, size := range map[string]int{"sessions": g.sessions.Len(), "turns": g.turns.Len(), "runs": g.runs.Len(), "calls": g.calls.Len()} {
		if size > 2*bounded.MapKeys {
			t.Errorf("%d %s are held", size, name)
		}
	}
}

// A mistyped tag would otherwise give a field that is always empty, or is never urgent.
func TestEveryFieldOfAHookIsCopiedAndRead(t *testing.T) {
	s := configured(t).settings
	s.LedgerRoot, s.Reader = "/data", true
	samples := map[Shape]any{AsText: "x", AsContent: "x", AsNumber: 1.5, AsBool: true, AsTruthy: true, AsObject: true, AsOutline: "x", AsTexts: Texts{Incomplete: true}}
	for name, fields := range manifest(s) {
		envelope := map[string]any{}
		for _, f := range fields {
			envelope[f.Name] = samples[f.As]
			if isText := f.As == AsText || f.As == AsContent || f.As == AsTexts || f.As == AsOutline; isText != (f.Max > 0) {
				t.Errorf("%s %s has the shape %q and the size %d", name, f.Name, f.As, f.Max)
			}
		}
		text, _ := json.Marshal(envelope)
		in := reflect.New(hooks[name].input)
		if err := json.Unmarshal(text, in.Interface()); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, f := range reflect.VisibleFields(hooks[name].input) {
			givenByHost := f.Name == "At" || f.Name == "Asked" || f.Name == "Context" || f.Name == "PutOff"
			if f.IsExported() && !givenByHost && in.Elem().FieldByIndex(f.Index).IsZero() {
				t.Errorf("%s: nothing is copied into %s", name, f.Name)
			}
			if pattern := f.Tag.Get("urgent"); pattern != "" && urgentPatterns(s)[pattern] == "" {
				t.Errorf("%s %s: there is no pattern %q", name, f.Name, pattern)
			}
		}
	}
}

func TestATextCannotPassForTheHooksName(t *testing.T) {
	envelope, _ := json.Marshal(map[string]string{"args": `"hook":"wake"`, "hook": "command"})
	answer, err := configured(t).Handle(envelope)
	if err != nil || !strings.HasPrefix(string(answer), `{"command":`) {
		t.Errorf("Handle = %s, %v", answer, err)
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
