package deadline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Days and clock readings are held as times in UTC, where every day has 24
// hours. They become instants only at the end, in zone.instant.

func (p *phrase) resolve(now time.Time) (time.Time, error) {
	if !p.namesDay() && !p.namesTime() || p.year != nil && p.date == nil ||
		!p.namesDay() && p.clockWord != nil && p.clockWord[0] == "end of" {
		return time.Time{}, errors.New("names no day or time")
	}
	z, err := p.readZone(now)
	if err != nil {
		return time.Time{}, err
	}
	clock, err := p.timeOfDay()
	if err != nil {
		return time.Time{}, err
	}
	there := wallClock(now.In(z.location))
	date, err := p.day(there, clock)
	if err != nil {
		return time.Time{}, err
	}
	if p.date == nil && p.namesDay() {
		here := wallClock(now).Truncate(day).Add(there.Sub(there.Truncate(day)))
		if local, err := p.day(here, clock); err != nil || !local.Equal(date) {
			return time.Time{}, errors.New("is unclear, as that zone is on another day than this one; give the date")
		}
	}
	return z.instant(date.Add(clock))
}

func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

var dayWords = map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1, "tmrw": 1, "day after tomorrow": 2}

// day returns the day that the phrase names. Where it names one in several ways, they must agree.
func (p *phrase) day(now time.Time, clock time.Duration) (time.Time, error) {
	today := now.Truncate(day)
	var named []time.Time
	if p.date != nil {
		date, err := p.calendarDate(today)
		if err != nil {
			return time.Time{}, err
		}
		named = append(named, date)
	}
	if p.dayWord != nil {
		named = append(named, today.AddDate(0, 0, dayWords[p.dayWord[1]]))
	}
	if p.daysAhead != nil {
		named = append(named, today.AddDate(0, 0, whole(p.daysAhead[1])*int(units[p.daysAhead[2]].nanoseconds/float64(day))))
	}
	if p.monthEnd != nil {
		named = append(named, time.Date(today.Year(), today.Month()+1, 0, 0, 0, 0, 0, time.UTC))
	}
	if p.isToday() {
		named = append(named, today)
	}
	passed := !today.Add(clock).After(now)
	switch {
	case named == nil && p.weekday != nil:
		return p.comingWeekday(today, passed)
	case named == nil && passed:
		return today.Add(day), nil
	case named == nil:
		return today, nil
	case len(slices.CompactFunc(named, time.Time.Equal)) > 1:
		return time.Time{}, errors.New("names two different days")
	case p.weekday != nil && p.dayOfWeek() != named[0].Weekday():
		return time.Time{}, fmt.Errorf("says %s, but %s is a %s", p.dayOfWeek(), named[0].Format(time.DateOnly), named[0].Weekday())
	}
	return named[0], nil
}

// calendarDate gives a date without a year its next occurrence, except that one
// of the last month is a date just missed, not a deadline a year away.
func (p *phrase) calendarDate(today time.Time) (time.Time, error) {
	month, date := time.Month(whole(p.date[0])), whole(p.date[1])
	in := func(year int) time.Time { return time.Date(year, month, date, 0, 0, 0, 0, time.UTC) }
	year := today.Year() - 1
	for in(year).Before(today.AddDate(0, -1, 0)) {
		year++
	}
	if p.year != nil {
		year = whole(p.year[0])
	}
	if t := in(year); t.Month() == month && t.Day() == date {
		return t, nil
	}
	return time.Time{}, errors.New("has a date that does not exist")
}

func (p *phrase) dayOfWeek() time.Weekday {
	return time.Weekday(slices.Index(strings.Fields("sun mon tue wed thu fri sat"), p.weekday[2]))
}

// comingWeekday reads a weekday that stands alone; passed says whether its time has gone by today.
func (p *phrase) comingWeekday(today time.Time, passed bool) (time.Time, error) {
	days := int(p.dayOfWeek()-today.Weekday()+7) % 7
	first := today.AddDate(0, 0, days)
	second := first.AddDate(0, 0, 7)
	switch which := p.weekday[1]; {
	case days == 0 && which == "this":
		return first, nil
	case days == 0 && (which != "" || passed):
		return second, nil
	// "Next Friday" is the first to come for some and next week's for others.
	// Those differ if the first is in this week, be that from Sunday or from Monday.
	case days == 0, which == "next" && int(today.Weekday())+days <= 7:
		return time.Time{}, fmt.Errorf("may mean %s or %s", first.Format(time.DateOnly), second.Format(time.DateOnly))
	}
	return first, nil
}
