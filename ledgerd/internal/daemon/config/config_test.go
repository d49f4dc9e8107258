package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"kept/ledgerd/internal/ledger/entry"
)

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ledgerd.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func loaded(t *testing.T, path string, flags Settings) *Config {
	t.Helper()
	c, err := Load(path, flags)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

const sample = `# Für den Büro-Server
ttl = "1 hour"
quiet_hours = "10pm - 7am"
alert = ["ntfy://ntfy.example/topic"]

[[queue]]
name = "Prüfung"
members = ["Critic"]

[[plan]]
name = "publish"
[[plan.stage]]
queue = "prüfung"
`

func TestFileAsEditorsSaveIt(t *testing.T) {
	want := loaded(t, save(t, sample), Settings{})
	if want.TTL != time.Hour || want.Quiet != (Hours{22 * 60, 7 * 60}) || want.Plans[0].Stages[0].Holder != "queue:prüfung" {
		t.Fatalf("the sample reads as %+v", want)
	}
	windows := strings.ReplaceAll(sample, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for name, text := range map[string]string{"CRLF": windows, "BOM": "\uFEFF" + windows, "UTF-16": utf16, "no last line break": strings.TrimSpace(sample)} {
		if got := loaded(t, save(t, text), Settings{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestFlagsOverrideTheFile(t *testing.T) {
	c := loaded(t, save(t, sample), Settings{TTL: "5m", Alert: []string{"ntfy://ntfy.example/other"}})
	if c.TTL != 5*time.Minute || !slices.Equal(c.Alerts, []string{"ntfy://ntfy.example/other"}) || c.Queue("prüfung") == nil {
		t.Errorf("got %+v", c)
	}
}

func TestMistakesNameTheLineAndTheCure(t *testing.T) {
	for text, want := range map[string][]string{
		"\n\ngrase = '5m'":                             {"line 3", `"grase" is not a setting`, "grace"},
		"[[queue]]\nname = 'q'\nttl = '5m'":            {"line 3", "above the first [[table]]"},
		"# c\r\nttl = '5 parsecs'":                     {"line 2: ttl", "30m"},
		"ttl = 30":                                     {"line 1", `ttl = "30m"`},
		"ttl = “30m”":                                  {"line 1", "straight quotes"},
		"ttl = '0s'":                                   {"line 1", "no time at all"},
		"timezone = 'Mars/Olympus'":                    {"line 1", "Europe/Berlin"},
		"quiet_hours = 'night'":                        {"line 1", "22:00-07:00"},
		"wakes_per_day = -1":                           {"line 1", "0 or more"},
		"listen = '7733'":                              {"line 1", "127.0.0.1:7733"},
		"listen = '0.0.0.0:7733'":                      {"--tls-cert", "--plain-http"},
		"tls_cert = 'cert.pem'":                        {"--tls-key"},
		"alert = ['pigeon://secret@loft']":             {"line 1", "ntfy://"},
		"[[queue]]\nname = 'main'":                     {"line 2", "rename the queue"},
		"[[gate]]\n[[gate]]\npattern = 'a(b'":          {"line 3: pattern", `put a \`},
		"[[gate]]\ncheck = ['make test']":              {"line 2: check", `["make", "test"]`},
		"[[gate]]\ncheck = []":                         {"line 2: check", "name a program"},
		"[[gate]]\ntimeout = '5m'":                     {"line 2: timeout", "add check"},
		"[[gate]]\nperson = false":                     {"line 2: person", "ask nobody"},
		"[[gate]]\nreviewers = ['a', 'A']\nquorum = 2": {"line 3: quorum", "names 1"},
		"[[budget]]\ntokens = 5\nusd = 5":              {"line 2", "two budgets"},
		"[[budget]]\nagent = 'a'":                      {"line 1", "tokens or usd"},
		"[[budget]]\nusd = 0":                          {"line 2: usd", "above 0"},
		"[[budget]]\nusd = '$5'":                       {"line 2", "usd"},
		"[[budget]]\nusd = 5\nper = 'week'":            {"line 3: per", `"month"`},
		"[[budget]]\nusd = 5\naction = 'stop'":         {"line 3: action", `"hold"`},
		"[[plan]]\nname = 'p'":                         {"line 1", "add a [[plan.stage]]"},
		"[[queue]]\nname = 'q'\n[[queue]]\nname = 'Q'": {"line 4", "declared twice"},
		"[[plan]]\nname = 'p'\n[[plan.stage]]\nassignee = 'a'\n[[plan.stage]]\nqueue = 'qa'": {"line 6", `no queue "qa"`, "general"},
	} {
		_, err := Load(save(t, text), Settings{})
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%q: got %v, want %s", text, err, part)
			}
		}
	}
}

func TestBudgetsAsPeopleTypeThem(t *testing.T) {
	c := loaded(t, save(t, "[[budget]]\nagent = 'Ops*'\nusd = 5\nper = ' Month'\naction = 'HOLD'\n[[budget]]\ntokens = 2_000_000"), Settings{})
	everyones := entry.Budget{Per: "day", Unit: entry.InTokens, Limit: 2e6}
	for agent, want := range map[string][]entry.Budget{
		"main":  {everyones},
		"ops-2": {{Per: "month", Unit: entry.InMicroUSD, Limit: 5e6, Hold: true}, everyones},
	} {
		if got := c.Budgets(agent); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", agent, got, want)
		}
	}
}

func TestAddAlertKeepsTheRest(t *testing.T) {
	const url = `generic://hook.example/a?b="c"`
	for _, text := range []string{"", sample, "alert = []", "# alert = []\r\n[[queue]]\r\nname = 'alert'", "\uFEFF'alert' = [ # mine\n'ntfy://a/b',\n]"} {
		path := save(t, text)
		want := loaded(t, path, Settings{})
		want.Alerts = append([]string{url}, want.Alerts...)
		if err := AddAlert(path, url); err != nil {
			t.Fatal(err)
		}
		edited, _ := os.ReadFile(path)
		got := loaded(t, path, Settings{})
		want.inFile.Alert, want.parts = got.inFile.Alert, got.parts // which say how the file was written
		if !reflect.DeepEqual(got, want) || strings.Count(string(edited), "#") != strings.Count(text, "#") {
			t.Errorf("%q became %q", text, edited)
		}
	}
}
