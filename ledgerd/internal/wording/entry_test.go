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
	if len(declared) != len(phrases)+len(alertNames) {
		t.Errorf("%d kinds are declared, and %d have words", len(declared), len(phrases)+len(alertNames))
	}
	for _, m := range declared {
		words := phrases[entry.Kind(m[2])]
		if m[1] == "AlertKind" {
			words = alertNames[entry.AlertKind(m[2])]
		}
		if words == "" {
			t.Errorf("%s has no words", m[2])
		}
	}
}
