package when

import (
	"cmp"
	"slices"
	"strings"
)

const noon = 12 * 60

var (
	// dayParts gives the minute at which each part of the day is over.
	dayParts = map[string]int{
		"breakfast": 10 * 60, "morning": noon, "lunch": 14 * 60, "lunchtime": 14 * 60, "afternoon": 18 * 60, "dinner": 21 * 60,
		"evening": dayMinutes, "bedtime": dayMinutes, "night": nightEnd, "tonight": nightEnd, "overnight": nightEnd,
	}
	clockPrefix = class(`at/by/around/before/until/till/after/between`)
	// eveningThing puts a bare hour in the evening.
	eveningThing = class(`dinner/supper/bedtime/drinks | evening _ | for bed`)
	// afterClock may follow a bare hour; any other word makes it a count, as in "at 5 sites".
	afterClock = class(`,/and/or/to/with/so/on/in/sharp/o'clock/today/tonight/tomorrow/this/when/once/your/for/then/ish/about/instead`)
)

// clock reads "at 5", "by 17:30 UTC", "noon", "between 2 and 3pm", and the parts of the day.
func (r *timeReader) clock(i int) int {
	word, previous := r.ws[i], r.ws.Word(i-1)
	marked := clockPrefix.Has(previous) || previous == "about" && r.ws.Word(i-2) == "at" ||
		(previous == "to" || previous == "and" || previous == "or") && r.Minute > 0
	if end := dayParts[word]; end > 0 {
		if previous != "after" && (marked || r.NamesDay() && !r.stale && (previous != "the" || r.ws.Word(i-2) == "in")) {
			r.dayPart = max(r.dayPart, end)
		}
		return 1
	}
	c, n := clockAt(r.ws[i:])
	isCount := c.bare && !strings.Contains(word, ".") && i+1 < len(r.ws) && !afterClock.Has(r.ws[i+1])
	if c.minute == 0 && c.eitherHalf { // A bare twelve is noon.
		c.minute, c.eitherHalf = noon, false
	}
	if n == 0 || isCount || !marked && (c.eitherHalf && c.bare || nounMarker.Has(previous) && !r.loose) {
		return 0
	}
	if previous == "after" { // That is when it starts at the earliest, not when it is due.
		r.unbounded = true
		return n
	}
	r.Minute, r.EitherHalf = cmp.Or(c.minute, dayMinutes), c.eitherHalf
	if c.eitherHalf && r.dayPart == 0 && eveningThing.In(r.ws) {
		r.Minute, r.EitherHalf = c.minute+noon, false
	}
	if zone, ok := zoneNames[r.ws.Word(i+n)]; ok {
		r.Zoned, r.Offset = true, zone.hours*60
	}
	return n
}

// settleClock lets the part of the day say which half a time is in, or stand in for a time.
func (r *timeReader) settleClock() {
	switch {
	case r.dayPart == 0:
	case r.Minute == 0:
		r.Minute, r.DayPart = r.dayPart, true
	default:
		r.Minute, r.EitherHalf = clock{minute: r.Minute, eitherHalf: r.EitherHalf}.in(r.dayPart), false
	}
}

// A clock is a time of day, and how it was written.
type clock struct {
	minute     int  // after midnight; if eitherHalf, in the first half of the day
	eitherHalf bool // "5", "5:30" and "11:30", but not "05:30" or "5pm"
	bare       bool // with no colon, am or pm, so it may be no time at all: "17", "11.03"
	twoDigits  bool // its hour is, as on the 24-hour clock
}

var namedTime = class(`noon/midday/midnight | 12/12:00 noon/midday/midnight`)

// clockAt reads a time of day from the front of ws, and returns how many words that took.
func clockAt(ws words) (clock, int) {
	if n := namedTime.Length(ws); n > 0 && ws[n-1] == "midnight" {
		return clock{minute: dayMinutes}, n
	} else if n > 0 {
		return clock{minute: noon}, n
	}
	hours, minutes, hasMinutes := strings.Cut(strings.Replace(ws[0], ".", ":", 1), ":")
	hour, half := max(numberUpTo(24, hours), slices.Index(counting[:13], hours)), ws.Word(1)
	minute := hour*60 + whole(minutes)
	switch zero := hours == "00" || strings.HasPrefix(ws[0], "0:"); {
	case hour == 0 && (!zero || half == "pm"), hasMinutes && (len(minutes) != 2 || minutes > "59"), minute > dayMinutes, half == "am" && hour > 12:
		return clock{}, 0
	case half == "am":
		return clock{minute: minute % noon}, 2
	case half == "pm":
		return clock{minute: minute%noon + noon}, 2
	}
	c := clock{minute: minute, bare: !strings.Contains(ws[0], ":"), twoDigits: len(hours) == 2}
	if hour <= 12 && hours[0] != '0' {
		c.minute, c.eitherHalf = minute%noon, true
	}
	return c, 1
}

// in returns the minute that c means in a part of the day, which may be 0 for none.
func (c clock) in(dayPart int) int {
	switch {
	case dayPart >= dayMinutes && c.minute < 6*60 && (dayPart == nightEnd || !c.eitherHalf):
		return c.minute + dayMinutes
	case dayPart == nightEnd && c.minute == noon: // "tonight at 12"
		return dayMinutes
	case c.eitherHalf && dayPart > noon:
		return c.minute + noon
	}
	return c.minute
}

// dayPartIn returns the part of the day that a phrase names, or 0.
func dayPartIn(phrase words) (end int) {
	for _, word := range phrase {
		end = max(end, dayParts[word])
	}
	return end
}
