package when

import "time"

// Span is the time from From up to, and without, Until.
type Span struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Contains reports whether t is within s.
func (s Span) Contains(t time.Time) bool {
	return !t.Before(s.From) && t.Before(s.Until)
}

// DayOf is the day that contains t, in t's zone. It has 23 or 25 hours if the clocks change.
func DayOf(t time.Time) Span {
	return Span{From: OnClock(t, 0, 0), Until: OnClock(t, 1, 0)}
}

// MonthOf is the month that contains t, in t's zone.
func MonthOf(t time.Time) Span {
	length := time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return Span{From: OnClock(t, 1-t.Day(), 0), Until: OnClock(t, 1-t.Day()+length, 0)}
}

// OnClock returns when the clocks of t's zone first reach a minute of the day, so many days after t's date. If they skip
// that minute, as Santiago's skip one midnight a year, it is the instant at which they jump.
func OnClock(t time.Time, days, minute int) time.Time {
	wall := wallClock(t, time.Duration(days*dayMinutes+minute)*time.Minute)
	if found := instants(wall, t.Location()); found != nil {
		return found[0]
	}
	_, jump := wall.AddDate(0, 0, -1).In(t.Location()).ZoneBounds()
	return jump
}
