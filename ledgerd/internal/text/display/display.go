// Package display formats values for people to read. What users and agents wrote comes out as text only: it
// cannot move a cursor, start a line or end its own quotation.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Unsafe reports whether r could move a cursor, start a line or reorder the text around it.
func Unsafe(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// Line returns s on one line, with each unsafe character spelled out as in Go: \n, \x1b.
func Line(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if Unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Cut returns at most n characters of s, the last an ellipsis if any were left out.
func Cut(s string, n int) string {
	count, last := 0, 0
	for i := range s {
		if count++; count > n {
			return s[:last] + "…"
		}
		last = i
	}
	return s
}

// Quote returns the first n characters of s as one quoted line, which s cannot end early.
func Quote(s string, n int) string {
	return `"` + Line(strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(Cut(s, n))) + `"`
}

// Unlinked keeps a chat that reads Markdown from making a link or a picture of s, and OpenClaw from taking
// part of it for a directive.
func Unlinked(s string) string {
	return strings.NewReplacer("](", "]\u200b(", "[[", "[\u200b[", "<", "<\u200b").Replace(s)
}

// ShortID is the prefix by which people and models name a commitment.
func ShortID(id string) string {
	return id[:min(len(id), 8)]
}

// Span writes the length of d in its two largest units: 45s, 12m, 3h 5m, 2d 4h.
func Span(d time.Duration) string {
	s := int64(d.Abs().Round(time.Second).Seconds())
	pair := func(big int64, bigUnit string, small int64, smallUnit string) string {
		if small == 0 {
			return fmt.Sprint(big, bigUnit)
		}
		return fmt.Sprintf("%d%s %d%s", big, bigUnit, small, smallUnit)
	}
	switch m := (s + 30) / 60; {
	case s < 60:
		return fmt.Sprint(s, "s")
	case m < 60:
		return fmt.Sprint(m, "m")
	case m < 24*60:
		return pair(m/60, "h", m%60, "m")
	default:
		return pair(m/(24*60), "d", m/60%24, "h")
	}
}

// Relative writes t as seen from now: "in 5m", "2h ago".
func Relative(t, now time.Time) string {
	if t.Sub(now).Round(time.Second) == 0 {
		return "just now"
	}
	if t.After(now) {
		return "in " + Span(t.Sub(now))
	}
	return Span(now.Sub(t)) + " ago"
}

// Number groups the digits of a count.
func Number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes n with its noun: "1 gap", "2 gaps", "3 entries".
func Count[N int | int64](n N, noun string) string {
	switch stem, y := strings.CutSuffix(noun, "ry"); {
	case n == 1:
	case y:
		noun = stem + "ries"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Moment is an instant in now's time zone, and how far off it is.
func Moment(t, now time.Time) string {
	return fmt.Sprintf("%s (%s)", t.In(now.Location()).Format("Mon 2 Jan 2006 15:04 MST"), Relative(t, now))
}
