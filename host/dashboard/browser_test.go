// Package dashboard tests the dashboard in Chromium, against a real ledgerd.
package dashboard

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"kept/host/testbed"
)

const gates = `
grace = "1s"
[[gate]]
pattern = "refund"
reason = "money leaves the account"
[[budget]]
agent = "main, ops, idle"
usd = 5
action = "hold"
`

type object = testbed.Object

// site is a daemon, an agent that calls its tools, and a Chromium.
type site struct {
	*testbed.Daemon
	t       *testing.T
	agent   testbed.MCP
	calls   *json.Encoder
	answers *json.Decoder
}

// newSite takes further top-level settings.
func newSite(t *testing.T, settings ...string) *site {
	d := testbed.NewDaemon(t, strings.Join(settings, "\n")+gates)
	d.Start(t)
	driver := testbed.Command(t, "node", "driver.js", testbed.Root(t, ".tools"), testbed.Tool(t, "chromium"), fmt.Sprint(testbed.Patience.Milliseconds()))
	driver.Stderr = os.Stderr
	in, err := driver.StdinPipe()
	testbed.Check(t, err)
	out, err := driver.StdoutPipe()
	testbed.Check(t, err)
	testbed.Check(t, driver.Start())
	t.Cleanup(func() { // the driver ends with its input, and takes Chromium with it
		testbed.Check(t, in.Close())
		testbed.Check(t, driver.Wait())
	})
	return &site{d, t, d.MCP(t), json.NewEncoder(in), json.NewDecoder(out)}
}

// tool calls one of Kept's tools as the agent main.
func (s *site) tool(name string, args object) object {
	s.t.Helper()
	args["agentId"] = "main"
	return s.agent.Call(s.t, "casehub_"+name, args)
}

func (s *site) commit(task string) string {
	s.t.Helper()
	return s.tool("commit", object{"task": task})["commitmentId"].(string)
}

func (s *site) link() string {
	s.t.Helper()
	var link struct{ URL string }
	s.JSON(s.t, &link, "open")
	return link.URL
}

// tab is the one tab of a browser profile.
type tab struct {
	*site
	profile string
	home    string // once signed in
}

func (s *site) newTab(options object) *tab {
	s.t.Helper()
	b := &tab{site: s, profile: rand.Text()}
	b.do("new", options)
	return b
}

func (s *site) signIn(options object) *tab {
	s.t.Helper()
	b := s.newTab(options)
	b.do("goto", s.link(), object{"waitUntil": "commit"})
	b.see("#pulse", "Live")
	b.home = b.do("url")
	return b
}

// do calls a method of Playwright's Page. It returns a string as it is, and any other value as JSON.
func (b *tab) do(method string, args ...any) string {
	b.t.Helper()
	testbed.Check(b.t, b.calls.Encode(object{"profile": b.profile, "method": method, "args": append([]any{}, args...)}))
	var answer struct {
		Value json.RawMessage
		Error string
	}
	testbed.Check(b.t, b.answers.Decode(&answer))
	if answer.Error != "" {
		b.t.Fatalf("%s %v: %s", method, args, answer.Error)
	}
	var text string
	if json.Unmarshal(answer.Value, &text) == nil {
		return text
	}
	return string(answer.Value)
}

// see waits until something visible that selector matches holds text.
func (b *tab) see(selector, text string) {
	b.t.Helper()
	b.do("waitForSelector", fmt.Sprintf("%s:has-text(%q)", selector, text))
}

// confirm submits the dialog's form by keyboard, which needs no pause to be told from a double tap.
func (b *tab) confirm() {
	b.t.Helper()
	b.do("press", "dialog[open] button", "Enter")
}

func (b *tab) gone(selector string) {
	b.t.Helper()
	b.do("waitForSelector", selector, object{"state": "detached"})
}

func (b *tab) want(expression, want string) {
	b.t.Helper()
	if got := b.do("evaluate", expression); got != want {
		b.t.Errorf("at %s, %s is %q; want %q", b.do("url"), expression, got, want)
	}
}

// wantSelfContained fails if a page has loaded anything from elsewhere, thrown, or broken its own policy.
func (b *tab) wantSelfContained() {
	b.t.Helper()
	var seen struct{ Requests, Faults []string }
	testbed.Check(b.t, json.Unmarshal([]byte(b.do("seen")), &seen))
	for _, url := range seen.Requests {
		if !strings.HasPrefix(url, b.URL+"/") {
			b.t.Errorf("a page loaded %s", url)
		}
	}
	if len(seen.Requests) == 0 || len(seen.Faults) > 0 {
		b.t.Errorf("%d requests; faults: %q", len(seen.Requests), seen.Faults)
	}
}
