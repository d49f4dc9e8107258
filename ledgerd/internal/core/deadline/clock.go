package deadline

import (
	"errors"
	"time"
)

const endOfDay = day - time.Second

// timeOfDay returns the clock reading that the phrase names, counted from the
// midnight that begins its day. "Tonight at 1am" is therefore 25 hours.
func (p *phrase) timeOfDay() (time.Duration, error) {
	var part string
	if p.dayPart != nil {
		part = p.dayPart[1] + p.dayPart[3]
	}
	night := part == "night" || part == "tonight"
	switch {
	case p.clock != nil && p.clockWord != nil:
		return 0, errors.New("names two times of day")
	case p.clock != nil:
		return p.clockReading(part, night)
	case part != "" && !night:
		return 0, errors.New("does not say at what time in the " + part)
	case p.clockWord == nil || p.clockWord[1] == "":
		return endOfDay, nil
	case p.clockWord[1] == "midnight":
		return day, nil
	case night:
		return 0, errors.New("names two times of day")
	}
	return 12 * time.Hour, nil
}

func (p *phrase) clockReading(part string, night bool) (time.Duration, error) {
	m := p.clock
	hour, minute, second, half := whole(m[1]), whole(m[2]+m[5]), whole(m[3]+m[6]), m[4]
	twentyFour := m[5] != "" && (len(m[1]) == 2 || hour == 0 || p.numeric)
	if half == "" && part != "" && hour >= 1 && hour <= 12 {
		half = "p"
		if part == "morning" || night && hour%12 < 6 {
			half = "a"
		}
	}
	switch {
	case minute > 59 || second > 59 || hour > 24 || hour == 24 && minute+second > 0,
		half == "a" && hour > 12, half == "p" && (hour == 0 || hour == 24):
		return 0, errors.New("has a time of day that does not exist")
	case half == "a":
		hour %= 12
	case half == "p":
		hour = hour%12 + 12
	case !twentyFour:
		return 0, errors.New(`has an hour that is unclear; add am or pm, or write it like "17:00" or "09:30"`)
	}
	switch {
	case night && hour < 6:
		hour += 24
	case part != "" && (part == "morning") != (hour < 12):
		return 0, errors.New("has a time that is not in that part of the day")
	}
	nanoseconds := whole((m[7] + "000000000")[:9])
	return time.Duration(hour*3600+minute*60+second)*time.Second + time.Duration(nanoseconds), nil
}
