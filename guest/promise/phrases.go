package promise

import (
	"slices"
	"strings"
)

// phrases is a class of expressions, indexed by first word.
type phrases map[string][][]slot

// A slot is the words that may stand at one place in a phrase.
type slot []string

// class reads phrases parted by "|". Within a phrase, "a/b" is either word, "_"
// is any word, "*" is up to six words of one clause, and "$" is a clause's end.
func class(list string) phrases {
	p := phrases{}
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

// length returns the length of the longest phrase that ws begins with, or 0.
func (p phrases) length(ws words) (longest int) {
	for _, rest := range p[ws.word(0)] {
		longest = max(longest, match(rest, ws, 1))
	}
	return longest
}

// match returns where slots end if they match at ws[i], or 0.
func match(slots []slot, ws words, i int) int {
	if len(slots) == 0 {
		return i
	}
	word := ws.word(i)
	ended := word == "" || word == "," || word == ":" || word == "?"
	switch s := slots[0]; {
	case s[0] == "*":
		for gap := 0; gap <= 6 && ws.word(i+gap-1) != ","; gap++ {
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

func (p phrases) begins(ws words) bool { return p.length(ws) > 0 }

func (p phrases) has(word string) bool { return p.begins(words{word}) }

func (p phrases) in(ws words) bool { return p.index(ws) >= 0 }

func (p phrases) index(ws words) int {
	for i := range ws {
		if p.begins(ws[i:]) {
			return i
		}
	}
	return -1
}
