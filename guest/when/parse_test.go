package when_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"kept/guest/internal/prose"
	"kept/guest/when"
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
	got, err := when.Parse(text, now)
	switch {
	case errors.Is(err, when.ErrPast):
		return "DEADLINE_IN_PAST"
	case err != nil:
		return "INVALID_DEADLINE"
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
		"03/04/2027":               "2027-03-04 or 2027-04-03",
		"tomorrow 5:30":            `"05:30" or "17:30"`,
		"Wednesday 5pm":            "2027-03-10 or 2027-03-17",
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
		_, err := when.Parse(text, wednesday(t))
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
		if got, err := when.Duration(text); got != want || err != nil {
			t.Errorf("Duration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for text, cause := range map[string]string{
		"30": "without a unit", "0": "without a unit", "": "empty", "-5m": "negative", "1 month": "no fixed length",
		"P1M": "no fixed length", "tomorrow": "not a duration", "5x": "not a duration", "9999999999999d": "10 years",
	} {
		if _, err := when.Duration(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Duration(%q): error %v, want %q", text, err, cause)
		}
	}
}

// A limit that is spoken is over at the instant after the last second of one that is typed.
func TestSpeechAndToolsAgreeOnALimit(t *testing.T) {
	for _, clock := range []string{"2027-01-31 12:00", "2027-02-10 08:00", "2027-03-10 14:00", "2028-02-29 09:00"} {
		now := localTime(t, "America/New_York", clock)
		for _, text := range []string{
			"in a month", "in 2 months", "in a year", "in a month and 2 days", "in 2 wks", "in 1h30m", "by tomorrow", "by tomorrow morning",
			"by day after tomorrow", "by the end of next week", "by next month", "by March 3, 2029", "by 2029-03-03", "tonight at 12", "at 5pm EET",
		} {
			typed, err := when.Parse(text, now)
			spoken := when.Of(prose.Split(text)).Due(now)
			if gap := spoken.Sub(typed); err != nil || gap != 0 && gap != time.Second {
				t.Errorf("%q at %s is %v in speech, and %v typed (%v)", text, clock, spoken, typed, err)
			}
		}
	}
}

func TestPast(t *testing.T) {
	now := wednesday(t)
	for text, want := range map[string][2]string{
		"today": {"03-10 00:00", "03-10 23:59"}, "Yesterday": {"03-09 00:00", "03-09 23:59"}, "2027-03-01": {"03-01 00:00", "03-01 23:59"},
		"last week": {"03-01 00:00", "03-07 23:59"}, "last month": {"02-01 00:00", "02-28 23:59"}, "2h": {"03-10 12:00", "03-10 12:00"},
		"a month ago": {"02-10 14:00", "02-10 14:00"}, "2027-03-01 9:30": {"03-01 09:30", "03-01 09:30"},
	} {
		for i, end := range []bool{false, true} {
			if got, err := when.Past(text, now, end); err != nil || got.Format("01-02 15:04") != want[i] {
				t.Errorf("Past(%q, %v) = %v, %v; want %s", text, end, got, err, want[i])
			}
		}
	}
	for _, text := range []string{"Monday", "March 3", "tomorrow", "in 2h", "2027-02-30", "soon"} {
		if got, err := when.Past(text, now, false); err == nil {
			t.Errorf("Past(%q) = %v, want an error", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, row := range rows(f) {
		f.Add(row[0])
	}
	now := wednesday(f)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := when.Parse(text, now)
		if d, bad := when.Duration(text); d < 0 || bad == nil && d > 0 && !got.Equal(now.Add(d)) {
			t.Errorf("Duration = %v, but Parse = %v, %v", d, got, err)
		}
		if err != nil {
			return
		}
		if !got.After(now) || got.After(now.AddDate(10, 0, 1)) || got.Location() != now.Location() {
			t.Errorf("Parse = %v, out of range", got)
		}
		if again, err := when.Parse(got.Format(time.RFC3339Nano), now); err != nil || !again.Equal(got) {
			t.Errorf("%v reads back as %v, %v", got, again, err)
		}
	})
}
