package promise

import (
	"slices"
	"testing"
)

func TestDifferentPromisesOfOneReply(t *testing.T) {
	for reply, want := range map[string][]string{
		"I'll book the table in an hour. I'll email the landlord tomorrow.": {
			"I'll book the table in an hour.", "I'll email the landlord tomorrow.",
		},
		"I'll remind you at 9am to take the pill. I'll remind you at 9pm to take the pill.": {
			"I'll remind you at 9am to take the pill.", "I'll remind you at 9pm to take the pill.",
		},
		"I'll run the backup tonight. I'll let you know when it is done.": {"I'll run the backup tonight."},
		"I'll send the report later. I'll send the report by 5pm.":        {"I'll send the report by 5pm."},
		"The table is booked.": nil,
	} {
		var got []string
		for _, p := range DetectAll(reply) {
			got = append(got, p.Sentence)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func TestSameSubject(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"I'll send the invoices at 5pm.", "I'll get back to you about the invoice."}: true,
		{"I'll send invoice 7.", "I'll send invoice 8."}:                              false,
		{"I'll book the hotel.", "I'll book the flight."}:                             false,
		{"I'll get back to you.", "I'll get back to you."}:                            false,
	} {
		if got := SameSubject(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
