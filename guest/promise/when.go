package promise

import "time"

const (
	soonWait    = 10 * time.Minute
	defaultWait = 24 * time.Hour

	dayMinutes = 24 * 60
	// nightEnd is 06:00 on the next day. Until then "tonight" is not over.
	nightEnd = dayMinutes + 6*60
	// maxDays bounds every count in a When, so that no arithmetic overflows.
	maxDays = 3660
)

// A Period is a stretch of the calendar that a promise can name.
type Period uint8

// The periods. A week ends on Sunday.
const (
	Day Period = iota + 1
	Week
	Month
	Year
)

// When is what a promise says about its time, in numbers only: it holds no
// text of the reply and needs no time zone. The zero value names no time.
type When struct {
	// Soon is "now" or "shortly".
	Soon bool `json:"soon,omitempty"`
	// Seconds is a stated duration; of a range, its upper end.
	Seconds int `json:"seconds,omitempty"`
	// Open means that the promise also waits for an event of unknown time
	// ("tonight, or when the parcel ships"), so it gets at least 24 hours.
	Open bool `json:"open,omitempty"`

	// Period and Ahead count from the moment of speaking: "tomorrow" is
	// {Day, 1} and "this month" is {Month, 0}.
	Period Period `json:"period,omitempty"`
	Ahead  int    `json:"ahead,omitempty"`
	// Weekday runs from 1 (Monday) to 7 (Sunday).
	Weekday int `json:"weekday,omitempty"`
	// Month (1 to 12) and Date (1 to 31) name the next such day; either may stand alone.
	Month int `json:"month,omitempty"`
	Date  int `json:"date,omitempty"`

	// Minute is the time of day in minutes after midnight. Midnight itself is
	// 1440, and the night that follows a day runs on to 1800.
	Minute int `json:"minute,omitempty"`
	// EitherHalf means that Minute may be meant 12 hours later ("at 5").
	EitherHalf bool `json:"eitherHalf,omitempty"`
	// DayPart means that Minute is only the end of a part of the day ("this evening").
	DayPart bool `json:"dayPart,omitempty"`
	// Zoned means that the words name a zone, Offset minutes east of UTC.
	Zoned  bool `json:"zoned,omitempty"`
	Offset int  `json:"offset,omitempty"`
}

// Due returns the latest plausible reading of w for a promise made at said, in
// said's location. Whatever the fields hold, it is after said, by at most ten years.
func (w When) Due(said time.Time) time.Time {
	due := said.Add(time.Duration(clamp(w.Seconds, 0, maxDays*86400)) * time.Second)
	due = later(due, w.onCalendar(said))
	switch {
	case w.Open || !w.Soon && !due.After(said):
		due = later(due, said.Add(defaultWait))
	case w.Soon:
		due = later(due, said.Add(soonWait))
	}
	if limit := said.AddDate(10, 0, 0); due.After(limit) {
		return limit
	}
	return due.In(said.Location())
}

// Span is how long before [When.Due] the stretch of time that w names begins. It is 0 for an instant.
func (w When) Span() time.Duration {
	const day = 24 * time.Hour
	switch {
	case w.Open || w.Soon:
		return day
	case w.DayPart:
		return day / 2
	case w.Minute > 0 || w.Seconds > 0 && w.Seconds%86400 != 0:
		return 0
	case w.Weekday > 0 || w.Date > 0:
		return day
	case w.Month > 0:
		return 31 * day
	}
	return map[Period]time.Duration{0: day, Day: day, Week: 7 * day, Month: 31 * day, Year: 366 * day}[w.Period]
}

// onCalendar resolves the day and the time of day; it is said if w names neither.
func (w When) onCalendar(said time.Time) time.Time {
	if w.Zoned {
		said = said.In(time.FixedZone("", clamp(w.Offset, -12*60, 14*60)*60))
	}
	minute := clamp(w.Minute, 0, nightEnd)
	day, named := w.day(said)
	if !named && minute == 0 {
		return said
	}
	if minute == 0 {
		minute = dayMinutes
	}
	if !w.EitherHalf {
		return next(day, minute, said)
	}
	// Nobody who says "at 5" at two in the afternoon means five in the morning.
	if evening := at(day, minute+12*60); evening.After(said) {
		return evening
	}
	return next(day, minute, said)
}

// day returns noon of the last day that the words can mean, and whether they name one.
func (w When) day(said time.Time) (day time.Time, named bool) {
	y, m, d := said.Date()
	noon := func(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 12, 0, 0, 0, said.Location()) }
	ahead, weekday := clamp(w.Ahead, 0, maxDays), clamp(w.Weekday, 0, 7)
	today := (int(said.Weekday())+6)%7 + 1
	switch {
	case w.Month > 0 || w.Date > 0:
		step := time.Month(1)
		if w.Period == Month {
			m += time.Month(ahead)
		}
		if w.Month > 0 {
			m, step = time.Month(min(w.Month, 12)), 12
		}
		for ; ; m += step {
			date := noon(y, m+1, 0).Day()
			if w.Date > 0 {
				date = min(date, w.Date)
			}
			if day = noon(y, m, date); !day.Before(noon(said.Date())) {
				return day, true
			}
		}
	case w.Period == Week && weekday > 0 && ahead > 0:
		return noon(y, m, d+7*ahead+weekday-today), true
	case weekday > 0:
		// A bare "Monday", said on a Monday, is a week away.
		days := (weekday - today + 7) % 7
		if days == 0 && (w.Period == 0 || ahead > 0) {
			days = 7
		}
		return noon(y, m, d+days), true
	case w.Period == Day:
		return noon(y, m, d+ahead), true
	case w.Period == Week:
		if today == 7 && ahead == 0 {
			ahead = 1 // On a Sunday, "this week" is the one about to start.
		}
		return noon(y, m, d+7*ahead+7-today), true
	case w.Period == Month:
		return noon(y, m+time.Month(ahead)+1, 0), true
	case w.Period == Year:
		return noon(y+ahead, time.December, 31), true
	}
	return noon(y, m, d), false
}

// next is the given minute of day, or of the day after if that has gone by.
func next(day time.Time, minute int, said time.Time) time.Time {
	if t := at(day, minute); t.After(said) {
		return t
	}
	return at(day, minute+dayMinutes)
}

// at is the last instant that a clock reading can mean on day: around a clock
// change, time.Date may pick the earlier of two.
func at(day time.Time, minute int) time.Time {
	y, m, d := day.Date()
	wall := time.Date(y, m, d, 0, minute, 0, 0, time.UTC)
	t := time.Date(y, m, d, 0, minute, 0, 0, day.Location())
	_, before := t.Zone()
	_, after := t.Add(3 * time.Hour).Zone()
	t = later(t, wall.Add(-time.Duration(before)*time.Second).In(day.Location()))
	repeated := wall.Add(-time.Duration(after) * time.Second).In(day.Location())
	if _, offset := repeated.Zone(); offset == after {
		return later(t, repeated)
	}
	return t
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
