package promise_test

import (
	"encoding/json"
	"testing"
	"time"
	_ "time/tzdata"

	"kept/guest/promise"
)

const layout = "2006-01-02 15:04"

func inNewYork(t testing.TB, clock string) time.Time {
	t.Helper()
	location, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	said, err := time.ParseInLocation(layout, clock, location)
	if err != nil {
		t.Fatal(err)
	}
	return said
}

// dueOf sends the reply's When through JSON, as the guest does, and resolves it.
func dueOf(t *testing.T, reply string, said time.Time) string {
	t.Helper()
	p, ok := promise.Detect(reply)
	if !ok {
		return "no promise"
	}
	data, err := json.Marshal(p.When)
	if err != nil {
		t.Fatal(err)
	}
	var when promise.When
	if err := json.Unmarshal(data, &when); err != nil {
		t.Fatal(err)
	}
	return when.Due(said).Format(layout)
}

func TestDue(t *testing.T) {
	said := inNewYork(t, "2027-03-10 14:00") // A Wednesday; the clocks go forward on Sunday.
	for want, times := range map[string][]string{
		"2027-03-10 14:10": {"shortly", "right away", "in a moment", "in a few minutes", "asap", "in 5-10 min", "as soon as I can", "when it ends, in about 10 minutes"},
		"2027-03-10 15:00": {"within the hour", "in an hour or so", "an hour from now", "in 30 minutes to an hour"},
		"2027-03-10 15:30": {"in 1.5 hours", "in 1h30m", "in one and a half hours", "in 1 hour and 30 minutes"},
		"2027-03-10 16:00": {"in an hour or two", "between 3 and 4pm", "at 21:00 UTC", "at 1pm PST"},
		"2027-03-10 17:00": {"at 5", "by 5 p.m.", "at 17:00", "at five this afternoon", "in a couple of hours"},
		"2027-03-10 18:00": {"this afternoon", "later today", "today about tomorrow's trip"},
		"2027-03-10 21:00": {"tonight at 9", "at 9", "this evening"},
		"2027-03-11 00:00": {"by end of day", "by this evening", "by midnight"},
		"2027-03-11 01:00": {"tonight at 1am"},
		"2027-03-11 06:00": {"tonight", "tonight after 23:00"},
		"2027-03-11 09:00": {"at 9am", "tomorrow morning at 9", "at 9 in the morning", "tomorrow at 9"},
		"2027-03-11 12:00": {"in the morning", "tomorrow morning", "tomorrow at noon"},
		"2027-03-11 14:00": {"", "later", "when the parcel ships", "as soon as it ends", "shortly after it lands", "10 minutes before it starts", "in an hour or when it ends", "about the 9am train", "every 3 hours"},
		"2027-03-11 17:00": {"tomorrow at 5"},
		"2027-03-11 18:00": {"tomorrow", "today or tomorrow"},
		"2027-03-12 00:00": {"by tomorrow"},
		"2027-03-12 09:00": {"in two days at 9am"},
		"2027-03-12 12:00": {"on Friday in the morning"},
		"2027-03-13 00:00": {"by Friday"},
		"2027-03-12 18:00": {"the day after tomorrow", "at 4pm today and again on Friday", "tomorrow or Friday", "on Fri"},
		"2027-03-15 00:00": {"by the end of the week"},
		"2027-03-14 18:00": {"this week", "over the weekend", "on the 14th", "on 2027-03-14", "on March 14th", "on 14 March"},
		"2027-03-15 15:00": {"in 3 business days"},
		"2027-03-15 18:00": {"on Friday or Monday"},
		"2027-03-16 06:00": {"Monday night"},
		"2027-03-17 18:00": {"on Wednesday"},
		"2027-03-19 18:00": {"next Friday", "on Friday next week"},
		"2027-03-21 18:00": {"next week", "early next week"},
		"2027-03-22 00:00": {"by the end of next week"},
		"2027-04-01 00:00": {"by the end of the month"},
		"2027-04-03 18:00": {"on the 3rd", "on April 3"},
		"2027-04-30 18:00": {"next month", "in April"},
		"2028-01-05 18:00": {"on January 5"},
	} {
		for _, words := range times {
			if got := dueOf(t, "I'll update you "+words+".", said); got != want {
				t.Errorf("%q is due %s, want %s", words, got, want)
			}
		}
	}
}

