package when_test

import (
	"testing"
	"time"

	"kept/guest/when"
)

// These zones skip or repeat midnight, change by half an hour, or once left out a day.
func TestEachInstantIsInOneDayAndOneMonth(t *testing.T) {
	for _, name := range []string{"America/Santiago", "America/Havana", "America/Asuncion", "Asia/Amman", "Australia/Lord_Howe", "Pacific/Apia"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, year := range []int{2011, 2027} {
			for now := time.Date(year, 1, 1, 0, 10, 0, 0, time.UTC).In(zone); now.Year() <= year; now = now.Add(5 * time.Hour) {
				for layout, span := range map[string]when.Span{time.DateOnly: when.DayOf(now), "2006-01": when.MonthOf(now)} {
					same := func(other time.Time) bool { return other.Format(layout) == now.Format(layout) }
					if !span.Contains(now) || !same(span.From) || same(span.From.Add(-1)) || same(span.Until) || !same(span.Until.Add(-1)) {
						t.Fatalf("%s: %v is given %v", name, now, span)
					}
				}
			}
		}
	}
}

func TestNowIsABound(t *testing.T) {
	now := time.Date(2027, time.March, 10, 12, 0, 0, 0, time.UTC)
	if bound, err := when.Past(" Now", now, false); err != nil || !bound.Equal(now) {
		t.Errorf("now is %v: %v", bound, err)
	}
}
