package deadline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A phrase is a date and time cut into its parts, which may come in any order.
// Each part is the submatches of its pattern, and nil if the text lacks it.
type phrase struct {
	date, year, weekday, dayWord, daysAhead, monthEnd []string
	clock, clockWord, dayPart                         []string
	offset, zone                                      []string

	// numeric is set by a date in digits, after which "9:00" is on the 24-hour clock.
	numeric bool
}

const (
	monthName = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
	ordinal   = `(\d\d?)(?:st|nd|rd|th)?`
)

func prefix(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

var (
	filler       = prefix(`[ ,@()\[\]]+|- |(?:at|on|by|the|of|in the|o'?clock|sharp|local(?: time)?)\b`)
	yearFirst    = prefix(`(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:t|_|\b)`)
	yearLast     = prefix(`(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b`)
	monthFirst   = prefix(monthName + ` ?(?:the )?` + ordinal + `\b`)
	dayFirst     = prefix(ordinal + `(?:\.? |-| of )?` + monthName + `(?:-(\d{4}))?(?:$|[ ,])`)
	isoBasic     = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)?`)
	zoneInBraces = regexp.MustCompile(`(\d{4}) \([a-z ]+ time\)$`)

	yearPart      = prefix(`20\d\d\b`)
	weekdayPart   = prefix(`(?:(this coming|coming|this|next) )?(sun|mon|tue|wed|thu|fri|sat)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b\.?`)
	dayWordPart   = prefix(`(today|tomorrow|tmrw|day after tomorrow|yesterday)\b`)
	daysAheadPart = prefix(`(?:in )?(\d{1,4}) ?(d|days?|w|weeks?)\b(?: from (?:now|today))?`)
	monthEndPart  = prefix(`(?:end of (?:the |this )?month|eom)\b`)
	clockWordPart = prefix(`(?:12(?::00)? )?(noon|midday|midnight)\b|(?:eod|end[ -]of[ -](?:the )?day)\b|end of\b`)
	dayPartPart   = prefix(`(tonight)\b|(this )?(morning|afternoon|evening|night)\b`)
	// A dot parts hours from minutes only before am or pm: alone, "11.03" may be a date.
	clockPart  = prefix(`(\d\d?)(?:(?:[:.](\d\d)(?::(\d\d))?)? ?([ap])\.?m\b\.?|:(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?|\b)`)
	offsetPart = prefix(`(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?\b`)
	zonePart   = prefix(`([a-z]+(?:/[a-z0-9_+-]+)+|[a-z]+)\b(?: time\b)?`)
)

func readPhrase(s string) (*phrase, error) {
	// JavaScript's Date names its zone in words after the offset.
	s = zoneInBraces.ReplaceAllString(s, "$1")
	if m := isoBasic.FindStringSubmatch(s); m != nil {
		s = fmt.Sprintf("%s-%s-%st%s:%s:%02d%s", m[1], m[2], m[3], m[4], m[5], whole(m[6]), s[len(m[0]):])
	}
	p := &phrase{}
	for s != "" {
		n, err := p.take(s)
		if err != nil {
			return nil, err
		}
		s = s[n:]
	}
	return p, nil
}

// take stores the part that s begins with and returns its length.
func (p *phrase) take(s string) (int, error) {
	if m := filler.FindString(s); m != "" {
		return len(m), nil
	}
	if p.date == nil {
		if n, err := p.takeDate(s); n > 0 || err != nil {
			return n, err
		}
	}
	for _, part := range []struct {
		pattern *regexp.Regexp
		into    *[]string
	}{
		{yearPart, &p.year}, {weekdayPart, &p.weekday}, {dayWordPart, &p.dayWord}, {daysAheadPart, &p.daysAhead},
		{monthEndPart, &p.monthEnd}, {clockWordPart, &p.clockWord}, {dayPartPart, &p.dayPart},
		{clockPart, &p.clock}, {offsetPart, &p.offset}, {zonePart, &p.zone},
	} {
		m := part.pattern.FindStringSubmatch(s)
		// Only a time can have a zone: before one, a stray word or sign is just not understood.
		zoned := part.into == &p.offset || part.into == &p.zone
		if m != nil && *part.into == nil && (!zoned || p.namesDay() || p.namesTime()) {
			*part.into = m
			return len(m[0]), nil
		}
	}
	return 0, fmt.Errorf("is not a date, time or duration (at %.20q)", s)
}

// takeDate stores a date as month and day in digits, and its year if it has one.
func (p *phrase) takeDate(s string) (int, error) {
	var matched, year string
	if m := yearFirst.FindStringSubmatch(s); m != nil {
		matched, year, p.date, p.numeric = m[0], m[1], m[2:], true
	} else if m := yearLast.FindStringSubmatch(s); m != nil {
		if a, b := whole(m[1]), whole(m[2]); a > 12 {
			m[1], m[2] = m[2], m[1]
		} else if b <= 12 && a != b {
			return 0, errors.New("may have the day or the month first")
		}
		matched, year, p.date, p.numeric = m[0], m[3], m[1:3], true
	} else if m := monthFirst.FindStringSubmatch(s); m != nil {
		matched, p.date = m[0], []string{monthNumber(m[1]), m[2]}
	} else if m := dayFirst.FindStringSubmatch(s); m != nil {
		matched, year, p.date = m[0], m[3], []string{monthNumber(m[2]), m[1]}
	}
	if year != "" {
		if p.year != nil {
			return 0, errors.New("names two years")
		}
		p.year = []string{year}
	}
	return len(matched), nil
}

func monthNumber(name string) string {
	return fmt.Sprint(1 + slices.Index(strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"), name[:3]))
}

func (p *phrase) namesDay() bool {
	return p.date != nil || p.weekday != nil || p.dayWord != nil || p.daysAhead != nil || p.monthEnd != nil || p.isToday()
}

func (p *phrase) namesTime() bool { return p.clock != nil || p.clockWord != nil || p.dayPart != nil }

// isToday is true of "tonight" and "this evening", which name the day as well as its part.
func (p *phrase) isToday() bool { return p.dayPart != nil && p.dayPart[1]+p.dayPart[2] != "" }
