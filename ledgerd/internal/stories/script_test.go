package stories

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"kept/ledgerd/internal/stories/ledgertest"
)

var update = flag.Bool("update", false, "write the scripts' results anew")

// A script is paragraphs. Each is comments, or commands, a line of dashes, and what the commands led to.
// Lines that begin with "set " are its ledgerd.toml. "3x COMMAND; COMMAND" repeats, with $ for the round.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || files == nil {
		t.Fatalf("no scripts: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			t.Parallel()
			script, err := os.ReadFile(file)
			ledgertest.Must(t, err)
			var settings strings.Builder
			for _, m := range regexp.MustCompile(`(?m)^set (.*\n)`).FindAllStringSubmatch(string(script), -1) {
				settings.WriteString(m[1])
			}
			w := newWorld(t, settings.String())
			paragraphs := strings.Split(strings.TrimSpace(string(script)), "\n\n")
			for i, paragraph := range paragraphs {
				paragraphs[i] = w.runParagraph(paragraph)
				if paragraphs[i] != paragraph && !*update {
					t.Fatalf("want:\n%s\n\ngot:\n%s", paragraph, paragraphs[i])
				}
			}
			if _, err := w.Verify(); (err != nil) != strings.Contains(string(script), "lose-command") {
				t.Errorf("verify: %v", err)
			}
			if *update {
				ledgertest.Must(t, os.WriteFile(file, []byte(strings.Join(paragraphs, "\n\n")+"\n"), 0o644))
			}
		})
	}
}

var repetition = regexp.MustCompile(`^(\d+)x (.*)`)

func (w *world) runParagraph(paragraph string) string {
	commands, _, _ := strings.Cut(paragraph, "\n----")
	ran := false
	for line := range strings.SplitSeq(commands, "\n") {
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "set ") {
			continue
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
		ran = true
	}
	if !ran {
		return commands
	}
	return strings.TrimSpace(commands + "\n----\n" + w.take())
}
