package prose

import (
	"slices"
	"strings"
)

// Phrases is a class of expressions, indexed by first word.
type Phrases map[string][][]slot

// A slot is the words that may stand at one place in a phrase.
type slot []string

// Class reads phrases parted by "|". Within a phrase, "a/b" is either word, "_"
// is any word, "*" is up to six words of one clause, and "$" is a clause's end.
func Class(list string) Phrases {
	p := Phrases{}
	for phrase := range strings.SplitSeq(list, "|") {
		var slots []slot
		for word := range strings.FieldsSeq(phrase) {
			slots = append(slots, strings.Split(word, "/"))
		}
		for _, first := range slots[0] {
			p[first] = append(p[first], slots[1:])
		}
	}
	return p
}

// Length returns the length of the longest phrase that ws begins with, or 0.
func (p Phrases) Length(ws Words) (longest int) {
	for _, rest := range p[ws.Word(0)] {
		longest = max(longest, match(rest, ws, 1))
	}
	return longest
}

// match returns where slots end if they match at ws[i], or 0.
func match(slots []slot, ws Words, i int) int {
	if len(slots) == 0 {
		return i
	}
	word := ws.Word(i)
	ended := word == "" || word == "," || word == ":" || word == "?"
	switch s := slots[0]; {
	case s[0] == "*":
		for gap := 0; gap <= 6 && ws.Word(i+gap-1) != ","; gap++ {
			if end := match(slots[1:], ws, i+gap); end > 0 {
				return end
			}
		}
	case ended && slices.Contains(s, "$"):
		return match(slots[1:], ws, i)
	case s[0] == "_" && !ended, slices.Contains(s, word):
		return match(slots[1:], ws, i+1)
	}
	return 0
}

// Begins reports whether ws begins with one of the phrases.
func (p Phrases) Begins(ws Words) bool { return p.Length(ws) > 0 }

// Has reports whether a word is by itself one of the phrases.
func (p Phrases) Has(word string) bool { return p.Begins(Words{word}) }

// In reports whether ws holds one of the phrases.
func (p Phrases) In(ws Words) bool { return p.Index(ws) >= 0 }

// Index returns where the first of the phrases begins in ws, or -1.
func (p Phrases) Index(ws Words) int {
	for i := range ws {
		if p.Begins(ws[i:]) {
			return i
		}
	}
	return -1
}
