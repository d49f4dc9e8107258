package when

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ErrPast is in the error of a deadline that is well formed, and not after now.
var ErrPast = errors.New("which has passed")

// Like every cause in this package, these complete a sentence that begins with the quoted input.
var (
	errTooFar = fmt.Errorf("is more than %d years, which is the limit", maxYears)
	errNoDate = errors.New("has a date that does not exist")
)

// Parse reads a deadline: an instant after now and at most ten years ahead. A time that names no zone is in now's.
// A deadline is a limit, so "tomorrow" is what "by tomorrow" is in speech, and gives that day's last second.
func Parse(text string, now time.Time) (time.Time, error) {
	var due time.Time
	t, err := readTyped(text, now)
	if err == nil {
		due, err = t.deadline(now)
	}
	switch due = due.In(now.Location()); {
	case err != nil:
	case due.After(now.AddDate(maxYears, 0, 1)):
		err = errTooFar
	case !due.After(now):
		err = fmt.Errorf("means %s, %w", due.Format(time.RFC3339), ErrPast)
	default:
		return due, nil
	}
	return time.Time{}, &Error{Cause: err, text: text, now: now}
}

// Error is why [Parse] refused a text. Its message is written for a model, which may not know the date.
type Error struct {
	// Cause completes a sentence that begins with the quoted text, as in "may mean 2027-03-12 or 2027-03-19".
	Cause error
	text  string
	now   time.Time
}

func (e *Error) Error() string {
	example := e.now.Add(25 * time.Hour).Truncate(time.Hour)
	return fmt.Sprintf(`%.60q %v. It is now %s (%s). Write a time such as %q or "in 30 minutes"`,
		e.text, e.Cause, e.now.Format(time.RFC3339), e.now.Weekday(), example.Format(time.RFC3339))
}

func (e *Error) Unwrap() error { return e.Cause }

// Duration reads a length of time from zero to ten years: "30m", "2d", "1h30m", "90 seconds", "PT45M". Months and
// years, which have no fixed length, are refused.
func Duration(text string) (time.Duration, error) {
	t, err := readTyped(text, time.Time{})
	switch {
	case err != nil:
	case t.length == nil:
		err = errors.New("is not a duration")
	case t.direction == backwards:
		err = errors.New("is negative")
	case t.length.months > 0:
		err = errors.New("has no fixed length; count it in days")
	default:
		return t.length.apartFromMonths(), nil
	}
	return 0, fmt.Errorf(`%.60q %w. Write a duration such as "90s", "30m", "1h30m" or "2d"`, text, err)
}

// Past reads a bound of a search, where "2h" is two hours ago. A day, a week or a month means its first instant or,
// with end, its last.
func Past(text string, now time.Time, end bool) (time.Time, error) {
	if strings.EqualFold(strings.TrimSpace(text), "now") {
		return now, nil
	}
	var bound time.Time
	t, err := readTyped(text, now)
	if err == nil {
		bound, err = t.past(now, end)
	}
	if err != nil {
		return now, fmt.Errorf("%q is not a time; write 2h, yesterday, 2027-03-11 or 2027-03-11T17:00:00Z", text)
	}
	return bound, nil
}

func (t typed) past(now time.Time, end bool) (time.Time, error) {
	switch {
	case t.length != nil && t.direction != forwards:
		return t.length.from(now, backwards), nil
	case len(t.days) != 1, t.zone.place != nil && t.clock == nil, t.days[0].Year == 0 && (t.days[0].Period == 0 || t.days[0].Ahead > 0):
		return now, errors.New("names no past day for certain") // "Monday" may be the next one
	case t.zone.place != nil:
		return t.deadline(now)
	}
	last, err := t.day(now)
	if clock, unclear := t.timeOfDay(); t.clock != nil { // for a search, either reading of an hour that comes twice will do
		return time.Date(last.Year(), last.Month(), last.Day(), 0, 0, int(clock/time.Second), int(clock%time.Second), now.Location()), errors.Join(err, unclear)
	}
	if end {
		return DayOf(last).Until.Add(-time.Nanosecond), err
	}
	days := map[Period]int{Week: 7, Month: last.Day(), Year: last.YearDay()}[t.days[0].Period]
	return OnClock(last, 1-max(days, 1), 0), err
}

