package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/guest/risk"
	"kept/ledgerd/internal/core/job"
)

func TestListsTypedAsOneString(t *testing.T) {
	c := loaded(t, save(t, `alert = ["ntfy://ntfy.example/a, telegram://1:a@telegram?chats=1,2"]
[[budget]]
agent = "ops, main"
usd = 5
[[queue]]
name = "review"
members = ["Critic; editor"]
[[queue]]
name = "open"
members = ["*"]
[[gate]]
agent = "ops|main"
pattern = "\bdeploy\b"
reviewers = ["a, b"]
quorum = 2
`), Settings{})
	if !slices.Equal(c.Alerts, []string{"ntfy://ntfy.example/a", "telegram://1:a@telegram?chats=1,2"}) {
		t.Errorf("the receivers are %q", c.Alerts)
	}
	if !slices.Equal(c.Queue("review").Members, []string{"critic", "editor"}) || !c.Queue("open").Admits("anyone") {
		t.Errorf("the queues are %+v", c.Queues)
	}
	gate := c.gates[0]
	if !slices.Equal(gate.reviewers, []string{"a", "b"}) {
		t.Errorf("the reviewers are %q", gate.reviewers)
	}
	for agent, named := range map[string]bool{"ops": true, "main": true, "critic": false} {
		held := gate.matcher.Classify(risk.Action{Agent: agent, Tool: DoneTool, Texts: []string{"Deploy the shop"}}).Gated
		if limited := c.Budgets(agent) != nil; held != named || limited != named {
			t.Errorf("%s: held %v and limited %v, want %v", agent, held, limited, named)
		}
	}
}

func TestAnAgentWithASpaceInItsIDCanBeNamed(t *testing.T) {
	c := loaded(t, save(t, "[[gate]]\nreviewers = ['Code Reviewer@local']"), Settings{})
	if got := c.gates[0].reviewers; !slices.Equal(got, []string{"code reviewer"}) {
		t.Errorf("the reviewers are %q", got)
	}
}

func TestGatesThatMatchAlikeHaveIDsOfTheirOwn(t *testing.T) {
	c := loaded(t, save(t, "[[gate]]\npattern = 'a'\n[[gate]]\npattern = 'a'\nreviewers = ['b']"), Settings{})
	if second := c.Gate(c.gates[0].ID + "-2"); second == nil || second.reviewers == nil {
		t.Errorf("the gates are %+v", c.gates)
	}
}

