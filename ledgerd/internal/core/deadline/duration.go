package deadline

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Duration reads a length of time from zero to ten years: "30m", "2d", "1h30m",
// "90 seconds", "PT45M". Months and years, which have no fixed length, are refused.
func Duration(text string) (time.Duration, error) {
	d, err := readDuration(text)
	if err != nil {
		return 0, refusal{ErrInvalid, fmt.Sprintf(`%.60q %v. Write a duration such as "90s", "30m", "1h30m" or "2d"`, text, err)}
	}
	return d, nil
}

func readDuration(text string) (time.Duration, error) {
	s, err := clean(text)
	if err != nil {
		return 0, err
	}
	length, ok := readSpan(strings.TrimPrefix(s, "+"))
	switch {
	case number.MatchString(s):
		return 0, errNoUnit
	case s[0] == '-':
		return 0, errors.New("is negative")
	case !ok:
		return 0, errors.New("is not a duration")
	case length.months > 0:
		return 0, errors.New("has no fixed length; count it in days")
	}
	return length.exact()
}

// A span is calendar months plus elapsed time. Floats keep absurd input from overflowing.
type span struct{ months, nanoseconds float64 }

func (s span) exact() (time.Duration, error) {
	if s.nanoseconds > float64((maxYears*365+3)*day) || s.months > maxYears*12 {
		return 0, errTooFar
	}
	return time.Duration(math.Round(s.nanoseconds)), nil
}

// from counts the span from now. A month after 31 January is February's last day.
func (s span) from(now time.Time, backwards bool) (time.Time, error) {
	d, err := s.exact()
	if err != nil {
		return time.Time{}, err
	}
	if s.months != math.Trunc(s.months) {
		return time.Time{}, errors.New("has a part of a month; count it in days")
	}
	months := int(s.months)
	if backwards {
		months, d = -months, -d
	}
	if months != 0 {
		t := now.AddDate(0, months, 0)
		if t.Day() != now.Day() {
			t = t.AddDate(0, 0, -t.Day())
		}
		now = t
	}
	return now.Add(d), nil
}

func elapsed(d time.Duration) span { return span{nanoseconds: float64(d)} }

var units = func() map[string]span {
	byName := map[string]span{}
	for names, unit := range map[string]span{
		"ms msec millisecond milliseconds": elapsed(time.Millisecond),
		"s sec secs second seconds":        elapsed(time.Second),
		"m min mins minute minutes":        elapsed(time.Minute),
		"h hr hrs hour hours":              elapsed(time.Hour),
		"d day days":                       elapsed(day),
		"w wk wks week weeks":              elapsed(7 * day),
		"fortnight fortnights":             elapsed(14 * day),
		"mo month months":                  {months: 1},
		"y yr yrs year years":              {months: 12},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = unit
		}
	}
	return byName
}()

var numberWords = map[string]float64{
	"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
	"nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15,
	"sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40,
	"fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
}

var (
	// "And a half" is replaced by itself to keep it from the other pairs.
	fractions = strings.NewReplacer("and a half", "and a half", "half an ", "0.5 ", "half a ", "0.5 ", "a half hour", "0.5 hour",
		"half hour", "0.5 hour", "a quarter of an ", "0.25 ")
	// A term is a count, in digits or words, and its unit; "and a half" may stand on either side of the unit.
	term = regexp.MustCompile(`^(?:(\d*\.?\d+)|([a-z]+ty)[ -](one|two|three|four|five|six|seven|eight|nine)\b|([a-z]+)\b)( and a half)?[ -]?([a-z]+)( and a half$)?(?:,? and |, ?| )?`)
	iso  = regexp.MustCompile(`^p((?:[\d.]+[ymwd])*)(?:t((?:[\d.]+[hms])+))?$`)
)

// readSpan reads terms in falling order of unit, so that a slip such as "1m30m" is not summed.
func readSpan(s string) (total span, ok bool) {
	if m := iso.FindStringSubmatch(s); m != nil {
		s = strings.ReplaceAll(m[1], "m", "mo") + m[2]
	}
	s = fractions.Replace(s)
	previous := span{months: math.Inf(1)}
	for {
		m := term.FindStringSubmatch(s)
		if m == nil {
			return span{}, false
		}
		unit, known := units[m[6]]
		count, counted := countOf(m[1], m[2], m[3]+m[4])
		if !known || !counted || unit.months >= previous.months && unit.nanoseconds >= previous.nanoseconds {
			return span{}, false
		}
		if m[5]+m[7] != "" {
			count += 0.5
		}
		total.months += count * unit.months
		total.nanoseconds += count * unit.nanoseconds
		if s, previous = s[len(m[0]):], unit; s == "" {
			return total, true
		}
	}
}

func countOf(digits, tens, word string) (float64, bool) {
	if digits != "" {
		return decimal(digits), true
	}
	n := numberWords[word]
	return numberWords[tens] + n, n > 0 && (tens == "" || numberWords[tens] > 0)
}
