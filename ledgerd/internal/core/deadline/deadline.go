// Package deadline reads times and durations as people and models type them.
//
// Text with two reasonable readings is refused, never guessed. A deadline that
// is accepted lies after now and at most ten years ahead. A day without a time
// means its last second, and so does a period or a part of a day; "2d" is 48 hours, also across a clock change.
package deadline

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Zone names must work on a machine that has no zone files.
	"unicode"

	"kept/guest/when"
)

const (
	maxYears = 10
	maxBytes = 200
)

// Every error of this package matches one of these under errors.Is.
var (
	ErrInvalid = errors.New("invalid deadline")
	ErrPast    = errors.New("deadline in the past")
)

// A refusal is a sentinel with a message fit to show as it is.
type refusal struct {
	kind    error
	message string
}

func (r refusal) Error() string { return r.message }
func (r refusal) Unwrap() error { return r.kind }

// Causes complete a sentence that begins with the quoted input.
var (
	errTooFar  = fmt.Errorf("is more than %d years, which is the limit", maxYears)
	errTooLong = fmt.Errorf("is longer than %d bytes", maxBytes)
	errEmpty   = errors.New("is empty")
	errNoUnit  = errors.New("is a number without a unit")
)

// Parse returns the instant that text names, in now's location, which is also
// the zone of any time that states none. An error says what was wrong, and
// gives the current time and an example.
func Parse(text string, now time.Time) (time.Time, error) {
	t, err := read(text, now)
	kind := ErrInvalid
	switch {
	case err != nil:
	case t.After(now.AddDate(maxYears, 0, 1)):
		err = errTooFar
	case !t.After(now):
		kind, err = ErrPast, fmt.Errorf("means %s, which has passed", t.In(now.Location()).Format(time.RFC3339))
	default:
		return t.In(now.Location()), nil
	}
	example := now.Add(25 * time.Hour).Truncate(time.Hour)
	return time.Time{}, refusal{kind, fmt.Sprintf(`%.60q %v. It is now %s (%s). Write a time such as %q or "in 30 minutes"`,
		text, err, now.Format(time.RFC3339), now.Weekday(), example.Format(time.RFC3339))}
}

var (
	lead     = regexp.MustCompile(`^(?:(?:due|by|before|until|till|no later than):? )+`)
	number   = regexp.MustCompile(`^\d+(?:\.\d+)?(?:e\+?\d+)?$`)
	relative = regexp.MustCompile(`^(?:(?:in|within|after|for)(?: the next)? |(?:now ?)?([+-]) ?)?(.+?)(?: from now| later|'? time|( ago))?$`)
)

func read(text string, now time.Time) (time.Time, error) {
	s, err := clean(text)
	if err != nil {
		return time.Time{}, err
	}
	s = lead.ReplaceAllString(s, "")
	if number.MatchString(s) {
		return unixTime(s, now)
	}
	if m := relative.FindStringSubmatch(s); m != nil {
		if length, ok := readSpan(m[2]); ok {
			return length.from(now, m[1] == "-" || m[3] != "")
		}
	}
	p, err := readPhrase(s)
	var exact time.Time
	if err == nil {
		exact, err = p.resolve(now)
	}
	// A period or a part of a day is as speech has it, and lasts to its end.
	if w, named := when.Typed(s); err != nil && named && (w.DayPart || w.Period > when.Day) {
		w.By = true
		end := w.Due(now).Add(-time.Second)
		if today := w.Period == when.Day && w.Ahead == 0; today && end.Day() != now.Day() { // "this morning", at noon
			end = end.AddDate(0, 0, -1)
		}
		return end, nil
	}
	return exact, err
}

// unixTime reads ten digits as seconds and thirteen as milliseconds.
func unixTime(s string, now time.Time) (time.Time, error) {
	if t, err := time.Parse("2006010215", s); err == nil && t.Year() >= now.Year() && t.Year() <= now.Year()+1 {
		return time.Time{}, errors.New("may be a Unix time or a date and an hour")
	}
	switch n := decimal(s); {
	case n >= 1e9 && n < 1e10:
		return time.UnixMilli(int64(math.Round(n * 1000))), nil
	case n >= 1e12 && n < 1e13:
		return time.UnixMilli(int64(n)), nil
	}
	return time.Time{}, errNoUnit
}

// clean reduces text to lower case with single plain spaces and no wrapping.
func clean(text string) (string, error) {
	if len(text) > maxBytes {
		return "", errTooLong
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
		return "", errEmpty
	}
	return s, nil
}

// decimal converts digits that a pattern has matched. An absent group is 0, and
// too many digits are infinity, which every caller's range check refuses.
func decimal(digits string) float64 {
	n, _ := strconv.ParseFloat(digits, 64)
	return n
}

// whole is decimal for groups of a few digits.
func whole(digits string) int { return int(decimal(digits)) }