func TestARoutinesRuleIsNotHiddenByAWiderOne(t *testing.T) {
	c := loaded(t, save(t, "[[routine]]\nname = '*'\nignore = true\n[[routine]]\nname = 'morning .*, Backup (weekly)'\nmust_deliver = true"), Settings{})
	for name, want := range map[string]job.Policy{"Morning mail": {MustDeliver: true}, "backup (weekly)": {MustDeliver: true}, "other": {Ignore: true}} {
		if got := c.Routine(name); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestAccentsMatchHoweverTheyAreSaved(t *testing.T) {
	c := loaded(t, save(t, "[[routine]]\nname = 'bu\u0308ro *'\nignore = true\n[[gate]]\npattern = 'pru\u0308fung'"), Settings{})
	if !c.Routine("Büro früh").Ignore || len(c.GatesFor("main", "die Prüfung")) != 1 {
		t.Error("a name or a pattern with a decomposed ü does not match the composed one")
	}
}

// homeWith makes a home directory with some scripts, of which only plain.sh may not be run.
func homeWith(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	for name, text := range map[string]string{
		"ok.sh": "#!/bin/sh\n", "plain.sh": "#!/bin/sh\n", "crlf.sh": "#!/bin/sh\r\n", "bare.sh": "true\n", "odd.sh": "#!/usr/bin/env no-such-shell\n",
	} {
		mode := os.FileMode(0o700)
		if name == "plain.sh" {
			mode = 0o600
		}
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestPathsAsAShellWouldReadThem(t *testing.T) {
	home := homeWith(t)
	file := filepath.Join(home, "ledgerd.toml")
	for typed, want := range map[string]string{
		`["~/ok.sh"]`: "HOME/ok.sh", `["$HOME/ok.sh", "~/ok.sh"]`: "HOME/ok.sh HOME/ok.sh", `["ok.sh"]`: "HOME/ok.sh",
		`["sh", "plain.sh"]`: "sh HOME/plain.sh", `["ls", "~/elsewhere"]`: "ls ~/elsewhere", `["cut", "-d", "|", "-f1"]`: "cut -d | -f1",
	} {
		if err := os.WriteFile(file, []byte("key_file = '~/key'\n[[gate]]\ncheck = "+typed), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := LoadToServe(file, Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(c.gates[0].Check, " "); got != strings.ReplaceAll(want, "HOME", home) || c.KeyFile != home+"/key" {
			t.Errorf("%s runs %s, and the key is %s", typed, got, c.KeyFile)
		}
	}
}

func TestOnlyAStartNeedsTheFilesToBeThere(t *testing.T) {
	homeWith(t)
	for text, want := range map[string]string{
		"[[gate]]\ncheck = ['~/missing.sh']":      "no such file",
		"[[gate]]\ncheck = ['no-such-program']":   "PATH",
		"[[gate]]\ncheck = ['~/plain.sh']":        "chmod +x",
		"[[gate]]\ncheck = ['~/']":                "is a directory",
		"[[gate]]\ncheck = ['~/ok.sh --fast']":    "each word by itself",
		"[[gate]]\ncheck = ['~/crlf.sh']":         "Windows line endings",
		"[[gate]]\ncheck = ['~/bare.sh']":         "#!/bin/sh",
		"[[gate]]\ncheck = ['~/odd.sh']":          "needs no-such-shell",
		"[[gate]]\ncheck = ['sh', 'missing.sh']":  "no such file",
		"tls_key = '~/ok.sh'\ntls_cert = 'a.pem'": "no such file",
	} {
		file := save(t, text)
		loaded(t, file, Settings{})
		if _, err := LoadToServe(file, Settings{}); err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want line 2 and %s", text, err, want)
		}
	}
}

func TestWhatCanNeverWorkIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string][2]string{
		"[[gate]]\npattern = 'costs $5'":                                   {"line 2: pattern", "never match"},
		"[[gate]]\npattern = \"\\d+\"":                                     {"line 2: pattern", "single quotes"},
		"[[gate]]\nagent = '!main'":                                        {"line 2: agent", "never match"},
		"[[gate]]\nreviewers = ['a b']":                                    {"line 2: reviewers", `"a, b"`},
		"[[gate]]\nreviewers = ['*']":                                      {"line 2: reviewers", "name each agent"},
		"[[gate]]\nagent = 'a'\nreviewers = ['A']":                         {"line 3: reviewers", "their own work"},
		"[[gate]]\nagent = 'a'\nreviewers = ['a', 'b']\nquorum = 2":        {"line 3: reviewers", "their own work"},
		"[[gate]]\ncheck = ['echo', 'a', '|', 'grep', 'b']":                {"line 2: check", `"sh", "-c"`},
		"[[budget]]\nusd = 1\nagent = 'ops-[12]'":                          {"line 3: agent", "no regular expression"},
		"[[plan]]\nname = 'p'\n[[plan.stage]]\nassignee = 'a, b'":          {"line 4: assignee", "a queue"},
		"\n[[plan.stage]]\nassignee = 'a'":                                 {"line 2: name", "missing"},
		"[[routine]]\nname = 'a'\n[[routine]]\nname = 'A'\nignore = true":  {"line 4: name", "an earlier"},
		"[[queue]]\nname = 'q'\n[[gate]]\nreviewers = ['q']":               {"line 4: reviewers", "is a queue"},
		"ttl =\u00a0'5m'":                                                  {"line 1", "no-break space"},
		"listen = '127.0.0.1:77333'":                                       {"line 1: listen", "a port"},
		"heartbeat = 'https://a.example/secret, https://b.example/secret'": {"line 1: heartbeat", "one URL"},
		"alert = ['logger://']":                                            {"line 1: alert", "nobody"},
		"alert = ['ntfy://ntfy.example/my secret']":                        {"line 1: alert", "one topic"},
		"alert = ['generic://https://a.example/secret']":                   {"line 1: alert", "twice"},
		"alert = ['generic+https:///secret']":                              {"line 1: alert", "no host"},
		"alert = ['telegram://1:secret@telegram?chats=']":                  {"line 1: alert", "no recipient"},
	} {
		_, err := Load(save(t, text), Settings{})
		if err == nil || !strings.Contains(err.Error(), want[0]) || !strings.Contains(err.Error(), want[1]) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAgentsThatNoGatewayHasAreNamed(t *testing.T) {
	c := loaded(t, save(t, "[[budget]]\nagent = 'op*, mian'\nusd = 1\n[[gate]]\nreviewers = ['main', 'critc', 'script@local']"), Settings{})
	got := c.UnknownAgents([]string{"main", "ops"})
	if len(got) != 2 || !strings.Contains(got[0], `line 2: "mian"`) || !strings.Contains(got[1], `line 5: "critc"`) {
		t.Errorf("got %q", got)
	}
}
