package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// MaxOutput is how many of its last bytes are kept of what a failed check wrote.
const MaxOutput = 4 << 10

// inherited is all of the daemon's environment that a check gets, which leaves out every token.
var inherited = []string{"PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR"}

// run runs a gate's check to its end, and leaves no process of its group.
func run(ctx context.Context, gate *config.Gate, input []byte) commitment.Checked {
	if gate == nil || gate.Check == nil {
		return commitment.Checked{Cause: entry.CauseUnchecked, Output: "ledgerd.toml no longer has this check"}
	}
	result := commitment.Checked{Program: display.Cut(display.Line(filepath.Base(gate.Check[0])), 80)}
	ctx, cancel := context.WithTimeout(ctx, gate.Timeout)
	defer cancel()
	var output tail
	cmd := exec.CommandContext(ctx, gate.Check[0], gate.Check[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &output, &output
	cmd.Dir, cmd.Env = os.TempDir(), environment()
	cmd.WaitDelay = 500 * time.Millisecond // for a child that keeps the output open
	err := inGroup(cmd)
	result.Output = strings.TrimSpace(strings.ToValidUTF8(string(output), ""))
	switch state := cmd.ProcessState; {
	case state == nil:
		result.Cause, result.Output = entry.CauseUnchecked, err.Error()
	case !state.Success() && ctx.Err() != nil:
		result.Cause = entry.CauseTimeout
		result.Output = strings.TrimSpace(fmt.Sprintf("%s\n(it was stopped after %s)", result.Output, display.Span(gate.Timeout)))
	default:
		result.ExitCode, result.Output = state.ExitCode(), cmp.Or(result.Output, fmt.Sprintf("(it wrote nothing; %v)", state))
	}
	return result
}

// inGroup runs cmd in the process group of a guard, which kills the group when its standard input closes. That
// happens when cmd has ended, and also when the daemon is killed.
func inGroup(cmd *exec.Cmd) error {
	guard := exec.CommandContext(context.Background(), "/bin/sh", "-c", `trap '' TERM INT HUP; read -r _; kill -9 0`)
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	err = errors.Join(cmd.Run(), lifeline.Close())
	_ = guard.Wait() // it ends by its own signal
	return err
}

func environment() []string {
	env := []string{}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// tail keeps the last [MaxOutput] bytes that are written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p[max(0, len(p)-MaxOutput):]...)
	*t = (*t)[max(0, len(*t)-MaxOutput):]
	return len(p), nil
}
