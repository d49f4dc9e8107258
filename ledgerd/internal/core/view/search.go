package view

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// MaxSearchWords is the most words that a search may have.
const MaxSearchWords = 16

// Search records which texts contain which search words. It reads the texts themselves, so what is erased is not found.
type Search struct {
	all   uint16               // a bit for each word
	holds map[entry.Ref]uint16 // the words in each text that has any
	// Hopeless says that one of the words is in no text.
	Hopeless bool
}

// Search looks for words in any letter case and script. A word may be part of a longer one.
func (s State) Search(words []string) Search {
	found := Search{all: 1<<len(words) - 1, holds: map[entry.Ref]uint16{}}
	var sought [][]byte
	for _, word := range words {
		sought = append(sought, fold(word))
	}
	var seen uint16
	for row := range s.Tx.Rows(store.Texts, store.Under("")) {
		text := foldedWords(row.Value)
		for i, word := range sought {
			if bytes.Contains(text, word) {
				found.holds[entry.Ref(row.Key)] |= 1 << i
				seen |= 1 << i
			}
		}
	}
	found.Hopeless = seen != found.all
	return found
}

// Finds reports whether each word is in one of c's texts.
func (s Search) Finds(c *commitment.Commitment) bool {
	var has uint16
	for _, ref := range c.Texts() {
		has |= s.holds[ref]
	}
	return has == s.all
}

// foldedWords reads a stored [entry.Text]. Most are plain enough to need no decoding, which would take most of the time.
func foldedWords(stored []byte) []byte {
	_, words, _ := bytes.Cut(stored, []byte(`"words":"`))
	if !bytes.ContainsFunc(words, func(r rune) bool { return r == '\\' || r >= utf8.RuneSelf }) {
		return bytes.ToLower(bytes.TrimSuffix(bytes.TrimSpace(words), []byte(`"}`)))
	}
	var text entry.Text
	_ = json.Unmarshal(stored, &text) // what is damaged is not found
	return fold(text.Words)
}

func fold(text string) []byte {
	return []byte(strings.ReplaceAll(cases.Fold().String(norm.NFKC.String(text)), "’", "'"))
}