func TestDueFromContext(t *testing.T) {
	said := inNewYork(t, "2027-03-10 14:00")
	for reply, want := range map[string]string{
		"Check-in opens at 06:40 on Friday. I'll do it then and send you the pass.": "2027-03-12 06:40",
		"The parcel ships on the 20th. I'll tell you when it does.":                 "2027-03-20 18:00",
		"The sale starts on Saturday, so I'll remind you the night before.":         "2027-03-12 18:00",
		"Your flight is on Monday. I'll remind you at 7am that day.":                "2027-03-15 07:00",
		"The visa takes 3 weeks. I'll let you know once it's issued.":               "2027-03-31 15:00",
		"It was down on Monday. I'll check again in 20 minutes.":                    "2027-03-10 14:20",
		"I'm building it now and will send timings when it's finished.":             "2027-03-10 14:01",
		"I'll start now. I'll report back on Friday. I'll keep you posted.":         "2027-03-12 18:00",
		"I'll start now and report back.":                                           "2027-03-10 14:01",
		"I'll remind you on Friday to call Ana at 9am.":                             "2027-03-12 09:00",
		"I'll wait 5 minutes, retry, and report 10 minutes later.":                  "2027-03-10 14:15",
		"I'll remind you tomorrow at 7 to leave for the station.":                   "2027-03-11 07:00",
		"I'll remind you tomorrow at 7 about dinner.":                               "2027-03-11 19:00",
		"I'll remind you tomorrow morning.":                                         "2027-03-11 09:00",
		"I'll remind you tonight to lock up.":                                       "2027-03-10 20:00",
		"I'll remind you at 2:30.":                                                  "2027-03-10 14:30",
		"The call is at 4pm. Good luck! I'll remind you 10 minutes before.":         "2027-03-10 15:50",
		"This should take about 40 minutes. It is a big one. I'll keep you posted.": "2027-03-10 14:40",
		"Starting the export now:":                                                  "2027-03-10 14:01",
		"Let me check.":                                                             "2027-03-10 14:01",
		"I'll look into it.":                                                        "2027-03-10 14:10",
		"Paste the link here. I'll pull the figures from it.":                       "no promise",
		"I'll pull the figures from it. Just paste the link here.":                  "no promise",
		"Each morning I'll read the notes first.":                                   "no promise",
	} {
		if got := dueOf(t, reply, said); got != want {
			t.Errorf("%q is due %s, want %s", reply, got, want)
		}
	}
}

func TestBareHourIsTheNextSuchTime(t *testing.T) {
	for said, want := range map[string]string{
		"2027-03-10 10:51": "2027-03-10 11:30", "2027-03-10 11:31": "2027-03-10 23:30", "2027-03-10 23:45": "2027-03-11 11:30",
	} {
		if got := dueOf(t, "I'll remind you at 11:30.", inNewYork(t, said)); got != want {
			t.Errorf("said at %s it is due %s, want %s", said, got, want)
		}
	}
}

func TestDueAtClockChanges(t *testing.T) {
	for _, c := range []struct {
		said   string
		minute int
		want   string
	}{
		{"2027-03-13 20:00", 150, "2027-03-14T03:30:00-04:00"},
		{"2027-11-06 20:00", 90, "2027-11-07T01:30:00-05:00"},
		{"2027-11-06 20:00", 30, "2027-11-07T00:30:00-04:00"},
	} {
		if got := (promise.When{Minute: c.minute}).Due(inNewYork(t, c.said)).Format(time.RFC3339); got != c.want {
			t.Errorf("minute %d said at %s is due %s, want %s", c.minute, c.said, got, c.want)
		}
	}
}

func FuzzDue(f *testing.F) {
	f.Add([]byte(`{}`), uint32(0))
	f.Add([]byte(`{"seconds":9223372036854775807,"period":4,"ahead":9223372036854775807}`), uint32(1))
	f.Add([]byte(`{"seconds":-1,"period":200,"weekday":-9,"month":99,"date":99,"minute":-5,"zoned":true,"offset":99999}`), uint32(2))
	f.Add([]byte(`{"period":2,"weekday":3,"minute":1,"eitherHalf":true}`), uint32(3))
	start := inNewYork(f, "2027-03-10 14:00")
	f.Fuzz(func(t *testing.T, data []byte, seconds uint32) {
		var when promise.When
		if json.Unmarshal(data, &when) != nil {
			return
		}
		said := start.Add(time.Duration(seconds) * time.Second)
		if due := when.Due(said); !due.After(said) || due.After(said.AddDate(10, 0, 0)) || due.Location() != said.Location() {
			t.Errorf("%+v said at %v is due %v", when, said, due)
		}
	})
}
