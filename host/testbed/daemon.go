package testbed

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Daemon is a data directory with an address of its own, and the ledgerd process that last served it.
type Daemon struct {
	*Process
	Dir  string
	Addr string // the same across restarts
	URL  string
	// Race has [Daemon.Start] run the daemon under the race detector, whose first report fails the test.
	// Such a daemon is several times slower and larger.
	Race bool

	owner T
}

// NewDaemon prepares a data directory and starts nothing. config is added to its ledgerd.toml.
func NewDaemon(t T, config string) *Daemon {
	t.Helper()
	return NewDaemonIn(t, filepath.Join(t.TempDir(), "data"), config)
}

// NewDaemonIn is [NewDaemon] in a directory of the caller's choice.
func NewDaemonIn(t T, dir, config string) *Daemon {
	t.Helper()
	addr := FreeAddr(t)
	d := &Daemon{Dir: dir, Addr: addr, URL: "http://" + addr, owner: t}
	Check(t, os.MkdirAll(dir, 0o700))
	d.Configure(t, config)
	// The plugin and `ledgerd start` leave a daemon that is no child of the test. Often there is none.
	stop := d.Command(t, "stop")
	t.Cleanup(func() { _ = stop.Run() })
	return d
}

// StartDaemon runs `ledgerd serve` with flags on a new data directory.
func StartDaemon(t T, flags ...string) *Daemon {
	t.Helper()
	d := NewDaemon(t, "")
	d.Start(t, flags...)
	return d
}

// Configure replaces ledgerd.toml, keeping the address.
func (d *Daemon) Configure(t T, config string) {
	t.Helper()
	text := fmt.Sprintf("listen = %q\n%s\n", d.Addr, config)
	Check(t, os.WriteFile(filepath.Join(d.Dir, "ledgerd.toml"), []byte(text), 0o600))
}

// Start runs `ledgerd serve` with flags, and waits until it is ready. The process lasts as long as the
// test that made d, so a subtest may restart a shared daemon.
func (d *Daemon) Start(t T, flags ...string) {
	t.Helper()
	cmd := d.Command(t, append([]string{"serve"}, flags...)...)
	if d.Race {
		d.detectRaces(t, cmd)
	}
	d.Process = Start(d.owner, cmd)
	d.WaitReady(t, d.URL+"/healthz")
}

// detectRaces must come before the start, so that its cleanup runs when the process has ended.
func (d *Daemon) detectRaces(t T, cmd *exec.Cmd) {
	t.Helper()
	const program = "bin/ledgerd-race"
	build(t, program)
	reports := filepath.Join(d.owner.TempDir(), "race") // the detector adds the process's id
	cmd.Path, cmd.Env = Root(t, program), append(os.Environ(), "GORACE=atexit_sleep_ms=0 log_path='"+reports+"'")
	d.owner.Cleanup(func() {
		if cmd.Process == nil {
			return
		}
		if report, err := os.ReadFile(fmt.Sprint(reports, ".", cmd.Process.Pid)); err == nil {
			d.owner.Fatalf("the daemon has a data race:\n%s", report)
		}
	})
}

// Restart kills the daemon with kill -9, and starts it with flags.
func (d *Daemon) Restart(t T, flags ...string) {
	t.Helper()
	d.Kill()
	d.Start(t, flags...)
}

// Command prepares a run of ledgerd's CLI on this data directory.
func (d *Daemon) Command(t T, args ...string) *exec.Cmd {
	t.Helper()
	return exec.Command(Ledgerd(t), append([]string{"--data", d.Dir}, args...)...)
}

// Run runs the CLI and returns its standard output. The test fails unless it exits 0.
func (d *Daemon) Run(t T, args ...string) string {
	t.Helper()
	return Output(t, d.Command(t, args...))
}

// JSON runs the CLI with --json, and decodes its output into v.
func (d *Daemon) JSON(t T, v any, args ...string) {
	t.Helper()
	Check(t, json.Unmarshal([]byte(d.Run(t, append(args, "--json")...)), v))
}

// AgentToken returns the token for tools and the plugin.
func (d *Daemon) AgentToken(t T) string {
	t.Helper()
	return d.token(t, "agent.token")
}

// OperatorToken returns the token that may do everything.
func (d *Daemon) OperatorToken(t T) string {
	t.Helper()
	return d.token(t, "operator.token")
}

func (d *Daemon) token(t T, name string) string {
	t.Helper()
	token, err := os.ReadFile(filepath.Join(d.Dir, name))
	Check(t, err)
	return strings.TrimSpace(string(token))
}

// Request prepares an HTTP request for [Do]. An empty token sends none.
func (d *Daemon) Request(t T, token, method, path, body string) *http.Request {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, d.URL+path, strings.NewReader(body))
	Check(t, err)
	req.Header.Set("Content-Type", "application/json")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return req
}

// Do sends req and returns the answer.
func Do(t T, req *http.Request) (status int, body string) {
	t.Helper()
	req.Close = true // an idle connection would not survive a restart of the server
	res, err := (&http.Client{Timeout: Patience}).Do(req)
	Check(t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	Check(t, err)
	return res.StatusCode, string(text)
}
