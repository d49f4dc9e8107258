package when

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

const maxBytes = 200

// A pattern is a regular expression that is compiled at its first use, so a program that reads only speech pays nothing for it.
type pattern string

var patterns sync.Map

func (p pattern) compiled() *regexp.Regexp {
	re, known := patterns.Load(p)
	if !known {
		re, _ = patterns.LoadOrStore(p, regexp.MustCompile(string(p)))
	}
	return re.(*regexp.Regexp)
}

// respellings turn what programs write into forms that are read anyway.
var respellings = []struct {
	written pattern
	as      string
}{
	{`^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)`, "$1-$2-$3 $4:$5:$6"},
	{`^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)`, "$1-$2-$3 $4:$5"},
	{`(\d{4}) \([a-z ]+ time\)$`, "$1"},                                        // JavaScript's Date
	{`\b(p(?:[\d.]+y)?[\d.]*\dm)`, "${1}o"},                                    // in P1M, an M is a month
	{`\bp((?:[\d.]+(?:y|mo|w|d))*)(?:t((?:[\d.]+[hms])+))?( ago)?$`, "$1$2$3"}, // P1DT2H
	{`([ap])\.m\b`, "${1}m"},
	{`\bweds\b`, "wed"},
	{`(^|[ +-])\.(\d)`, "${1}0.$2"},
	{`^(?:now ?)?\+ ?(.+)`, "$1 from now"},
	{`^(?:now ?)?- ?(.+)`, "$1 ago"},
	{`(?:(?:utc|gmt) ?| )(\+\d\d:?\d\d)\b`, " utc$1"}, // "5pm tomorrow +02:00"
}

const (
	number      = pattern(`^(?:(?:due|by|before|until|till|no later than):? )*(\d+(?:\.\d+)?(?:e\+?\d+)?)$`)
	yearFirst   = pattern(`\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:t|_|\b)`)
	yearLast    = pattern(`\b(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b`)
	withSeconds = pattern(`(?P<stays>\d:\d\d):([0-5]\d(?:[.,]\d{1,9})?)`)
	// strayMark is what splitting into words would drop, although it may change the meaning.
	strayMark = pattern(`[^\pL\d ,.:'@()[\]-].*`)
)

// takeNotation reads the parts of a text that are written in signs and digits, and returns the words that are left.
func (t *typed) takeNotation(text string, now time.Time) (string, error) {
	s, err := clean(text)
	if err != nil {
		return "", err
	}
	if m := number.compiled().FindStringSubmatch(s); m != nil {
		t.instant, err = unixTime(m[1], now)
		return "", err
	}
	for _, r := range respellings {
		s = r.written.compiled().ReplaceAllString(s, r.as)
	}
	if m := take(&s, withSeconds); m != nil {
		t.seconds, _ = time.ParseDuration(strings.Replace(m[2], ",", ".", 1) + "s") // the pattern has checked it
	}
	if err := t.takeDate(&s); err != nil {
		return "", err
	}
	if err := t.zone.takeNotation(&s, t.dateInDigits); err != nil {
		return "", err
	}
	if stray := strayMark.compiled().FindString(s); stray != "" {
		return "", unknownAt(stray)
	}
	return s, nil
}

// take cuts the first match of a pattern out of s, and returns its groups. A group called "stays" is left in s.
func take(s *string, p pattern) []string {
	m := p.compiled().FindStringSubmatch(*s)
	if m != nil {
		*s = strings.Replace(*s, m[0], p.compiled().ReplaceAllString(m[0], "$stays "), 1)
	}
	return m
}

func (t *typed) takeDate(s *string) error {
	var year, month, date int
	if m := take(s, yearFirst); m != nil {
		year, month, date = whole(m[1]), whole(m[2]), whole(m[3])
	} else if m := take(s, yearLast); m != nil {
		year, month, date = whole(m[3]), min(whole(m[1]), whole(m[2])), max(whole(m[1]), whole(m[2]))
		if date <= 12 && date != month {
			return fmt.Errorf("may have the day or the month first; write %[1]d-%02[2]d-%02[3]d or %[1]d-%02[3]d-%02[2]d", year, month, date)
		}
	} else {
		return nil
	}
	if min(year, month, date) == 0 || month > 12 {
		return errNoDate
	}
	t.days, t.dateInDigits = []When{{Year: year, Month: month, Date: date}}, true
	return nil
}

// unixTime reads ten digits as seconds and thirteen as milliseconds.
func unixTime(s string, now time.Time) (time.Time, error) {
	if t, err := time.Parse("2006010215", s); err == nil && t.Year() >= now.Year() && t.Year() <= now.Year()+1 {
		return time.Time{}, errors.New("may be a Unix time or a date and an hour")
	}
	switch n, _ := strconv.ParseFloat(s, 64); { // too many digits give infinity
	case n >= 1e9 && n < 1e10:
		return time.UnixMilli(int64(math.Round(n * 1000))), nil
	case n >= 1e12 && n < 1e13:
		return time.UnixMilli(int64(n)), nil
	}
	return time.Time{}, errors.New("is a number without a unit")
}

// clean reduces text to lower case with single plain spaces and no wrapping.
func clean(text string) (string, error) {
	if len(text) > maxBytes {
		return "", fmt.Errorf("is longer than %d bytes", maxBytes)
	}
	s := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r): // Byte order, direction and zero-width marks.
			return -1
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case r == '’':
			return '\''
		case r >= '！' && r <= '～': // Full-width forms of ASCII.
			r -= '！' - '!'
		}
		return unicode.ToLower(r)
	}, text)
	const wrapping = " \"'`“”‘„«»*"
	s = strings.Join(strings.Fields(s), " ")
	if s = strings.TrimLeft(strings.TrimRight(s, wrapping+".!"), wrapping); s == "" {
		return "", errors.New("is empty")
	}
	return s, nil
}

// whole is the number in a few digits, and 0 for any other word.
func whole(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
