// Package when is Kept's one grammar of time. Its phrases are days (calendar.go), times of day (clock.go) and lengths of
// time (duration.go), and two readers use them.
//
// Speech is read by [Of] into a [When], which holds only numbers. Nobody can be asked what they meant, so [When.Due]
// settles what is unclear: "at 5" is the next five o'clock.
//
// What is typed into a tool, the CLI or a form is read by [Parse], [Duration] and [Past]. They also know the notations
// of programs, and they refuse what is unclear, with the choices: "at 5" may be 05:00 or 17:00.
package when

import (
	"cmp"
	"time"
)

const (
	nowWait     = time.Minute
	soonWait    = 10 * time.Minute
	defaultWait = 24 * time.Hour

	dayMinutes = 24 * 60
	daySeconds = 60 * dayMinutes
	// nightEnd is 06:00 on the next day. Until then "tonight" is not over.
	nightEnd = dayMinutes + 6*60
	// maxDays bounds every count in a When, so that no arithmetic overflows.
	maxDays  = (maxYears + 1) * 366
	maxYears = 10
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

// When is what words say about a time, in numbers only: it holds no
// text of the reply and needs no time zone. The zero value names no time.
type When struct {
	// Now says that the work is announced as starting, and Soon is "shortly".
	Now  bool `json:"now,omitempty"`
	Soon bool `json:"soon,omitempty"`
	// Seconds is a stated duration; of a range, its upper end. Months of it are calendar months, each counted there as 31 days.
	Seconds int `json:"seconds,omitempty"`
	Months  int `json:"months,omitempty"`
	// Open means that the promise also waits for an event of unknown time
	// ("tonight, or when the parcel ships"), so it gets at least 24 hours.
	Open bool `json:"open,omitempty"`

	// Period and Ahead count from the moment of speaking: "tomorrow" is
	// {Day, 1} and "this month" is {Month, 0}.
	Period Period `json:"period,omitempty"`
	Ahead  int    `json:"ahead,omitempty"`
	// Weekday runs from 1 (Monday) to 7 (Sunday).
	Weekday int `json:"weekday,omitempty"`
	// Month (1 to 12) and Date (1 to 31) name the next such day; either may stand alone. A Year that has passed is ignored.
	Year  int `json:"year,omitempty"`
	Month int `json:"month,omitempty"`
	Date  int `json:"date,omitempty"`

	// Minute is the time of day in minutes after midnight. Midnight itself is
	// 1440, and the night that follows a day runs on to 1800.
	Minute int `json:"minute,omitempty"`
	// EitherHalf means that Minute may be meant 12 hours later ("at 5").
	EitherHalf bool `json:"eitherHalf,omitempty"`
	// DayPart means that Minute is only the end of a part of the day ("this evening").
	DayPart bool `json:"dayPart,omitempty"`
	// Before is how many seconds earlier than all that it is: "10 minutes before".
	Before int `json:"before,omitempty"`
	// By says that it is a limit, which takes the latest reading, and Reminder that it is the time of a reminder.
	By       bool `json:"by,omitempty"`
	Reminder bool `json:"reminder,omitempty"`
	// Zoned means that the words name a zone, Offset minutes east of UTC.
	Zoned  bool `json:"zoned,omitempty"`
	Offset int  `json:"offset,omitempty"`
}

// Due returns the instant that w names for words said at said, in said's
// location. Whatever the fields hold, it is after said, by at most ten years.
func (w When) Due(said time.Time) time.Time {
	seconds := clamp(w.Seconds, 0, maxDays*daySeconds)
	wait := length{seconds: float64(seconds), months: float64(clamp(w.Months, 0, seconds/monthSeconds))}
	due := later(wait.from(said, forwards), w.onCalendar(said))
	if early := due.Add(-time.Duration(clamp(w.Before, 0, maxDays*daySeconds)) * time.Second); early.After(said) {
		due = early
	}
	switch {
	case w.Now && !w.Stated():
		due = said.Add(nowWait)
	case w.Open || !w.Soon && !due.After(said):
		due = later(due, said.Add(defaultWait))
	case w.Soon:
		due = later(due, said.Add(soonWait))
	}
	if limit := said.AddDate(maxYears, 0, 0); due.After(limit) {
		return limit
	}
	return due.In(said.Location())
}

// Span is how long the stretch of time is that w names. It is 0 for an instant.
func (w When) Span() time.Duration {
	const day = 24 * time.Hour
	switch {
	case w.Open || w.Soon || w.Now && !w.Stated():
		return day
	case w.DayPart:
		return day / 2
	case w.Minute > 0 || w.Seconds > 0 && w.Seconds%daySeconds != 0:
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
	switch morning := at(day, minute); {
	case minute == 0 || w.DayPart:
		return w.within(day, cmp.Or(minute, dayMinutes), said)
	case !w.EitherHalf:
		return next(day, minute, said)
	case morning.After(said) && (!named || minute >= firstMorningHour):
		return morning
	case at(day, minute+noon).After(said):
		return at(day, minute+noon)
	}
	return next(day, minute, said)
}

// firstMorningHour is the earliest bare hour that means the morning on a named day.
const firstMorningHour = 7 * 60

// A stretch of the day is known by the minute at which it ends. These give the time within it of a reminder, and of work.
var (
	remindAt = map[int]int{10 * 60: 8 * 60, noon: 9 * 60, 14 * 60: noon, 18 * 60: 14 * 60, 21 * 60: 18 * 60, dayMinutes: 18 * 60, nightEnd: 20 * 60}
	workAt   = map[int]int{dayMinutes: 21 * 60}
)

// within returns the time in a day, or in the part of one that ends at a minute. Only a "by" means the very end.
func (w When) within(day time.Time, end int, said time.Time) time.Time {
	limit := next(day, end, said)
	minute, sooner := workAt[end]
	switch {
	case w.Reminder && !w.DayPart:
		minute, sooner = 9*60, true
	case w.Reminder:
		minute, sooner = remindAt[end]
	case !w.DayPart:
		minute = 18 * 60
	}
	if w.By || !sooner {
		return limit
	}
	if !at(day, end).Equal(limit) { // that part of today has gone by
		minute += dayMinutes
	}
	if usual := at(day, minute); usual.Sub(said) >= time.Hour/2 {
		return usual
	}
	if soon := said.Add(2 * time.Hour); soon.Before(limit) {
		return soon
	}
	return limit
}

// Exact reports whether w names a time on the clock, or a wait of less than a day, and nothing vaguer.
func (w When) Exact() bool {
	return w.Stated() && w.Span() == 0
}

// day returns noon of the last day that the words can mean, and whether they name one.
func (w When) day(said time.Time) (day time.Time, named bool) {
	y, m, d := said.Date()
	noon := func(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 12, 0, 0, 0, said.Location()) }
	ahead, weekday := clamp(w.Ahead, -1, maxDays), clamp(w.Weekday, 0, 7)
	today := (int(said.Weekday())+6)%7 + 1
	switch {
	case w.Month > 0 || w.Date > 0:
		step := time.Month(1)
		if w.Period == Month {
			m += time.Month(ahead)
		}
		if w.Month > 0 {
			y, m, step = clamp(w.Year, y, y+maxYears+1), time.Month(min(w.Month, 12)), 12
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

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
