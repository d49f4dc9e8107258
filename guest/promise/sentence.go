package promise

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A sentence is one that the agent speaks for itself.
type sentence struct {
	text   string
	masked string // text, byte for byte, with what it quotes blanked out
	words  words
	// introduces is set when what follows is a list, a block of code or borrowed text.
	introduces bool
}

// quoted is the letter that blanks a quotation, which so becomes one meaningless word.
const quoted = "Q"

var closers = map[rune]string{'"': `"`, '“': "”", '„': "“", '«': "»", '`': "`", '\'': "'", '‘': "’", '*': "*", '_': "_", '~': "~~"}

// mask blanks quotations, code, struck-out text and italic sentences, which are how Markdown quotes.
func mask(line string) string {
	out := []byte(line)
	unclosed := map[rune]bool{} // Searching for these again would take quadratic time.
	resume, previous := 0, ' '
	for i, r := range line {
		closer, opens := closers[r]
		after := line[min(len(line), i+utf8.RuneLen(r)):]
		opens = opens && i >= resume && !unclosed[r] && !isWordRune(previous) && previous != r &&
			!strings.HasPrefix(after, " ") && (r == '~') == strings.HasPrefix(after, string(r))
		if previous = r; !opens {
			continue
		}
		n := closingIndex(after, closer)
		switch {
		case n >= 0:
			resume = len(line) - len(after) + n + len(closer)
		case r == '"' || r == '“':
			resume = len(line)
		default:
			unclosed[r] = true
			continue
		}
		inside := strings.TrimSuffix(line[i:resume], closer)
		if (r == '*' || r == '_') && strings.Count(inside, " ") < 3 {
			continue // Emphasis.
		}
		copy(out[i:], strings.Repeat(quoted, resume-i))
		if strings.HasSuffix(inside, ".") && startsWith(strings.TrimPrefix(line[resume:], " "), unicode.IsUpper) {
			out[resume-1] = '.'
		}
	}
	return string(out)
}

// closingIndex finds closer where it ends a word, which an apostrophe inside one does not.
func closingIndex(text, closer string) int {
	for from := 0; ; {
		n := strings.Index(text[from:], closer)
		if n < 0 {
			return -1
		}
		if from += n + len(closer); !startsWith(text[from:], unicode.IsLetter) {
			return from - len(closer)
		}
	}
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// sentences cuts a line after each full stop, and at an emoji that stands for one.
func sentences(line string) (all []sentence) {
	masked := mask(line)
	start, pictured := 0, false
	for i, r := range masked {
		if r == ' ' && (endsSentence(masked[start:i], masked[i+1:]) || pictured && startsWith(masked[i+1:], unicode.IsUpper)) {
			all = append(all, sentence{text: line[start:i], masked: masked[start:i]})
			start = i + 1
		}
		pictured = unicode.In(r, unicode.So, unicode.Sk, unicode.Variation_Selector)
	}
	return append(all, sentence{text: line[start:], masked: masked[start:]})
}

func endsSentence(text, next string) bool {
	text = strings.TrimRight(text, "*_)")
	if text == "" || strings.IndexByte(".!?", text[len(text)-1]) < 0 {
		return false
	}
	switch strings.ToLower(text[strings.LastIndexByte(text, ' ')+1:]) {
	case "e.g.", "(e.g.", "i.e.", "approx.", "vs.", "dr.", "mr.", "mrs.", "ms.", "st.":
		return false
	case "a.m.", "p.m.", "etc.", "min.", "jan.", "feb.", "aug.", "sept.", "oct.", "nov.", "dec.":
		return startsWith(next, unicode.IsUpper)
	}
	return true
}
