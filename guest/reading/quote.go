package reading

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"kept/guest/internal/prose"
)

// source is a text in which quotes are looked up.
type source struct {
	text string
	// plain is the text without what models change when they copy it. offsets has, for each byte of plain, where its
	// character is in text.
	plain   string
	offsets []int32
}

func newSource(text string) source {
	s := source{text: text}
	var plain []byte
	for at, r := range text {
		switch {
		case unicode.IsSpace(r) || strings.ContainsRune("*_`\\", r):
			continue
		case strings.ContainsRune("’‘“”\"", r):
			r = '\''
		}
		for plain = utf8.AppendRune(plain, unicode.ToLower(r)); len(s.offsets) < len(plain); {
			s.offsets = append(s.offsets, int32(at))
		}
	}
	s.plain = string(plain)
	return s
}

// find returns the source's own words for a quote, whatever the quote's spacing, emphasis, letter case and last stop. So
// not one character of the result is the reader's.
func (s source) find(quote word) (words string, found bool) {
	whole := newSource(string(quote)).plain
	for _, sought := range []string{whole, strings.Trim(whole, ".。…'")} {
		at := strings.Index(s.plain, sought)
		if at < 0 || utf8.RuneCountInString(sought) < 2 {
			continue
		}
		last := int(s.offsets[at+len(sought)-1])
		_, size := utf8.DecodeRuneInString(s.text[last:])
		return prose.Quote(strings.ReplaceAll(s.text[s.offsets[at]:last+size], "**", "")), true
	}
	return "", false
}
