package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"kept/guest/when"
)

// TimeOfDay is minutes after midnight.
type TimeOfDay int

// Last returns the latest instant, not after now, at which now's clock showed t.
func (t TimeOfDay) Last(now time.Time) time.Time {
	if today := when.OnClock(now, 0, int(t)); !today.After(now) {
		return today
	}
	return when.OnClock(now, -1, int(t))
}

// Next returns the first instant after now at which now's clock will show t.
func (t TimeOfDay) Next(now time.Time) time.Time {
	if today := when.OnClock(now, 0, int(t)); today.After(now) {
		return today
	}
	return when.OnClock(now, 1, int(t))
}

// Hours is a daily stretch of time, which may cross midnight. The zero value holds no time.
type Hours struct{ From, To TimeOfDay }

// Contains reports whether now's clock is within h.
func (h Hours) Contains(now time.Time) bool {
	return h.From.Last(now).After(h.To.Last(now))
}

func parseTimeOfDay(text string) (TimeOfDay, error) {
	if strings.TrimSpace(text) == "24:00" {
		return 0, nil
	}
	for _, layout := range []string{"15:04", "15:04:05", "3:04pm", "3pm"} {
		if t, err := time.Parse(layout, strings.ToLower(strings.Join(strings.Fields(text), ""))); err == nil {
			return TimeOfDay(t.Hour()*60 + t.Minute()), nil
		}
	}
	return 0, fmt.Errorf(`%q is not a time of day; write one such as "09:00"`, text)
}

var hoursSeparator = regexp.MustCompile(`-|–|—| to `)

func parseHours(text string) (Hours, error) {
	ends := hoursSeparator.Split(text, -1)
	if len(ends) == 2 {
		from, fromErr := parseTimeOfDay(ends[0])
		to, toErr := parseTimeOfDay(ends[1])
		if errors.Join(fromErr, toErr) == nil && from != to {
			return Hours{From: from, To: to}, nil
		}
	}
	return Hours{}, fmt.Errorf(`%q is not a stretch of the day; write one such as "22:00-07:00"`, text)
}
