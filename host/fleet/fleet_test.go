package fleet

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/testbed"
)

type object = testbed.Object

// fleet is one ledger in PostgreSQL, and its daemons.
type fleet struct {
	url      string
	settings string
	daemons  []*testbed.Daemon
}

// newFleet starts n daemons on a new database.
func newFleet(t testing.TB, server *testbed.Postgres, n int, settings string) *fleet {
	f := &fleet{url: server.NewDatabase(t), settings: settings}
	for range n {
		f.join(t)
	}
	return f
}

// join starts one more daemon. The first makes the signing key, and the others are given it.
func (f *fleet) join(t testing.TB) *testbed.Daemon {
	d := testbed.NewDaemon(t, fmt.Sprintf("store = %q\n%s", f.url, f.settings))
	if f.daemons == nil {
		d.Start(t)
	} else {
		d.Start(t, "--key-file", filepath.Join(f.daemons[0].Dir, "signing.key"))
	}
	f.daemons = append(f.daemons, d)
	return d
}

func (f *fleet) token(t testing.TB, name string) string {
	return strings.TrimSpace(f.daemons[0].Run(t, "token", "create", name))
}

var web = &http.Client{Timeout: testbed.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// post may be called from any goroutine. A refusal's error is its text, "CODE: detail".
func post(ctx context.Context, url, token string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := web.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if body, err = io.ReadAll(res.Body); err != nil {
		return err
	}
	if res.StatusCode == http.StatusOK {
		return json.Unmarshal(body, out)
	}
	var refused struct{ Error testbed.ToolError }
	if err := json.Unmarshal(body, &refused); err != nil {
		return err
	}
	return refused.Error
}

func refused(t *testing.T, err error, code string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

// fails runs a command that must exit 1, and say want.
func fails(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	p := testbed.Start(t, cmd)
	testbed.Wait(t, fmt.Sprint(cmd, " to fail"), p.Exited)
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(p.Output(), want) {
		t.Errorf("%v ended with %v and said %q, want %q", cmd, cmd.ProcessState, p.Output(), want)
	}
}

func equal[V comparable](t testing.TB, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
