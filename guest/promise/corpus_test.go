package promise_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"kept/guest/promise"
)

// An example is a model-labelled reply. DueSeconds is set where it states a duration.
type example struct {
	Reply      string
	Promise    bool
	DueSeconds int
}

func examples(t testing.TB, name string) (all []example) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var e example
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		all = append(all, e)
	}
	return all
}

// TestCorpus holds the grammar to the short replies on which it was developed.
func TestCorpus(t *testing.T) {
	said := time.Date(2027, time.March, 10, 14, 0, 0, 0, time.UTC)
	for _, name := range []string{"sample", "tuning-1", "tuning-2", "tuning-3", "tuning-4", "tuning-5"} {
		t.Run(name, func(t *testing.T) {
			var hits, alarms, misses, durations, exact float64
			all := examples(t, name)
			for _, e := range all {
				p, found := promise.Detect(e.Reply)
				switch {
				case found && e.Promise:
					hits++
				case found:
					alarms++
					t.Logf("false alarm: %q", e.Reply)
				case e.Promise:
					misses++
					t.Logf("miss: %q", e.Reply)
				}
				if found && e.DueSeconds > 0 {
					durations++
					if wait := p.When.Due(said).Sub(said); wait == time.Duration(e.DueSeconds)*time.Second {
						exact++
					} else {
						t.Errorf("due in %v, want %ds: %q", wait, e.DueSeconds, e.Reply)
					}
				}
			}
			precision, recall := hits/(hits+alarms), hits/(hits+misses)
			t.Logf("%d replies: precision %.3f (%v/%v), recall %.3f (%v/%v), durations %v/%v",
				len(all), precision, hits, hits+alarms, recall, hits, hits+misses, exact, durations)
			if hits == 0 || precision < 0.97 || recall < 0.80 {
				t.Error("want precision 0.97 and recall 0.80")
			}
		})
	}
}
