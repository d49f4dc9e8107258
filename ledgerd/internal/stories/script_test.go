package stories

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
)

// A story may begin with "settings", whose input is its ledgerd.toml. Each "run" has a command a line.
// "3x COMMAND; COMMAND" repeats, with $ for the round.
func TestStories(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		t.Parallel()
		var w *world
		var settings string
		datadriven.RunTest(t, path, func(_ *testing.T, d *datadriven.TestData) string {
			if d.Cmd == "settings" {
				settings = d.Input
				return ""
			}
			if w == nil {
				w = newWorld(t, settings)
			}
			for line := range strings.SplitSeq(d.Input, "\n") {
				w.runRepeated(line)
			}
			return w.take()
		})
		if _, err := w.Verify(); (err != nil) != w.damaged {
			t.Errorf("verify: %v", err)
		}
		if !w.damaged {
			w.pruneAll()
		}
	})
}

var repetition = regexp.MustCompile(`^(\d+)x (.*)`)

func (w *world) runRepeated(line string) {
	if strings.HasPrefix(line, "#") {
		return
	}
	rounds := 1
	if m := repetition.FindStringSubmatch(line); m != nil {
		rounds, _ = strconv.Atoi(m[1])
		line = m[2]
	}
	for round := range rounds {
		for command := range strings.SplitSeq(strings.ReplaceAll(line, "$", strconv.Itoa(round+1)), "; ") {
			_ = w.run(command) // a refusal is part of the story
		}
	}
}
