// Package query reads a search as people type it, and says which of its terms a text holds.
//
// Letter case, accents, character width and punctuation make no difference. A word may be part of a longer one.
package query

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxWords is the most words that a search may have, counted by the spaces between them.
const MaxWords = 16

// maxTerms is how many bits a [Terms] has.
const maxTerms = 64

// Query is the terms that must all be found. The zero Query has none, and so finds everything.
type Query []Term

// Term is found if any of its spellings is.
type Term []string

// Terms is a set of a query's terms, with one bit for each.
type Terms uint64

// word matches, in this order: an id, a run of Chinese characters, a run of one Japanese syllabary, a word or a number of any other
// script, and an emoji. A number keeps its inner punctuation, as in 10.0.0.1 or 17:30.
var word = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]+)+|\p{Han}+|\p{Hiragana}+|[\p{Katakana}ー]+|` +
	`(?:\pN[.,:/-]\pN+(?:[.,:/-]\pN+)*|[^\PL\p{Han}\p{Hiragana}\p{Katakana}]|[\pM\pN])+(?:\+\+|#\B)?|\p{So}`)

// Parse reads what was typed. If that is only punctuation, it is looked for as it is.
func Parse(typed string) (Query, error) {
	text := Fold(typed)
	fields, words := strings.Fields(text), word.FindAllString(text, maxTerms+1)
	if words == nil {
		words = fields
	}
	var q Query
	for _, w := range words {
		q = append(q, termsOf(w)...)
	}
	if len(fields) > MaxWords || len(q) > maxTerms {
		return nil, fmt.Errorf("a search may have %d words; leave some out", MaxWords)
	}
	return q, nil
}

// termsOf returns a word as one term, unless it is Chinese. That has no spaces, so a run of it may be several words, which a text
// has in any order. The text must have each character, and at least one pair of neighbours side by side.
func termsOf(w string) []Term {
	if first, size := utf8.DecodeRuneInString(w); !unicode.Is(unicode.Han, first) || size == len(w) {
		return []Term{{w}}
	}
	var terms []Term
	var pairs Term
	characters := strings.Split(w, "")
	for i, character := range characters {
		if terms = append(terms, Term{character}); i > 0 {
			pairs = append(pairs, characters[i-1]+character)
		}
	}
	return append(terms, pairs)
}

// All is the set of all its terms.
func (q Query) All() Terms {
	return 1<<len(q) - 1
}

// In returns the terms that a text holds. The text must come from [Fold] or [FoldASCII].
func (q Query) In(folded string) (found Terms) {
	for i, term := range q {
		if slices.ContainsFunc(term, func(spelling string) bool { return strings.Contains(folded, spelling) }) {
			found |= 1 << i
		}
	}
	return found
}

// dropAccent drops the marks that people leave out. The vowel signs of Indic scripts and the voicing marks of Japanese stay.
func dropAccent(r rune) rune {
	if unicode.Is(unicode.Mn, r) && unicode.In(r, unicode.Inherited, unicode.Hebrew, unicode.Arabic) && r != '\u3099' && r != '\u309a' {
		return -1
	}
	return r
}

// plainLetters drops apostrophes, and spells the letters that Unicode does not take apart.
var plainLetters = strings.NewReplacer("'", "", "’", "", "ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")

// Fold returns the one spelling in which texts and searches are compared.
func Fold(text string) string {
	return plainLetters.Replace(norm.NFC.String(cases.Fold().String(strings.Map(dropAccent, norm.NFKD.String(text)))))
}

// FoldASCII is [Fold] for a text that has only ASCII, at a fraction of the cost.
func FoldASCII(text []byte) string {
	return strings.ReplaceAll(string(bytes.ToLower(text)), "'", "")
}
