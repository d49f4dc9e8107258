package reading_test

import (
	"testing"

	"kept/guest/reading"
)

func TestRepliesThatNoTagMakesAResult(t *testing.T) {
	for reply, want := range map[string]bool{
		"Sorry, on it, you'll have it shortly.":                true,
		"Understood. I'll get back to you in 5 minutes.":       true,
		"Still working on it.":                                 true,
		"Sorry, I was not able to find it.":                    true,
		"I couldn't open the file. Shall I try another?":       true,
		"Sorry for the wait!":                                  false,
		"Sorry, it is 42.":                                     false,
		"I couldn't reach the server. The copy says 42.":       false,
		"I could not find any errors.":                         false,
		"I couldn't find it at first, so I used the archive.":  false,
		"Here it is: 42. I'll get back to you tomorrow.":       false,
		"Time for your pills! I'll remind you again at 21:00.": false,
	} {
		if got := reading.ByGrammar(reply).GivesNoResult(); got != want {
			t.Errorf("%q gives no result: %v", reply, got)
		}
	}
}
