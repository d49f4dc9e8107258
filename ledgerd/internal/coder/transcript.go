package coder

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"

	"kept/guest/observed"
	"kept/guest/wire"
)

const (
	// maxUnread is how much of a transcript is read at once. If it has grown by more, only its end is read.
	maxUnread = 8 << 20
	// maxCalls bounds what is remembered of the calls of one turn.
	maxCalls = 4096
)

// transcript is what has been learned from a program's own record of a session: what no hook gives. That file is no
// published format, so whatever is missing or has another shape is simply not learned.
type transcript struct {
	path   string
	thread string // the id of the session or sub-agent whose it is
	offset int64

	// usage is the tokens that have not been reported. latest is those of the message that was counted last.
	usage, latest wire.Usage
	latestID      string

	// Only Codex's have these.
	calls      map[string]callEnd
	trigger    string // of the latest turn
	failedTurn string
}

// callEnd is how a call has ended, or that it is still running.
type callEnd struct {
	outcome  observed.Outcome
	exitCode *int
}

// exited is the end of a command with that exit code. If it is no number, the outcome is unknown.
func exited(code string) callEnd {
	n, err := strconv.Atoi(code)
	switch {
	case err != nil:
		return callEnd{outcome: observed.Unknown}
	case n != 0:
		return callEnd{outcome: observed.Failed, exitCode: &n}
	}
	return callEnd{outcome: observed.OK, exitCode: &n}
}

// catchUp reads the whole lines that have been added since the last call.
func (t *transcript) catchUp(p *program) {
	info, err := os.Stat(t.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == t.offset {
		return
	}
	if info.Size() < t.offset { // it was rewritten, and its lines have been counted
		t.offset = info.Size()
		return
	}
	if info.Size()-t.offset > maxUnread {
		t.offset, t.usage.Partial = info.Size()-maxUnread, true
	}
	added, err := readAt(t.path, t.offset, info.Size())
	if err != nil {
		return
	}
	added = added[:bytes.LastIndexByte(added, '\n')+1]
	t.offset += int64(len(added))
	for line := range bytes.Lines(added) {
		p.readLine(t, line)
	}
}

func readAt(path string, from, to int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.NewSectionReader(f, from, to-from))
	return text, errors.Join(err, f.Close())
}

// count adds the tokens of one answer of the model. If its id comes again, the later usage replaces the earlier.
func (t *transcript) count(id string, u wire.Usage) {
	if id == "" || id != t.latestID {
		t.latest = wire.Usage{}
	}
	add := func(sum, counted *float64, now float64) {
		*sum += max(now-*counted, 0)
		*counted = max(now, *counted)
	}
	add(&t.usage.Input, &t.latest.Input, u.Input)
	add(&t.usage.Output, &t.latest.Output, u.Output)
	add(&t.usage.CacheRead, &t.latest.CacheRead, u.CacheRead)
	add(&t.usage.CacheWrite, &t.latest.CacheWrite, u.CacheWrite)
	t.latestID = id
}

func (t *transcript) noteCall(id string, end callEnd) {
	if t.calls == nil || len(t.calls) >= maxCalls {
		t.calls = map[string]callEnd{}
	}
	t.calls[id] = end
}
