package faults

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"kept/guest/wire"
	"kept/host/testbed"
)

type object = testbed.Object

// client calls a daemon that may be failing, from any goroutine.
type client struct {
	url, token string
	http       *http.Client
}

// refusedError is an answer other than 200.
type refusedError struct {
	status int
	body   string
}

func (e refusedError) Error() string { return fmt.Sprint(e.status, " ", e.body) }

func operator(t *testing.T, d *testbed.Daemon) client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	return client{d.URL, d.OperatorToken(t), &http.Client{Transport: transport, Timeout: testbed.Patience}}
}

func (c client) send(method, path string, body io.Reader) ([]byte, error) {
	req, err := http.NewRequest(method, c.url+path, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("Content-Type", "application/json")
	res, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(res.Body)
	if err == nil && res.StatusCode != http.StatusOK {
		err = refusedError{res.StatusCode, string(answer)}
	}
	return answer, err
}

func (c client) get(path string) ([]byte, error) {
	return c.send(http.MethodGet, path, nil)
}

func (c client) post(path string, in any) (out object, err error) {
	body, err := json.Marshal(in)
	if err == nil {
		body, err = c.send(http.MethodPost, path, bytes.NewReader(body))
	}
	if err == nil {
		err = json.Unmarshal(body, &out)
	}
	return out, err
}

func (c client) commit(agent, task, deadline string) (id string, err error) {
	answer, err := c.post("/openclaw/plugin/commit", object{"agentId": agent, "task": task, "deadline": deadline})
	id, _ = answer["commitmentId"].(string)
	return id, err
}

// history returns the ledger as the pages of the log give it, which is how people and pages read it.
func (c client) history() (lines []string, err error) {
	for after, more := int64(0), true; more; {
		body, err := c.get(fmt.Sprint("/v1/log?limit=500&after=", after))
		if err != nil {
			return nil, err
		}
		var page struct {
			Entries []json.RawMessage
			Through int64
			More    bool
		}
		if err := json.Unmarshal(body, &page); err != nil {
			return nil, err
		}
		for _, e := range page.Entries {
			lines = append(lines, string(e))
		}
		after, more = page.Through, page.More
	}
	return lines, nil
}

func words(dice *rand.Rand, size int) string {
	text := make([]byte, size)
	for i := range text {
		text[i] = byte('a' + dice.IntN(26))
	}
	return string(text)
}

// fill adds about so many bytes to a ledger, in few entries, none of which falls due soon.
func fill(t *testing.T, d *testbed.Daemon, size int) {
	t.Helper()
	c, text := operator(t, d), strings.ToUpper(words(dice(t), wire.MaxText)) // unlike any other words
	for range size / wire.MaxText {
		_, err := c.commit("filler", text, "30d")
		testbed.Check(t, err)
	}
}

// fails runs a command that must exit with status, and returns all that it printed.
func fails(t *testing.T, status int, cmd *exec.Cmd) string {
	t.Helper()
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("%v exited %d, not %d:\n%.2000s", cmd.Args[3:], got, status, out)
	}
	return string(out)
}

func needWords(t *testing.T, said any, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(fmt.Sprint(said), part) {
			t.Fatalf("%q is not in: %.2000s", part, fmt.Sprint(said))
		}
	}
}

// launch starts the daemon, and returns once it answers at all or has ended.
func launch(t *testing.T, d *testbed.Daemon, flags ...string) (running bool) {
	t.Helper()
	d.Process = testbed.Start(t, d.Command(t, append([]string{"serve"}, flags...)...))
	testbed.Wait(t, "the daemon to answer or end", func() bool {
		res, err := (&http.Client{Timeout: testbed.Patience}).Get(d.URL + "/healthz")
		running = err == nil && res.Body.Close() == nil
		return running || d.Exited()
	})
	return running
}

func alertTo(n *testbed.Ntfy) string {
	return fmt.Sprintf("alert = [%q]\n", n.URL)
}
