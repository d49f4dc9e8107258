package display

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	now := time.Now()
	for got, want := range map[string]string{
		Line("a\x1b[2J\r\n\u009b\u202e\u2028é"): `a\x1b[2J\r\n\u009b\u202e\u2028é`,
		Quote(`say "no" \`, 40):                 `"say \"no\" \\"`,
		Cut("ünïcödé", 4):                       "ünï…",
		Cut("four", 4):                          "four",
		Span(59*time.Minute + 45*time.Second):   "1h",
		Span(-26 * time.Hour):                   "1d 2h",
		Relative(now.Add(45*time.Second), now):  "in 45s",
		Relative(now.Add(-3*time.Hour), now):    "3h ago",
		Relative(now, now):                      "just now",
		Count(1, "entry") + Count(2, "entry"):   "1 entry2 entries",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestJSONIsSafeToPrintAndReadsBack(t *testing.T) {
	const text = "\x1b\x7f\u009b\u202e<b>\\\"😀"
	line, err := JSON(text)
	var back string
	if err != nil || strings.ContainsFunc(string(line), Unsafe) || json.Unmarshal(line, &back) != nil || back != text {
		t.Errorf("%q reads back as %q: %v", line, back, err)
	}
}
