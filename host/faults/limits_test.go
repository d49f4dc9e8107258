package faults

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
)

// capped starts a daemon that the kernel ends past 400 MiB of data or two minutes of processor time. The
// limit counts mapped pages, used or not, and an idle daemon maps about 90 MiB.
// Another agent works throughout the test, and must never be refused.
func capped(t *testing.T, config string) (*testbed.Daemon, client) {
	t.Parallel()
	d := testbed.NewDaemon(t, config)
	d.Process = testbed.Start(t, exec.Command("sh", append([]string{"-c", `ulimit -d 409600 && ulimit -t 120 && exec "$@"`, "sh"}, d.Command(t, "serve").Args...)...))
	d.WaitReady(t, d.URL+"/healthz")
	bystander, stop, stopped := operator(t, d), make(chan struct{}), make(chan error)
	bystander.http.Transport = &http.Transport{DisableKeepAlives: true} // it must get in anew each time
	go func() {
		var err error
		for last := false; err == nil && !last; {
			select {
			case <-stop:
				last = true
			case <-time.After(20 * time.Millisecond):
			}
			var id string
			if id, err = bystander.commit("bystander", "work", "1h"); err == nil {
				_, err = bystander.post("/openclaw/plugin/done", object{"agentId": "bystander", "commitmentId": id})
			}
		}
		stopped <- err
	}()
	t.Cleanup(func() {
		close(stop)
		if err := <-stopped; err != nil {
			t.Errorf("another agent was not served: %v\n%.3000s", err, d.Output())
		}
	})
	return d, operator(t, d)
}

func list(item string, n int) string {
	return "[" + strings.Repeat(item+",", n-1) + item + "]"
}

func batchOf(events string) string {
	return `{"gateway":"g","boot":"b","protocol":3,"events":` + events + `}`
}

func toolCall(arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"casehub_commit","arguments":` + arguments + `}}`
}

const commitPath = "/openclaw/plugin/commit"

func TestBodiesPastTheLimits(t *testing.T) {
	d, c := capped(t, "")
	task := func(size int) string { return `{"agentId":"main","task":"` + strings.Repeat("x", size) + `"}` }
	for _, r := range []struct{ path, body, want string }{
		{commitPath, task(wire.MaxText + 1), "task has 16385 bytes and the limit is 16384"},
		{commitPath, `{"task":"t","agentId":"` + strings.Repeat("x", wire.MaxID+1) + `"}`, "the limit is 256"},
		{"/mcp", toolCall(strings.Repeat("[", 1<<20)), "nested more than 200 deep"},
		{wire.BatchPath, batchOf(list("{}", 1_000_000)), "at most 10000 items"},
		{"/mcp", toolCall(`{"x":` + list(list("{}", 1000), 1000) + `}`), "at most 200000 JSON values"},
	} {
		_, err := c.send(http.MethodPost, r.path, strings.NewReader(r.body))
		needWords(t, err, r.want)
	}
	// The answer must come without the rest of a body that is too large.
	for _, size := range []string{
		fmt.Sprintf("Content-Length: %d\r\n\r\n", 1<<40),
		fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s", 1<<30, strings.Repeat(" ", wire.MaxRequest+8192)),
	} {
		needWords(t, rest(t, dial(t, d, head(c, "/mcp")+size)), "413", "a request is at most 4 MiB")
	}
	// What is just within them is taken, and so is text that only looks like JSON.
	for _, r := range [][2]string{
		{commitPath, task(wire.MaxText)},
		{commitPath, `{"agentId":"main","task":"\"` + strings.Repeat("[,", 5000) + `"}`},
		{wire.BatchPath, batchOf(list("{}", 10_000))},
	} {
		_, err := c.send(http.MethodPost, r[0], strings.NewReader(r[1]))
		testbed.Check(t, err)
	}
}

func TestManyLargeBodiesAtOnce(t *testing.T) {
	_, c := capped(t, "")
	for _, r := range [][2]string{
		{"/mcp", toolCall(`{"agentId":"main","task":"t","x":"` + strings.Repeat("x", wire.MaxRequest-200) + `"}`)},
		{"/mcp", toolCall(`{"agentId":"main","task":"t","x":` + list(list(`{"a":0}`, 990), 100) + `}`)},
		{wire.BatchPath, batchOf(list("{}", 10_000))},
	} {
		outcomes := make(chan error, form(100, 300))
		for range cap(outcomes) {
			go func() {
				_, err := c.send(http.MethodPost, r[0], strings.NewReader(r[1]))
				outcomes <- err
			}()
		}
		for range cap(outcomes) {
			// A client that is still sending may see its connection closed before it reads the refusal.
			if refused, ok := errors.AsType[refusedError](<-outcomes); ok {
				needWords(t, refused, "503", "too many large requests")
			}
		}
		testbed.Wait(t, "the same request to be taken alone", func() bool {
			_, err := c.send(http.MethodPost, r[0], strings.NewReader(r[1]))
			if _, refused := errors.AsType[refusedError](err); err != nil && !refused {
				t.Fatal(err)
			}
			return err == nil
		})
	}
}

func head(c client, path string) string {
	return "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + c.token + "\r\n"
}

func dial(t *testing.T, d *testbed.Daemon, beginning string) net.Conn {
	conn, err := net.Dial("tcp", d.Addr)
	testbed.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, _ = io.WriteString(conn, beginning) // it may have been closed already, which rest shows
	return conn
}

// rest returns what the daemon says before it closes a connection, which it must.
func rest(t *testing.T, conn net.Conn) string {
	testbed.Check(t, conn.SetReadDeadline(time.Now().Add(testbed.Patience)))
	said, err := io.ReadAll(conn)
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		t.Fatalf("the connection is still open, after: %s", said)
	}
	return string(said)
}

func TestSlowAndIdleConnections(t *testing.T) {
	d, c := capped(t, "")
	beginnings := []string{"", head(c, "/mcp"), head(c, commitPath) + "Content-Length: 4000000\r\n\r\n" + strings.Repeat(" ", 30<<10)}
	if soak { // an idle connection gets a minute
		beginnings = append(beginnings, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
	}
	var conns []net.Conn
	for i := range form(1600, 6000) {
		conns = append(conns, dial(t, d, beginnings[i%len(beginnings)]))
		time.Sleep(time.Millisecond)
	}
	last := dial(t, d, beginnings[2])
	for _, conn := range conns {
		rest(t, conn)
	}
	needWords(t, rest(t, last), "408", "did not arrive whole and in time")
}

func TestAnAgentThatCommitsInALoop(t *testing.T) {
	limit, config := 10_000, ""
	if !soak {
		limit, config = 1000, "max_live = 1000"
	}
	_, c := capped(t, config)
	text, refusals := words(dice(t), wire.MaxText), make([]error, 16)
	var loops sync.WaitGroup
	for i := range refusals {
		loops.Go(func() {
			for n := 0; refusals[i] == nil && n <= limit; n++ {
				_, refusals[i] = c.commit("looper", text, "1d")
			}
		})
	}
	loops.Wait()
	for _, err := range refusals {
		needWords(t, err, fmt.Sprintf("looper has opened %d commitments", limit), "max_live")
	}
	owed, err := c.get("/openclaw/plugin/commitments/looper")
	testbed.Check(t, err)
	if n := strings.Count(string(owed), `"commitmentId"`); n != limit || len(owed) > 3*wire.MaxRequest {
		t.Errorf("what it owes is %d commitments in %d bytes", n, len(owed))
	}
}
