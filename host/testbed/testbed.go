// Package testbed runs Kept's real parts as a user would: the ledgerd program, an MCP client, an ntfy server.
//
// Whatever it starts listens on loopback only and is ended when the test is. A part that is missing fails
// the test. Under `go test -short`, a test is skipped at the point where it first asks for one.
package testbed

import (
	"context"
	"log"
	"os"
	"testing"
	"time"
)

// T is the part of [testing.TB] that this package needs. [Main] provides one outside a test.
type T interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	TempDir() string
	Failed() bool
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Patience is how long a wait lasts. It is generous, since only a failing test uses it up.
const Patience = 2 * time.Minute

// Wait returns once cond holds, and fails the test if it has not within [Patience].
func Wait(t T, what string, cond func() bool) {
	t.Helper()
	waitUpTo(t, Patience, what, cond)
}

func waitUpTo(t T, limit time.Duration, what string, cond func() bool) {
	t.Helper()
	deadline := time.Now().Add(limit)
	for pause := 10 * time.Millisecond; !cond(); pause = min(2*pause, 250*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s", limit, what)
		}
		time.Sleep(pause)
	}
}

// Check fails the test if err is not nil.
func Check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Slow keeps a test that takes many seconds out of `go test -short`.
func Slow(t testing.TB) {
	if testing.Short() {
		t.Skip("takes many seconds")
	}
}

func skipIfShort(t T) {
	if tb, ok := t.(testing.TB); ok && testing.Short() {
		tb.Skip("needs more than Go")
	}
}

// Main runs a program such as the demo as if it were a test: it cleans up afterwards, and exits 1 on a
// failure.
func Main(run func(T)) {
	log.SetFlags(0)
	p := new(program)
	defer p.cleanUp()
	run(p)
}

type program struct {
	cleanups []func()
	failed   bool
}

func (*program) Helper()                         {}
func (*program) Context() context.Context        { return context.Background() }
func (*program) Logf(format string, args ...any) { log.Printf(format, args...) }
func (p *program) Cleanup(f func())              { p.cleanups = append(p.cleanups, f) }
func (p *program) Failed() bool                  { return p.failed }

func (p *program) TempDir() string {
	dir, err := os.MkdirTemp("", "kept-")
	Check(p, err)
	p.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (p *program) Fatalf(format string, args ...any) {
	p.failed = true
	p.cleanUp()
	log.Fatalf(format, args...)
}

func (p *program) cleanUp() {
	for len(p.cleanups) > 0 {
		last := len(p.cleanups) - 1
		f := p.cleanups[last]
		p.cleanups = p.cleanups[:last]
		f()
	}
}
