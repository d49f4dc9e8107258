package capture

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func row(hook, event, context string) string {
	return `{"observed_at":"2026-03-02T09:00:00.000Z","event":"capture","hook":"` + hook +
		`","skeleton":{"event":` + event + `,"context":` + context + `}}`
}

const (
	goodEvent   = `{"toolCallId":"c1","params":{"type":{"type":"array","length":9,"items":[{"type":"string","length":2}]}}}`
	goodContext = `{"sessionKey":"agent:main:main","runId":"r1","agentId":{"type":"undefined"}}`
)

var good = row("before_tool_call", goodEvent, goodContext)

var badRows = map[string]string{
	"cut off":            good[:60],
	"not an object":      `["SECRET"]`,
	"null":               `null`,
	"no time":            strings.Replace(good, "2026-03-02T", "SECRET", 1),
	"path as hook":       row("../SECRET", `{}`, `{}`),
	"no skeleton":        `{"observed_at":"2026-03-02T09:00:00Z","event":"capture","hook":"a"}`,
	"third side":         row("a", `{}`, `{},"more":"SECRET"`),
	"raw side":           row("a", `"SECRET"`, `{}`),
	"raw string":         row("a", `{"prompt":"SECRET"}`, `{}`),
	"raw number":         row("a", `{"pin":1234}`, `{}`),
	"raw list":           row("a", `{"list":[]}`, `{}`),
	"kept key, nested":   row("a", `{"params":{"toolCallId":"SECRET"}}`, `{}`),
	"kept key, crossed":  row("a", `{"runId":"SECRET"}`, `{}`),
	"kept key, an array": row("a", `{}`, `{"runId":["SECRET"]}`),
	"raw item":           row("a", `{"m":{"type":"array","length":1,"items":["SECRET"]}}`, `{}`),
	"value as type":      row("a", `{"type":"SECRET"}`, `{}`),
	"value beside type":  row("a", `{"p":{"type":"string","length":6,"value":"SECRET"}}`, `{}`),
	"value as length":    row("a", `{"p":{"type":"string","length":"SECRET"}}`, `{}`),
	"bad second capture": row("before_tool_call", `{"prompt":"SECRET"}`, `{}`),
	"too deep":           row("a", strings.Repeat(`{"a":`, 20_000)+`{}`+strings.Repeat(`}`, 20_000), `{}`),
	"too long":           strings.Repeat("x", maxLine+1),
}

func run(t *testing.T, log, dir string) ([]string, error) {
	t.Helper()
	input := filepath.Join(t.TempDir(), "debug.jsonl")
	if err := os.WriteFile(input, []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	return Run(input, dir, "2026.9.6")
}

func decode(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestTakesTheFirstCaptureOfEachHook(t *testing.T) {
	rows := []string{good, "", `{"event":"skipped","hook":7}`, row("before_tool_call", `{}`, `{}`), "  ", row("agent_end", `{}`, `{}`)}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Join(rows, "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := decode(t, []byte(`{"hook":"before_tool_call","skeleton":{"event":`+goodEvent+`,"context":`+goodContext+`},"source":
		{"kind":"native_capture","openclaw_version":"2026.9.6","captured_at":"2026-03-02T09:00:00.000Z","input":"debug.jsonl"}}`))
	for name, log := range map[string]string{
		"clean": strings.Join(rows, "\n") + "\n", "BOM and CRLF": "\uFEFF" + strings.Join(rows, "\r\n"), "UTF-16": wide,
	} {
		dir := filepath.Join(t.TempDir(), "new")
		written, err := run(t, log, dir)
		if files := []string{filepath.Join(dir, "before-tool-call.json"), filepath.Join(dir, "agent-end.json")}; !reflect.DeepEqual(written, files) {
			t.Fatalf("%s: wrote %v, %v", name, written, err)
		}
		if text, _ := os.ReadFile(written[0]); !reflect.DeepEqual(decode(t, text), want) {
			t.Errorf("%s: wrote %s", name, text)
		}
	}
}

func TestRefusesABadRowByItsLine(t *testing.T) {
	for name, bad := range badRows {
		dir := filepath.Join(t.TempDir(), "new")
		_, err := run(t, good+"\n\n"+bad+"\n", dir)
		if err == nil || !strings.Contains(err.Error(), "line 3:") || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: error = %v, want one that names line 3 and no value", name, err)
		}
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s: the output directory was made", name)
		}
	}
}

func TestReplacesNoFile(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "agent-end.json")
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := run(t, good+"\n"+row("agent_end", `{}`, `{}`), dir); err == nil || !strings.Contains(err.Error(), "line 2: "+mine+" already exists") {
		t.Errorf("error = %v", err)
	}
	files, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(mine); len(files) != 1 || string(text) != "mine" {
		t.Errorf("the directory holds %v, and the file %q", files, text)
	}
}

func TestRefusesALogWithoutCaptures(t *testing.T) {
	if _, err := run(t, `{"event":"recorded"}`, t.TempDir()); err == nil || !strings.Contains(err.Error(), "no capture") {
		t.Errorf("error = %v", err)
	}
}

// FuzzRow requires of an accepted row that it holds at most the four kept values, and is accepted again.
func FuzzRow(f *testing.F) {
	f.Add([]byte(good))
	for _, bad := range badRows {
		f.Add([]byte(bad[:min(len(bad), 1000)]))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		got, err := parseRow(line)
		if err != nil || got == nil {
			return
		}
		if filepath.Base(got.Hook) != got.Hook {
			t.Fatalf("hook %q would leave the directory", got.Hook)
		}
		if n := freeStrings(decode(t, got.Skeleton), ""); n > 4 {
			t.Fatalf("%d raw values in %s", n, got.Skeleton)
		}
		again, err := parseRow([]byte(`{"event":"capture","hook":"a","observed_at":"2026-03-02T09:00:00Z","skeleton":` + string(got.Skeleton) + `}`))
		if err != nil || !bytes.Equal(again.Skeleton, got.Skeleton) {
			t.Fatalf("%s is not taken a second time: %v", got.Skeleton, err)
		}
	})
}

func freeStrings(value any, key string) (n int) {
	switch value := value.(type) {
	case string:
		if key != "type" || len(value) > len("unreadable") {
			return 1
		}
	case []any:
		for _, item := range value {
			n += freeStrings(item, "")
		}
	case map[string]any:
		for name, member := range value {
			n += freeStrings(member, name)
		}
	}
	return n
}
