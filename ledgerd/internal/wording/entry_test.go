package wording

import (
	"os"
	"regexp"
	"testing"

	"kept/ledgerd/internal/ledger/entry"
)

func TestEveryKindHasWords(t *testing.T) {
	source, err := os.ReadFile("../ledger/entry/kinds.go")
	if err != nil {
		t.Fatal(err)
	}
	declared := regexp.MustCompile(`(\w*Kind) = "(.+?)"`).FindAllStringSubmatch(string(source), -1)
	if declared == nil {
		t.Fatal("found no kinds")
	}
	for _, m := range declared {
		name := m[2]
		e := &entry.Entry{Kind: entry.Kind(name)}
		e.Origin, e.Cause, e.Evidence, e.ExitCode = entry.FromSelf, entry.CauseVote, &entry.Evidence{}, new(1)
		words := Entry(e)
		if m[1] == "AlertKind" {
			words = AlertName(entry.AlertKind(name))
		}
		if words == "" || words == name {
			t.Errorf("%s has no words", name)
		}
	}
}
