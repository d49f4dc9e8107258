package promise

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"kept/guest/internal/prose"
)

// SharesSubject reports whether two sentences have a subject word in common. It asks less than [SameSubject]: "Have you taken
// your pills?" shares one with "I'll remind you about the pills at breakfast".
func SharesSubject(a, b string) bool {
	return overlap(cluesOf(a), cluesOf(b))
}

// MayShareSubject reports whether two sentences can be about one thing: they share a subject, or one names nothing but numbers.
func MayShareSubject(a, b string) bool {
	return SharesSubject(a, b) || HasAllOfSubject("", a) || HasAllOfSubject("", b)
}

// HasAllOfSubject reports whether a sentence has each subject word of a task, apart from numbers.
func HasAllOfSubject(sentence, task string) bool {
	clues := cluesOf(sentence)
	return !slices.ContainsFunc(cluesOf(task), func(clue string) bool { return !prose.IsDigit(clue) && !slices.Contains(clues, clue) })
}

// SentencesAbout returns the sentences of a reply that name a task. Words that the task has in common with the other tasks
// do not count, unless it has none of its own.
func SentencesAbout(reply, task string, others ...string) (about []string) {
	clues := cluesOf(task)
	own := slices.Clone(clues)
	for _, other := range others {
		theirs := cluesOf(other)
		own = slices.DeleteFunc(own, func(clue string) bool { return slices.Contains(theirs, clue) })
	}
	if len(own) > 0 {
		clues = own
	}
	for _, s := range prose.Read(reply) {
		if overlap(clues, cluesOf(s.Text)) {
			about = append(about, s.Text)
		}
	}
	return about
}

// MentionsReminding reports whether a text has a form of the word "remind".
func MentionsReminding(text string) bool {
	return slices.ContainsFunc(prose.Split(text), func(word string) bool {
		stem := prose.Stem(word)
		return stem == "remind" || stem == "reminder"
	})
}

// ReplacesATime reports whether a text takes back a time that was named before: "at 10 instead", "10, not 9".
func ReplacesATime(text string) bool {
	return slices.ContainsFunc(prose.Read(text), func(s sentence) bool {
		for i := range s.Words {
			rest := s.Words[i:]
			if n := rejects.Length(rest); n > 0 && (prose.IsDigit(rest.Word(n)) || rest[0] == "instead" && n == 1) {
				return true
			}
		}
		return false
	})
}

var rejects = class(`not | not at | instead | instead of | instead of at`)

// cluesOf returns the subject words by which a sentence can be known again. The shortest words of other languages are
// grammar, and a script with no spaces gives its pairs of characters.
func cluesOf(sentence string) (clues []string) {
	shortest, ws := 4, prose.Split(sentence)
	if len(ws) <= 2 || slices.ContainsFunc(ws, func(word string) bool { return len(word) > 2 && filler.Has(word) }) {
		shortest = 3 // it is a name, or English, whose grammar is known
	}
	for _, stem := range subjectOf(sentence) {
		runes := []rune(stem)
		switch {
		case slices.ContainsFunc(runes, isUnspaced):
			for i := range len(runes) - 1 {
				clues = append(clues, string(runes[i:i+2]))
			}
		case prose.IsDigit(stem) || utf8.RuneCountInString(stem) >= shortest:
			clues = append(clues, stem)
		}
	}
	return clues
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(clue string) bool { return slices.Contains(b, clue) })
}
