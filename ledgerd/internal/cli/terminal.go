package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"kept/ledgerd/internal/text/display"
)

// terminal is the command's output. A write that fails is reported when out is flushed.
type terminal struct {
	out    *bufio.Writer
	in     *bufio.Reader
	colour bool
	width  int // 0 if the output is not a terminal
}

func newTerminal() terminal {
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	return terminal{
		out: bufio.NewWriter(os.Stdout), in: bufio.NewReader(os.Stdin), width: width,
		colour: err == nil && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// say prints one line, whatever its arguments hold.
func (t terminal) say(format string, args ...any) {
	_, _ = fmt.Fprintln(t.out, display.Line(fmt.Sprintf(format, args...)))
}

// note is [terminal.say] for what is not the command's result.
func (t terminal) note(format string, args ...any) {
	_ = t.out.Flush()
	fmt.Fprintln(os.Stderr, display.Line(fmt.Sprintf(format, args...)))
}

func (t terminal) printJSON(v any) error {
	line, err := display.JSON(v)
	if err == nil {
		_, err = t.out.Write(append(line, '\n'))
	}
	return err
}

// colours gives the words that matter their ANSI colour: red, yellow or green.
var colours = map[string]int{
	"EXPIRED": 31, "FAILED": 31, "overdue": 31, "doubtful": 31, "silent": 31, "fail": 31,
	"gated": 33, "escalated": 33, "waiting": 33, "blocked": 33, "unbacked": 33, "warn": 33,
	"FULFILLED": 32, "backed": 32, "connected": 32, "ok": 32,
}

// table prints rows in aligned columns. With fit, the last is cut to the terminal's width.
func (t terminal) table(rows [][]string, fit bool) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = display.Line(row[i])
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		used := 0
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)+2)
			if i == len(row)-1 && fit && t.width > 0 {
				cell = display.Cut(cell, max(t.width-used, 20))
			}
			word, _, _ := strings.Cut(cell, " ")
			if colour := colours[word]; t.colour && colour != 0 && i < len(row)-1 {
				cell = fmt.Sprintf("\x1b[%dm%s\x1b[0m", colour, cell)
			}
			line.WriteString(cell + padding)
			used += widths[i] + 2
		}
		_, _ = fmt.Fprintln(t.out, strings.TrimRight(line.String(), " "))
	}
}

// ask returns the line that the user types, which is empty if there is nobody to type one.
func (a *app) ask(question string) string {
	_ = a.out.Flush()
	fmt.Fprint(os.Stderr, display.Line(question)+" ")
	typed := make(chan string, 1)
	go func() {
		line, _ := a.in.ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-a.ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(os.Stderr)
	}
	return strings.TrimSpace(line)
}

func (a *app) confirm(question string) bool {
	if a.Yes {
		return true
	}
	answer := strings.ToLower(a.ask(question + " [y/N]"))
	return answer == "y" || answer == "yes"
}

// progress shows on a terminal how far some long work is. Call done when it has ended.
func progress(doing string) (show func(state string), done func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func(string) {}, func() {}
	}
	const clearLine = "\r\x1b[K"
	show = func(state string) { fmt.Fprint(os.Stderr, clearLine+doing+"… "+state) }
	show("")
	return show, func() { fmt.Fprint(os.Stderr, clearLine) }
}

// percent is [progress] for work that knows what part of it is done.
func percent(doing string) (show func(float64), done func()) {
	showState, done := progress(doing)
	return func(part float64) { showState(fmt.Sprintf("%.0f%%", 100*part)) }, done
}
