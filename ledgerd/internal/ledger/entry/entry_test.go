package entry

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kept/host/testbed"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	testbed.Check(t, err)
	return string(text)
}

// declared returns the values that kinds.go gives to the types whose names match a pattern.
func declared(t *testing.T, types string) (values []string) {
	for _, m := range regexp.MustCompile(`\s`+types+` = "(.+?)"`).FindAllStringSubmatch(read(t, "kinds.go"), -1) {
		values = append(values, m[1])
	}
	if values == nil {
		t.Fatalf("kinds.go declares no %s", types)
	}
	return values
}

// releasedExports returns the export of each format, oldest first.
func releasedExports(t *testing.T) []string {
	exports, _ := filepath.Glob(testbed.Root(t, "fixtures/format/*/export.jsonl"))
	if exports == nil {
		t.Fatal("fixtures/format has no export")
	}
	return exports
}

// exported returns each entry of an export, beside its bytes.
func exported(t *testing.T, path string) (entries []Entry, stored []json.RawMessage) {
	for text := range strings.Lines(read(t, path)) {
		var line struct{ Entry json.RawMessage }
		testbed.Check(t, json.Unmarshal([]byte(text), &line))
		if line.Entry != nil { // the header has none, nor has a line for pruned entries
			var e Entry
			testbed.Check(t, json.Unmarshal(line.Entry, &e))
			entries, stored = append(entries, e), append(stored, line.Entry)
		}
	}
	if entries == nil {
		t.Fatalf("%s has no entry", path)
	}
	return entries, stored
}

func TestTheFormatPageNamesEveryKind(t *testing.T) {
	const page = "reference/format.md"
	manual := testbed.Page(t, page)
	for _, name := range declared(t, `\w*Kind`) {
		if _, short, _ := strings.Cut(name, "."); !strings.Contains(manual, "`"+name+"`") && !strings.Contains(manual, "`"+short+"`") {
			t.Errorf("%s does not name %s", page, name)
		}
	}
}

func TestTheNewestFixturesHaveEveryKind(t *testing.T) {
	newest := slices.Max(releasedExports(t))
	entries, _ := exported(t, newest)
	for _, kind := range declared(t, "Kind") {
		if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Kind == Kind(kind) }) {
			t.Errorf("%s has no %s; fixtures/format/README.md says how to add it", newest, kind)
		}
	}
}

func TestReleasedEntriesKeepTheirBytes(t *testing.T) {
	for _, path := range releasedExports(t) {
		entries, stored := exported(t, path)
		for i, e := range entries {
			if again, err := e.Encode(); err != nil || !bytes.Equal(again, stored[i]) {
				t.Errorf("%s\nis written again as\n%s (%v)", stored[i], again, err)
			}
		}
	}
}
