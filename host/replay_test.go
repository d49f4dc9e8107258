package host_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"kept/guest/hooks"
	"kept/host"
	"kept/host/testbed"
)

var update = flag.Bool("update", false, "rewrite the expected results in fixtures/traces")

var buildGuest = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "kept-guest-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "guest.wasm")
	build := exec.Command("go", "build", "-buildmode=c-shared", "-o", file, "kept/guest")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	return os.ReadFile(file)
})

var compileGuest = sync.OnceValues(func() (*host.Module, error) {
	wasm, err := buildGuest()
	if err != nil {
		return nil, err
	}
	return host.Compile(context.Background(), wasm)
})

func module(t *testing.T) *host.Module {
	t.Helper()
	m, err := compileGuest()
	check(t, err)
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func marshal(t *testing.T, v any) []byte {
	t.Helper()
	text, err := json.Marshal(v)
	check(t, err)
	return text
}

func fixtures(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("..", "fixtures", pattern))
	if len(files) == 0 {
		t.Fatalf("no fixture matches %s (%v)", pattern, err)
	}
	return files
}

// play returns a trace as it stands and as the guest would have it.
func play(t *testing.T, file string) (p *player, want, got []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	check(t, err)
	p, want = newPlayer(t), strings.Split(string(text), "\n")
	for _, line := range want {
		if strings.HasPrefix(line, "  ") {
			continue
		}
		got = append(got, line)
		if line != "" && line[0] != '#' {
			for _, printed := range p.run(line) {
				got = append(got, "  "+printed)
			}
		}
	}
	return p, want, got
}

func TestTraces(t *testing.T) {
	for _, file := range fixtures(t, "traces/*.txt") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			_, want, got := play(t, file)
			if *update {
				check(t, os.WriteFile(file, []byte(strings.Join(got, "\n")), 0o644))
				return
			}
			// Both end with an empty line, so one cannot be a mere prefix of the other.
			for i := range min(len(want), len(got)) {
				if want[i] != got[i] {
					t.Fatalf("%s:%d:\nwant %s\n got %s", file, i+1, want[i], got[i])
				}
			}
		})
	}
}

func TestHostsAgree(t *testing.T) {
	node := testbed.Command(t, "node", "../plugin-loader/test/replay.js", filepath.Join(t.TempDir(), "guest.wasm"))
	wasm, err := buildGuest()
	check(t, err)
	check(t, os.WriteFile(node.Args[2], wasm, 0o600))

	var steps []step
	for _, file := range fixtures(t, "traces/*.txt") {
		p, _, _ := play(t, file)
		steps = append(steps, p.steps...)
	}
	for _, dir := range fixtures(t, "native/*") {
		steps = append(steps, playNative(t, dir).steps...)
	}
	node.Stdin = bytes.NewReader(marshal(t, steps))
	var answers []hooks.Answer
	check(t, json.Unmarshal([]byte(testbed.Output(t, node)), &answers))
	if len(answers) != len(steps) {
		t.Fatalf("Node answered %d of %d steps", len(answers), len(steps))
	}
	for i, s := range steps {
		if want, got := marshal(t, s.answer), marshal(t, answers[i]); !bytes.Equal(want, got) {
			t.Errorf("step %d, %.300s:\nwazero %.500s\n  Node %.500s", i, marshal(t, s), want, got)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	var settings hooks.Settings
	check(t, json.Unmarshal([]byte(`{"gates": [{"action": "maybe"}]}`), &settings))
	if _, err := module(t).Start(t.Context(), settings); err == nil || !strings.Contains(err.Error(), "gate 1: action") {
		t.Fatalf("Start = %v, want an error that names the gate", err)
	}
}