// deadline returns the one instant that t can mean.
func (t typed) deadline(now time.Time) (time.Time, error) {
	switch {
	case !t.instant.IsZero():
		return t.instant, nil
	case t.length != nil:
		return t.length.from(now, cmp.Or(t.direction, forwards)), nil
	}
	there := now.In(cmp.Or(t.zone.place, now.Location()))
	day, err := t.day(there)
	if err != nil {
		return day, err
	}
	if here, _ := t.day(now); t.namesDay() && here.YearDay() != day.YearDay() {
		return day, errors.New("is unclear, as that zone is on another day than this one; give the date")
	}
	clock, err := t.timeOfDay()
	if err != nil {
		return day, err
	}
	passed := func(day time.Time) bool { return !wallClock(day, clock).After(onWall(there)) }
	if !t.namesDay() && passed(day) {
		day = day.AddDate(0, 0, 1)
	}
	for _, reading := range t.otherReadings(there) {
		if other, _ := reading.day(there); !other.Equal(day) && !passed(other) {
			choices := []string{day.Format(time.DateOnly), other.Format(time.DateOnly)}
			return day, fmt.Errorf("may mean %s", strings.Join(slices.Sorted(slices.Values(choices)), " or "))
		}
	}
	return t.zone.instant(wallClock(day, clock), day.Location(), t.clock == nil)
}

// day returns noon of the day that t names, or of today. Where it names one in several ways, they must agree.
func (t typed) day(now time.Time) (time.Time, error) {
	day, _ := t.weekday.day(now)
	for i, w := range t.days {
		from := now
		switch {
		case w.Year > 0:
			from = time.Date(w.Year, time.January, 1, 12, 0, 0, 0, now.Location())
		case w.Month > 0: // a date of the last month was just missed, and is no deadline a year away
			from = now.AddDate(0, -1, 0)
		case w.Period == Week:
			w.Weekday = t.weekday.Weekday
		}
		named, _ := w.day(from)
		switch weekday := time.Weekday(t.weekday.Weekday % 7); {
		case w.Date > 0 && w.Date != named.Day():
			return day, errNoDate
		case i > 0 && !named.Equal(day):
			return day, errors.New("names two different days")
		case t.weekday.NamesDay() && weekday != named.Weekday():
			return day, fmt.Errorf("says %s, but %s is a %s", weekday, named.Format(time.DateOnly), named.Weekday())
		}
		day = named
	}
	return day, nil
}

// otherReadings is what else a weekday that stands alone may mean, beside the day that speech takes it for.
func (t typed) otherReadings(now time.Time) []When {
	switch w := t.weekday; {
	case t.days != nil || !w.NamesDay():
		return nil
	case w.Ahead == 0: // "Monday", said on a Monday, may be today
		return []When{{Period: Week, Weekday: w.Weekday}}
	case now.Weekday() == time.Sunday && w.Weekday != 7: // for some, this week has begun today
		return []When{{Period: Week, Ahead: 2, Weekday: w.Weekday}}
	default: // "next Friday" may be the first to come
		return []When{{Weekday: w.Weekday}}
	}
}

// timeOfDay counts from the midnight that begins t's day, so "tonight at 1am" is 25 hours.
func (t typed) timeOfDay() (time.Duration, error) {
	if t.clock == nil {
		return time.Duration(min(cmp.Or(t.dayPart, dayMinutes), dayMinutes))*time.Minute - time.Second, nil
	}
	minute := t.clock.in(t.dayPart)
	switch c := t.clock; {
	case t.dayPart > 0 && (t.dayPart <= noon) != (minute < noon):
		return 0, errors.New("has a time that is not in that part of the day")
	case t.dayPart > 0:
	case c.bare || c.eitherHalf && !c.twoDigits && !t.dateInDigits:
		return 0, fmt.Errorf(`has an hour that is unclear; add am or pm, or write "%02[1]d:%02[3]d" or "%02[2]d:%02[3]d"`,
			minute%noon/60, minute%noon/60+12, minute%60)
	case c.eitherHalf && minute < 60: // on the 24-hour clock, 12:30 is after noon
		minute += noon
	}
	return time.Duration(minute)*time.Minute + t.seconds, nil
}
