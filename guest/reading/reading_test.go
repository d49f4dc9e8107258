package reading_test

import (
	"testing"

	"kept/guest/observed"
	"kept/guest/reading"
)

func TestEndings(t *testing.T) {
	for want, replies := range map[observed.Ending][]string{
		observed.GaveResult:      {"Here is the forecast: sun. Want tomorrow's too?", "Sorry for the wait, I've sent it."},
		observed.GaveEarlier:     {"I already sent you that above."},
		observed.NothingToReport: {"Nothing to report."},
		observed.Withdrawn:       {"You told me to drop that, so I did.", "That was not a promise."},
		observed.CouldNot:        {"Sorry, I couldn't reach the server.", "Apologies about that!"},
		observed.NeedsLonger:     {"Still at it.", "Sorry, it's not ready yet."},
		observed.AsksPerson:      {"Quick question. Which day suits you?"},
		observed.Stands:          {"Confirmed, it did go out."},
		"":                       {"42.", "I could not find any errors.", "Reminder? No: the bus leaves at five."},
	} {
		for _, reply := range replies {
			if got := reading.ByGrammar(reply).Ending; got != want {
				t.Errorf("%q ends as %q, want %q", reply, got, want)
			}
		}
	}
}

func TestAdmissions(t *testing.T) {
	for reply, want := range map[string]bool{
		"The command was refused, so I made no report.":          true,
		"I wasn't able to send it. Shall I try again?":           true,
		"I couldn't reach the API, so I used the cache instead.": false,
		"I couldn't find any TODO.":                              false,
		"Tell me if the upload failed.":                          false,
	} {
		if got := reading.ByGrammar(reply).Admits; got != want {
			t.Errorf("%q admits failure: %v", reply, got)
		}
	}
}
