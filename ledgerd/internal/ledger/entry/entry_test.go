package entry

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kept/host/testbed"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	testbed.Check(t, err)
	return string(text)
}

func TestTheFormatPageNamesEveryKind(t *testing.T) {
	manual := read(t, testbed.Root(t, "docs/format.md"))
	declared := regexp.MustCompile(`(\w*Kind) = "(.+?)"`).FindAllStringSubmatch(read(t, "kinds.go"), -1)
	if declared == nil {
		t.Fatal("kinds.go declares no kind")
	}
	for _, m := range declared {
		name := m[2]
		if _, short, _ := strings.Cut(name, "."); !strings.Contains(manual, "`"+name+"`") && !strings.Contains(manual, "`"+short+"`") {
			t.Errorf("docs/format.md does not name %s", name)
		}
	}
}

func TestReleasedEntriesKeepTheirBytes(t *testing.T) {
	exports, _ := filepath.Glob(testbed.Root(t, "fixtures/format/*/export.jsonl"))
	if exports == nil {
		t.Fatal("fixtures/format has no export")
	}
	for _, path := range exports {
		_, export, _ := strings.Cut(read(t, path), "\n")
		for line := range strings.Lines(export) {
			var exported struct{ Entry json.RawMessage }
			var e Entry
			testbed.Check(t, json.Unmarshal([]byte(line), &exported))
			testbed.Check(t, json.Unmarshal(exported.Entry, &e))
			if again, err := e.Encode(); err != nil || !bytes.Equal(again, exported.Entry) {
				t.Errorf("%s\nis written again as\n%s (%v)", exported.Entry, again, err)
			}
		}
	}
}
