// Package prose is the one reading of a reply's sentences, on which the grammars of promises, claims and times are
// built: whose voice each is in, what its words are, and a small language for the phrases that they may hold.
package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// edge is how many sentences are read at each end of a long reply, and edgeBytes how much text.
	edge      = 30
	edgeBytes = 32 << 10
	// maxWords is the length past which a run of words is data, not a sentence.
	maxWords = 100
	// MaxQuote is the most characters in [Quote].
	MaxQuote = 300
)

// thinking is reasoning that a model writes into its reply. It is addressed to nobody.
var thinking = regexp.MustCompile(`(?s)<think(?:ing)?>.*?</think(?:ing)?>`)

// Read returns the agent's own sentences, or of a long reply those at its ends.
func Read(reply string) []Sentence {
	var all []Sentence
	if len(reply) > 2*edgeBytes {
		head, tail := reply[:edgeBytes], reply[len(reply)-edgeBytes:]
		if line := strings.IndexByte(tail, '\n'); line >= 0 && line < len(tail)-1 { // it may be half of a quotation
			tail = tail[line+1:]
		}
		all = append(ownSentences(head), ownSentences(tail)...)
	} else {
		all = ownSentences(reply)
	}
	if len(all) > 2*edge {
		all = append(all[:edge], all[len(all)-edge:]...)
	}
	for i := range all {
		all[i].Words = Split(all[i].masked)
	}
	return all
}

// Quote is a sentence as it is kept: on one line, and cut to [MaxQuote] characters.
func Quote(text string) string {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
	if utf8.RuneCountInString(text) <= MaxQuote {
		return text
	}
	return string([]rune(text)[:MaxQuote-1]) + "…"
}

// A Sentence is one that the agent speaks for itself.
type Sentence struct {
	Text   string
	masked string // Text, byte for byte, with what it quotes blanked out
	Words  Words
	// Introduces says that it ends in a colon, or that borrowed text or a block of code follows, which Shows says too.
	Introduces, Shows bool
	// Listed says that it is in an item of a list.
	Listed bool
}

var aside = regexp.MustCompile(`\([^()]*\)`)

// WithoutAsides returns the words of the sentence but for those in brackets.
func (s Sentence) WithoutAsides() Words {
	if !strings.Contains(s.masked, "(") || s.Words == nil {
		return s.Words
	}
	return Split(aside.ReplaceAllString(s.masked, ""))
}

// Asks reports whether the sentence is a question.
func (s Sentence) Asks() bool {
	return slices.Contains(s.Words[max(0, len(s.Words)-2):], "?")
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
func sentences(line string) (all []Sentence) {
	masked := mask(line)
	start, pictured := 0, false
	for i, r := range masked {
		if r == ' ' && (endsSentence(masked[start:i], masked[i+1:]) || pictured && startsWith(masked[i+1:], unicode.IsUpper)) {
			all = append(all, Sentence{Text: line[start:i], masked: masked[start:i]})
			start = i + 1
		}
		pictured = unicode.In(r, unicode.So, unicode.Sk, unicode.Variation_Selector)
	}
	return append(all, Sentence{Text: line[start:], masked: masked[start:]})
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
