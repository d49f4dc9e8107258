package coding

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"

	"kept/host/gateway"
	"kept/host/testbed"
)

// Window is a program in a terminal, as a person has it open.
type Window struct {
	agent    *Agent
	terminal *os.File
	process  int

	mu    sync.Mutex
	drawn []byte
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
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	testbed.Check(t, err)
	w := &Window{agent: a, terminal: terminal, process: cmd.Process.Pid}
	go w.draw()
	go func() { _ = cmd.Wait() }() // it ends by a signal
	t.Cleanup(func() {
		w.Kill()
		_ = terminal.Close()
		if screen := w.Screen(); t.Failed() {
			t.Logf("the window showed:\n%s", screen[max(0, len(screen)-3000):])
		}
	})
	return w
}

// draw takes what the program prints, and tells it where the cursor is when it asks.
func (w *Window) draw() {
	for buffer := make([]byte, 32<<10); ; {
		n, err := w.terminal.Read(buffer)
		if err != nil {
			return
		}
		if bytes.Contains(buffer[:n], []byte("\x1b[6n")) {
			_, _ = w.terminal.WriteString("\x1b[1;1R")
		}
		w.mu.Lock()
		w.drawn = append(w.drawn, buffer[:n]...)
		w.mu.Unlock()
	}
}

var escapes = regexp.MustCompile(`\x1b(\[[0-9;?<>=]*[ $]?[a-zA-Z]|\][^\x07\x1b]*(\x07|\x1b\\)|.)`)

// Screen returns all the words that the window has shown, with single spaces between them.
func (w *Window) Screen() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(strings.Fields(escapes.ReplaceAllString(string(w.drawn), " ")), " ")
}

// WaitFor returns once the window has shown some words.
func (w *Window) WaitFor(t testbed.T, words string) {
	t.Helper()
	bare := func(text string) string { return strings.ReplaceAll(text, " ", "") } // a program may redraw part of a word
	testbed.Wait(t, "the window to show "+words, func() bool { return strings.Contains(bare(w.Screen()), bare(words)) })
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
