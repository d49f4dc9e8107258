package receiver_test

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kept/host/testbed"
	"kept/ledgerd/internal/watch/receiver"
)

var message = receiver.Message{Title: "Kept: mäin is 5m late", Body: `"pay <b>the</b> rent"`}

// played answers every request in this process, and fails it if it has no handler.
type played struct{ http.HandlerFunc }

func (p played) RoundTrip(r *http.Request) (*http.Response, error) {
	if p.HandlerFunc == nil {
		return nil, errors.New("network is unreachable")
	}
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func answering(status int, body string) played {
	return played{func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/signin")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}}
}

func TestOnlyATakenMessageCounts(t *testing.T) {
	const signIn = `<!DOCTYPE html><html><form><input type="password"></form></html>`
	for url, success := range map[string]string{
		"telegram://12345:s3cret@telegram?chats=7":                                `{"ok": true, "result": {}}`,
		"ntfy://ntfy.test/s3cret":                                                 `{"id": "abc"}`,
		"slack://hook:T00000000-B00000000-s3cretXXXXXXXXXXXXXXXXXX@webhook":       "ok",
		"slack://xoxb:123456789012-1234567890123-s3cretXXXXXXXXXXXXXXXXXX@C00112": `{"ok": true}`,
		"matrix://:s3cret@matrix.test/?rooms=!room:matrix.test":                   `{"room_id": "!room:matrix.test", "event_id": "$1"}`,
		"generic+https://hook.test/s3cret":                                        "",
	} {
		if failure := receiver.All([]string{url}, answering(200, success))[0].Send(t.Context(), message); failure != nil {
			t.Errorf("%s: %s", url, failure.Cause)
		}
		faults := map[string]played{
			"no network": {}, "a sign-in page": answering(200, signIn), "a proxy's error": answering(502, "<html>Bad gateway</html>"),
			"302": answering(302, ""), "307": answering(307, ""), "401": answering(401, `{"ok": false}`),
		}
		if success != "" {
			faults["another service's answer"] = answering(200, `{"hello": 1}`)
		}
		for name, fault := range faults {
			if failure := receiver.All([]string{url}, fault)[0].Send(
				t.Context(),
				message,
			); failure == nil ||
				strings.Contains(failure.Cause, "s3cret") {
				t.Errorf("%s, with %s: got %+v", url, name, failure)
			}
		}
	}
}

// Matrix is a receiver that needs a login.
func TestMatrixIsLoggedInToOnceAndOnlyToSend(t *testing.T) {
	var requests, logins atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/login") {
			logins.Add(1)
		}
		_, _ = io.WriteString(
			w,
			`{"flows": [{"type": "m.login.password"}], "access_token": "t", "joined_rooms": ["!r:x"], "event_id": "$1"}`,
		)
	}))
	defer server.Close()
	url := "matrix://kept:pw@" + server.Listener.Addr().String() + "/?disableTLS=yes"
	testbed.Check(t, receiver.Check(url))
	matrix := receiver.All([]string{url}, nil)[0]
	if requests.Load() != 0 {
		t.Error("it was called before there was anything to send")
	}
	for range 3 {
		if failure := matrix.Send(t.Context(), message); failure != nil {
			t.Fatal(failure.Cause)
		}
	}
	if logins.Load() != 1 {
		t.Errorf("%d logins", logins.Load())
	}
}

// shoutrrr gives up after ten seconds.
func TestASlowAnswerIsWaitedFor(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(11 * time.Second) }))
	defer server.Close()
	if failure := receiver.All([]string{"generic+" + server.URL}, nil)[0].Send(t.Context(), message); failure != nil {
		t.Error(failure.Cause)
	}
}

func TestNtfyShowsTheTitle(t *testing.T) {
	t.Parallel()
	ntfy := testbed.StartNtfy(t)
	topic := receiver.All([]string{ntfy.URL}, nil)[0]
	for _, m := range []receiver.Message{message, {Title: "Kept: daily digest", Body: "1 doubtful done"}} {
		if failure := topic.Send(t.Context(), m); failure != nil {
			t.Fatal(failure.Cause)
		}
		if got := ntfy.WaitMessage(t, m.Body); got != m.String() {
			t.Errorf("got %q", got)
		}
	}
}

func TestNoConnectionIsLeftOpen(t *testing.T) {
	var open atomic.Int64
	server := httptest.NewUnstartedServer(answering(200, `{"id": "abc"}`))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		open.Add(map[http.ConnState]int64{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	server.Start()
	defer server.Close()
	for range 5 {
		if failure := receiver.All([]string{"ntfy://" + server.Listener.Addr().String() + "/t?scheme=http"}, nil)[0].Send(
			t.Context(),
			message,
		); failure != nil {
			t.Fatal(failure.Cause)
		}
	}
	testbed.Wait(t, "every connection to close", func() bool { return open.Load() == 0 })
}
