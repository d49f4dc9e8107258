package promise_test

import (
	"testing"

	"kept/guest/promise"
)

func TestWhatWaitsForThePersonIsNoPromise(t *testing.T) {
	for reply, want := range map[string]bool{
		"Once you're verified, I'll check your orders.":                                          false,
		"Once you’re verified, I’ll check your orders.":                                          false,
		"Once verified, I'll check your orders.":                                                 false,
		"When your account is linked, I'll fetch the statements.":                                false,
		"Please provide your postcode.\n\nWe open at nine.\n\nAfter I find you, I'll summarize.": false,
		"You are being put through. Please wait.":                                                false,
		"<thinking>I'll check the rows when I have them.</thinking>\nThe total is 12.":           false,
		"Once done, I'll send the log.":                                                          true,
		"Once deployed, I'll let you know.":                                                      true,
		"Please provide your postcode.\n\nWe open at nine.\n\nI'll send the menu at 5.":          true,
	} {
		if _, found := promise.Detect(reply); found != want {
			t.Errorf("%q promises: %v", reply, found)
		}
	}
}
