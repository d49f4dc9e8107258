package coding

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"

	"kept/host/gateway"
	"kept/host/testbed"
)

const rows, columns = 120, 200

// Window is a program in a terminal, as a person has it open.
type Window struct {
	agent    *Agent
	terminal *os.File
	process  int
	screen   vt10x.Terminal
}

// Open starts the program in a terminal, with a first prompt for which the model plays steps.
func (a *Agent) Open(t testbed.T, prompt string, steps ...gateway.Step) *Window {
	t.Helper()
	args := []string{prompt + " " + a.Model.Script(steps...)}
	if a.Name == Codex {
		args = append([]string{"--no-daemon"}, args...) // its shared server would outlive the test
	}
	cmd := exec.Command(a.program, args...)
	cmd.Dir, cmd.Env = a.Project, a.Env
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: rows, Cols: columns})
	testbed.Check(t, err)
	w := &Window{agent: a, terminal: terminal, process: cmd.Process.Pid}
	w.screen = vt10x.New(vt10x.WithSize(columns, rows), vt10x.WithWriter(terminal))
	go func() {
		for output := bufio.NewReader(terminal); w.screen.Parse(output) == nil; {
			continue
		}
	}()
	go func() { _ = cmd.Wait() }() // it ends by a signal
	t.Cleanup(func() {
		w.Kill()
		_ = terminal.Close()
		if t.Failed() {
			t.Logf("the window shows:\n%s", w.Screen())
		}
	})
	return w
}

// Screen returns the words that the window shows, with single spaces between them.
func (w *Window) Screen() string {
	return strings.Join(strings.Fields(w.screen.String()), " ")
}

// WaitFor returns once the window shows some words.
func (w *Window) WaitFor(t testbed.T, words string) {
	t.Helper()
	testbed.Wait(t, "the window to show "+words, func() bool { return strings.Contains(w.Screen(), words) })
}

// Type sends a prompt, for which the model plays steps.
func (w *Window) Type(t testbed.T, prompt string, steps ...gateway.Step) {
	t.Helper()
	cue := w.agent.Model.Script(steps...)
	w.Press(t, "\x1b[200~"+prompt+" "+cue+"\x1b[201~")
	w.WaitFor(t, cue)
	time.Sleep(300 * time.Millisecond) // an Enter that comes with a paste is taken for a part of it
	w.Press(t, "\r")
}

// Press sends keys.
func (w *Window) Press(t testbed.T, keys string) {
	t.Helper()
	_, err := w.terminal.WriteString(keys)
	testbed.Check(t, err)
}

// Kill ends the program with no time for a hook.
func (w *Window) Kill() {
	_ = syscall.Kill(-w.process, syscall.SIGKILL) // it may have ended already
}
