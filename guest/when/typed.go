package when

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"kept/guest/internal/prose"
)

// typed is a text that is to be nothing but a time, such as a tool's argument. It is made of the same phrases as speech.
// But speech passes over what it does not know and settles what is unclear, and here both are errors.
//
// It is one of three things: an instant, a length of time, or the parts of a day and a time.
type typed struct {
	instant time.Time

	length    *length
	direction int // forwards in "in 2h", backwards in "2h ago", and 0 in "2h"

	days         []When // each way in which it names its day, except by the weekday
	weekday      When
	dateInDigits bool
	year         int // one that stands apart from its date: "Mar 11 17:00:00 UTC 2027"
	dayPart      int
	clock        *clock
	seconds      time.Duration // of the clock
	zone         zone
}

func unknownAt(text string) error {
	return fmt.Errorf("is not a duration, a date or a time: %.20q does not fit in one, and names no single zone", text)
}

var (
	deadlineLead = class(`due/by/before/until/till/: | no later than`)
	fromNow      = class(`in/within/after/for | the next | from now/today | later/time`)
	// glue may stand between the parts of a time, and says nothing.
	glue = class(`,/at/on/by/in/the/of/this/next/coming/early/late/later/o'clock/oclock/sharp/local/time | end of | from now/today`)
	// unclear makes a phrase one that speech can only guess at.
	unclear = class(`or/to/few/couple/several/business/working/overnight | next quarter | after the weekend | coming day/days/week/weeks/hours`)
	lastDay = class(`end/eom/eow`)

	pastDays = []namedDay{
		{class(`yesterday`), When{Period: Day, Ahead: -1}},
		{class(`last week`), When{Period: Week, Ahead: -1}},
		{class(`last month`), When{Period: Month, Ahead: -1}},
	}
)

func (t typed) namesDay() bool { return t.days != nil || t.weekday.NamesDay() }

func readTyped(text string, now time.Time) (t typed, err error) {
	if text, err = t.takeNotation(text, now); err != nil || !t.instant.IsZero() {
		return t, err
	}
	ws := prose.Split(text).Past(deadlineLead)
	if unclear.In(ws) {
		return t, errors.New("is a range or a rough count; give one time")
	}
	if t.readLength(ws); t.length != nil {
		return t, t.length.check()
	}
	for i := 0; i < len(ws); {
		n := t.readPart(ws, i, now)
		if n == 0 {
			return t, unknownAt(strings.Join(ws[i:], " "))
		}
		i += n
	}
	if dated := slices.IndexFunc(t.days, func(w When) bool { return w.Month > 0 && w.Year == 0 }); dated >= 0 {
		t.days[dated].Year = t.year
	} else if t.year > 0 {
		return t, errors.New("has a year that belongs to no date")
	}
	if !t.namesDay() && dayEnd.In(ws) {
		t.days = []When{{Period: Day}}
	}
	stretch := slices.ContainsFunc(t.days, func(w When) bool { return w.Period > Day }) && !t.weekday.NamesDay() && !lastDay.In(ws)
	if !t.namesDay() && t.clock == nil || stretch && t.clock != nil {
		return t, errors.New("names no single day")
	}
	return t, nil
}

// readLength reads ws if all of it is a length of time, as "in 1 hour, 30 minutes" and "2 days ago" are.
func (t *typed) readLength(ws words) {
	ws = slices.DeleteFunc(slices.Clone(ws), func(word string) bool { return word == "," })
	l, rest := lengthOfTime(ws.Past(fromNow))
	ago := slices.Equal(rest, words{"ago"})
	if l.unit == 0 || t.dateInDigits || t.zone.place != nil || !ago && len(rest.Past(fromNow)) > 0 {
		return
	}
	if t.length = &l; ago {
		t.direction = backwards
	} else if fromNow.In(ws) {
		t.direction = forwards
	}
}

// readPart reads the part of a time at ws[i] and returns its length. That is 0 if there is none, or if t has it already.
func (t *typed) readPart(ws words, i int, now time.Time) int {
	here, previous := ws[i:], ws.Word(i-1)
	if n := dayEnd.Length(here); n > 0 { // which is what a day means with no time
		return n
	}
	if previous != "next" && previous != "this" {
		previous = "on" // it need not be said that a day follows
	}
	w, n := dayAt(here, previous)
	if n == 0 {
		w, n = named(pastDays, here)
	}
	if l, rest := lengthOfTime(here); n == 0 && l.seconds > 0 && l.months == 0 && math.Mod(l.seconds, daySeconds) == 0 {
		w, n = When{Period: Day, Ahead: int(min(l.seconds/daySeconds, maxDays))}, len(here)-len(rest)
	}
	switch {
	case n == 0 || nextMorning.Begins(here) && n < len(ws): // "9 in the morning" names no day
	case w.Weekday > 0 && t.weekday.NamesDay(), w.Month > 0 && w.Date == 0:
		return 0
	case w.Weekday > 0:
		t.weekday = w
		return n
	default:
		t.days, t.dayPart = append(t.days, w), max(t.dayPart, dayPartIn(here[:n]))
		return n
	}
	if c, n := clockAt(here); n > 0 && t.clock == nil {
		t.clock = &c
		return n
	}
	switch {
	case t.year == 0 && yearOf(here[0]) > 0:
		t.year = yearOf(here[0])
	case dayParts[here[0]] > 0 && t.dayPart == 0:
		t.dayPart = dayParts[here[0]]
	case glue.Begins(here) || !t.zone.readName(here[0], now):
		return glue.Length(here)
	}
	return 1
}
