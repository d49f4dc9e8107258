package deadline_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"kept/ledgerd/internal/core/deadline"
)

func localTime(t testing.TB, zone, clock string) time.Time {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	now, err := time.ParseInLocation("2006-01-02 15:04", clock, location)
	if err != nil {
		t.Fatal(err)
	}
	return now
}

func wednesday(t testing.TB) time.Time { return localTime(t, "America/New_York", "2027-03-10 14:00") }

// rows returns each input of the tables with its result.
func rows(t testing.TB) (all [][2]string) {
	t.Helper()
	for _, name := range []string{"testdata/deadlines.tsv", "testdata/relatives.tsv"} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[2:] {
			input, result, _ := strings.Cut(line, "\t")
			all = append(all, [2]string{input, result})
		}
	}
	return all
}

func outcome(text string, now time.Time) string {
	got, err := deadline.Parse(text, now)
	switch {
	case errors.Is(err, deadline.ErrInvalid):
		return "INVALID_DEADLINE"
	case errors.Is(err, deadline.ErrPast):
		return "DEADLINE_IN_PAST"
	}
	return got.UTC().Format(time.RFC3339Nano)
}

func TestParseTables(t *testing.T) {
	now := wednesday(t)
	for _, row := range rows(t) {
		if got := outcome(row[0], now); got != row[1] {
			t.Errorf("Parse(%q) = %s, want %s", row[0], got, row[1])
		}
	}
}

func TestParseElsewhere(t *testing.T) {
	for _, c := range []struct{ zone, now, text, want string }{
		{"Asia/Kolkata", "2027-03-10 14:00", "5pm IST", "2027-03-10T11:30:00Z"},
		{"Europe/London", "2027-03-10 14:00", "1 July 5pm BST", "2027-07-01T16:00:00Z"},
		{"America/Santiago", "2027-04-01 12:00", "2027-04-03", "2027-04-04T03:59:59Z"},
		{"America/New_York", "2027-03-13 14:00", "9am", "2027-03-14T13:00:00Z"},
		{"America/New_York", "2027-03-13 14:00", "02:30", "INVALID_DEADLINE"},
		{"UTC", "2027-01-31 12:00", "in a month", "2027-02-28T12:00:00Z"},
		{"UTC", "2027-12-30 12:00", "Jan 2", "2028-01-02T23:59:59Z"},
		{"UTC", "2028-01-02 12:00", "Dec 30", "DEADLINE_IN_PAST"},
		{"UTC", "2027-03-14 12:00", "next Monday", "INVALID_DEADLINE"},
	} {
		if got := outcome(c.text, localTime(t, c.zone, c.now)); got != c.want {
			t.Errorf("Parse(%q) at %s in %s = %s, want %s", c.text, c.now, c.zone, got, c.want)
		}
	}
}

func TestErrorsNameCauseTimeAndExample(t *testing.T) {
	for text, cause := range map[string]string{
		"04/05/2027":               "the day or the month first",
		"30":                       "without a unit",
		"at 5":                     "add am or pm",
		"next Friday":              "2027-03-12 or 2027-03-19",
		"Friday, March 11":         "2027-03-11 is a Thursday",
		"2027-03-14 02:30":         "clocks skip",
		"2027-11-07 01:30":         "comes twice",
		"5pm CST":                  "no single zone",
		"2050-01-01":               "more than 10 years",
		"today 9am":                "2027-03-10T09:00:00-05:00, which has passed",
		"\x1b[2J\n":                `"\x1b[2J\n"`,
		strings.Repeat("9", 1<<20): "longer than 200 bytes",
	} {
		_, err := deadline.Parse(text, wednesday(t))
		for _, want := range []string{cause, "now 2027-03-10T14:00:00-05:00", `such as "2027-03-11T15:00:00-05:00"`} {
			if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 400 {
				t.Errorf("Parse(%.30q): error %.500v, want a short one with %q", text, err, want)
			}
		}
	}
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"30m": 30 * time.Minute, "2d": 48 * time.Hour, "1h30m": 90 * time.Minute, "90 seconds": 90 * time.Second,
		"PT45M": 45 * time.Minute, "0s": 0, "250ms": 250 * time.Millisecond, " 1 Week\r\n": 168 * time.Hour,
		"1.1s": 1100 * time.Millisecond, "24h0m0s": 24 * time.Hour, "+5m": 5 * time.Minute,
	} {
		if got, err := deadline.Duration(text); got != want || err != nil {
			t.Errorf("Duration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for text, cause := range map[string]string{
		"30": "without a unit", "0": "without a unit", "": "empty", "-5m": "negative", "1 month": "no fixed length",
		"P1M": "no fixed length", "tomorrow": "not a duration", "5x": "not a duration", "9999999999999d": "10 years",
	} {
		if _, err := deadline.Duration(text); !errors.Is(err, deadline.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("Duration(%q): error %v, want %q", text, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, row := range rows(f) {
		f.Add(row[0])
	}
	now := wednesday(f)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := deadline.Parse(text, now)
		if d, bad := deadline.Duration(text); d < 0 || bad == nil && d > 0 && !got.Equal(now.Add(d)) {
			t.Errorf("Duration = %v, but Parse = %v, %v", d, got, err)
		}
		if err != nil {
			if errors.Is(err, deadline.ErrInvalid) == errors.Is(err, deadline.ErrPast) {
				t.Errorf("error %v is not of exactly one kind", err)
			}
			return
		}
		if !got.After(now) || got.After(now.AddDate(10, 0, 1)) || got.Location() != now.Location() {
			t.Errorf("Parse = %v, out of range", got)
		}
		if again, err := deadline.Parse(got.Format(time.RFC3339Nano), now); err != nil || !again.Equal(got) {
			t.Errorf("%v reads back as %v, %v", got, again, err)
		}
	})
}
