package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words is text in lower case with contractions spelled out. Every mark that
// parts clauses is the word ","; a colon and a question mark are words too.
type Words []string

var contractions = map[string]string{
	"won't": "will not", "can't": "can not", "cannot": "can not", "shan't": "shall not", "gonna": "going to",
	"lemme": "let me", "gimme": "give me", "im": "i am", "let's": "let us", "it's": "it is", "that's": "that is",
	"everything's": "everything is", "here's": "here is", "there's": "there is", "what's": "what is", "he's": "he is", "she's": "she is", "u": "you",
}

var spellings = strings.NewReplacer("’", "'", "‘", "'", "a.m.", "am", "p.m.", "pm")

var endings = [][2]string{{"'ll", "will"}, {"'m", "am"}, {"'re", "are"}, {"'ve", "have"}, {"'d", "would"}, {"n't", "not"}}

// Split returns the words of text, or none if there are more than maxWords.
func Split(text string) (ws Words) {
	text = spellings.Replace(strings.ToLower(text))
	for text != "" {
		if len(ws) > maxWords {
			return nil
		}
		if n := wordLength(text); n > 0 {
			ws, text = ws.add(text[:n]), text[n:]
			continue
		}
		r, n := utf8.DecodeRuneInString(text)
		text = text[n:]
		switch {
		case r == '?' || r == ':':
			ws = append(ws, string(r))
		case r == '&':
			ws = append(ws, "and")
		case (r == '-' || r == '–') && IsDigit(text) && IsDigit(ws.Word(len(ws)-1)):
			ws = append(ws, "to")
		case r == '-' && wordLength(text) > 0:
		case strings.ContainsRune(",;()…—–-→", r) || unicode.Is(unicode.So, r):
			if len(ws) > 0 && ws[len(ws)-1] != "," {
				ws = append(ws, ",")
			}
		}
	}
	return ws
}

// wordLength measures the word or number that text begins with. "10min" is two words; "9:30" is one.
func wordLength(text string) int {
	for i, r := range text {
		var inside bool
		if IsDigit(text) {
			inside = IsDigit(text[i:]) || (r == '.' || r == ':') && IsDigit(text[i+1:])
		} else {
			inside = unicode.IsLetter(r) || i > 0 && r == '\'' && startsWith(text[i+1:], unicode.IsLetter)
		}
		if !inside {
			return i
		}
	}
	return len(text)
}

func (ws Words) add(word string) Words {
	if long, ok := contractions[word]; ok {
		return append(ws, strings.Fields(long)...)
	}
	for _, e := range endings {
		if stem, ok := strings.CutSuffix(word, e[0]); ok {
			return append(ws, stem, e[1])
		}
	}
	return append(ws, word)
}

// Word is ws[i], or "" outside ws.
func (ws Words) Word(i int) string {
	if i < 0 || i >= len(ws) {
		return ""
	}
	return ws[i]
}

// From returns the words from ws[i] on, which may be none.
func (ws Words) From(i int) Words { return ws[max(0, min(i, len(ws))):] }

// Until returns the words before the first of the phrases.
func (ws Words) Until(p Phrases) Words {
	if i := p.Index(ws); i >= 0 {
		return ws[:i]
	}
	return ws
}

// Past returns what is left when the phrases are taken off the front.
func (ws Words) Past(p Phrases) Words {
	for n := p.Length(ws); n > 0; n = p.Length(ws) {
		ws = ws[n:]
	}
	return ws
}

// Since returns the words after the last of the phrases.
func (ws Words) Since(p Phrases) Words {
	for i := range slices.Backward(ws) {
		if n := p.Length(ws[i:]); n > 0 {
			return ws[i+n:]
		}
	}
	return ws
}

// IsDigit reports whether s begins with a digit.
func IsDigit(s string) bool { return s != "" && s[0] >= '0' && s[0] <= '9' }

func startsWith(s string, is func(rune) bool) bool {
	r, n := utf8.DecodeRuneInString(s)
	return n > 0 && is(r)
}

// IsWord reports whether a member of [Words] is a word or a number, and no mark.
func IsWord(s string) bool { return startsWith(s, isWordRune) }

// Stem takes the commonest endings off a word.
func Stem(word string) string {
	for _, ending := range []string{"'s", "ing", "ed", "s", "e"} {
		if stem := strings.TrimSuffix(word, ending); len(stem) >= 3 {
			word = stem
		}
	}
	return word
}
