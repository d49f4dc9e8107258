package deadline

import (
	"fmt"
	"strings"
	"time"
)

var (
	daysBack    = map[string]int{"today": 0, "yesterday": 1}
	pastLayouts = []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"}
)

// Past reads a time that is behind now. A day means its first instant or, with dayEnd, its last.
func Past(text string, now time.Time, dayEnd bool) (time.Time, error) {
	typed := strings.TrimSpace(text)
	if back, named := daysBack[strings.ToLower(typed)]; named {
		typed = now.AddDate(0, 0, -back).Format(time.DateOnly)
	}
	switch strings.ToLower(typed) {
	case "last week": // from its Monday
		typed = now.AddDate(0, 0, -7-(int(now.Weekday())+6)%7).Format(time.DateOnly)
	case "last month":
		typed = now.AddDate(0, -1, 1-now.Day()).Format(time.DateOnly)
	}
	for _, layout := range pastLayouts {
		t, err := time.ParseInLocation(layout, typed, now.Location())
		if err == nil && dayEnd && layout == time.DateOnly {
			t = t.AddDate(0, 0, 1).Add(-time.Nanosecond)
		}
		if err == nil {
			return t, nil
		}
	}
	ago, err := Duration(strings.TrimSuffix(typed, " ago"))
	if err != nil {
		return now, fmt.Errorf("%q is not a time; write 2h, yesterday, 2027-03-11 or 2027-03-11T17:00:00Z", text)
	}
	return now.Add(-ago), nil
}
