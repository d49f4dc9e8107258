package when

import (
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
	// zoneHours is east of UTC. Of a name's readings, it holds the one that makes a time latest.
	zoneHours = map[string]int{
		"utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "jst": 9, "aest": 10, "et": -5, "est": -5, "edt": -4, "eastern": -5,
		"ct": -6, "cst": -6, "cdt": -5, "mt": -7, "mst": -7, "mdt": -6, "pt": -8, "pst": -8, "pdt": -7, "pacific": -8,
	}
	clockPrefix = class(`at/by/around/before/until/till/after/between`)
	// eveningThing puts a bare hour in the evening.
	eveningThing = class(`dinner/supper/bedtime/drinks | evening _ | for bed`)
	// afterClock may follow a bare hour; any other word makes it a count, as in "at 5 sites".
	afterClock = class(`,/and/or/to/with/so/on/in/sharp/o'clock/today/tonight/tomorrow/this/when/once/your/for/then/ish/about`)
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
	minute, either, n := clockAt(r.ws[i:])
	if n == 0 || !marked && (either && !strings.Contains(word, ":") || nounMarker.Has(previous) && !r.loose) {
		return 0
	}
	if previous == "after" { // That is when it starts at the earliest, not when it is due.
		r.unbounded = true
		return n
	}
	r.Minute, r.EitherHalf = minute, either
	if either && r.dayPart == 0 && eveningThing.In(r.ws) {
		r.Minute, r.EitherHalf = minute+noon, false
	}
	if hours, ok := zoneHours[r.ws.Word(i+n)]; ok {
		r.Zoned, r.Offset = true, hours*60
	}
	return n
}

// clockAt reads a time from the front of ws, and says whether it may be in either half of the day.
func clockAt(ws words) (minute int, either bool, n int) {
	switch ws[0] {
	case "noon", "midday":
		return noon, false, 1
	case "midnight":
		return dayMinutes, false, 1
	}
	hours, minutes, exact := strings.Cut(strings.Replace(ws[0], ".", ":", 1), ":")
	hour := max(numberUpTo(24, hours), slices.Index(counting[:13], hours))
	if hour == 0 && hours != "00" || exact && len(minutes) != 2 {
		return 0, false, 0
	}
	minute, n = hour*60+numberUpTo(59, minutes), 1
	switch next := ws.Word(1); {
	case next == "am":
		minute, n = minute%noon, 2
	case next == "pm":
		minute, n = minute%noon+noon, 2
	case !exact && next != "" && !afterClock.Has(next):
		return 0, false, 0
	case hour <= 12 && hours[0] != '0':
		minute, either = minute%noon, true
	}
	if minute == 0 && either { // A bare twelve is noon.
		return noon, false, n
	}
	if minute == 0 {
		return dayMinutes, false, n
	}
	return minute, either, n
}

// settleClock lets the part of the day say which half a time is in, or stand in for a time.
func (r *timeReader) settleClock() {
	switch {
	case r.dayPart == 0:
	case r.Minute == 0:
		r.Minute, r.DayPart = r.dayPart, true
	case r.dayPart >= dayMinutes && r.Minute < 6*60 && (r.dayPart == nightEnd || !r.EitherHalf):
		r.Minute, r.EitherHalf = r.Minute+dayMinutes, false
	case r.EitherHalf && r.dayPart > noon:
		r.Minute, r.EitherHalf = r.Minute+noon, false
	default:
		r.EitherHalf = false
	}
}
