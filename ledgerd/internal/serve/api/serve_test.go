package api_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"kept/host/testbed"
	"kept/ledgerd/internal/daemon"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
)

type object = testbed.Object

// served is a whole daemon in the test's process, where the race detector sees it.
type served struct {
	*testbed.Daemon
	t               *testing.T
	agent, operator string
}

func serve(t *testing.T, settings string) served {
	t.Parallel()
	dir := datadir.Dir(t.TempDir())
	testbed.Check(t, os.WriteFile(dir.Path(datadir.Settings), []byte(settings), 0o600))
	c, err := config.Load(dir.Path(datadir.Settings), config.Settings{Listen: "127.0.0.1:0"})
	testbed.Check(t, err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() {
		ended <- daemon.Serve(ctx, daemon.Options{Dir: dir, Config: c, Version: "test", Log: slog.New(slog.DiscardHandler), Now: time.Now})
	}()
	t.Cleanup(func() {
		stop()
		testbed.Check(t, <-ended)
	})
	var address datadir.Address
	testbed.Wait(t, "the daemon", func() bool {
		address, err = dir.Address()
		return err == nil || len(ended) > 0
	})
	d := &testbed.Daemon{Dir: string(dir), URL: address.URL}
	return served{d, t, d.AgentToken(t), d.OperatorToken(t)}
}

// expect sends "METHOD PATH BODY", and wants a status and each part in the answer, which it decodes.
func (s served) expect(token, request string, status int, parts ...string) object {
	s.t.Helper()
	fields := append(strings.SplitN(request, " ", 3), "")
	return s.expectOf(s.Request(s.t, token, fields[0], fields[1], fields[2]), status, parts...)
}

func (s served) expectOf(r *http.Request, status int, parts ...string) (answer object) {
	s.t.Helper()
	got, body := testbed.Do(s.t, r)
	if got != status {
		s.t.Errorf("%s %s: got %d, want %d: %.300s", r.Method, r.URL.Path, got, status, body)
	}
	for _, part := range parts {
		if !strings.Contains(body, part) {
			s.t.Errorf("%s %s: %s is not in %.1000s", r.Method, r.URL.Path, part, body)
		}
	}
	_ = json.Unmarshal([]byte(body), &answer) // not every answer is one object
	return answer
}

func (s served) entries() float64 {
	return s.expect(s.operator, "GET /v1/status", 200)["entries"].(float64)
}
