package promise_test

import (
	"slices"
	"testing"

	"kept/guest/promise"
)

func TestSentencesAboutATask(t *testing.T) {
	for _, test := range []struct {
		reply, task, other string
		want               []string
	}{
		{"Here are the invoices. Enjoy!", "I'll send the invoice at 5.", "I'll book the flight.", []string{"Here are the invoices."}},
		{"Here is the March invoice.", "send the April invoice", "send the March invoice", nil},
		{"Aquí está el total.", "reservar el vuelo", "mandar la factura", nil},
		{"Son las 420 del total.", "mandar las fotos", "reservar el vuelo", nil},
		{"发票在这里。", "把发票发给你", "帮你订机票", []string{"发票在这里。"}},
	} {
		if got := promise.SentencesAbout(test.reply, test.task, test.other); !slices.Equal(got, test.want) {
			t.Errorf("of %q, %q is about %q; want %q", test.reply, got, test.task, test.want)
		}
	}
}

func TestWordsThatReplaceATime(t *testing.T) {
	for text, want := range map[string]bool{
		"Make it 10, not 9.":                          true,
		"At 10 instead, please.":                      true,
		"10 instead of at 9":                          true,
		"And again at 10.":                            false,
		"Remind me at 10 to call instead of texting.": false,
		"Remind me at 10 not to eat.":                 false,
	} {
		if got := promise.ReplacesATime(text); got != want {
			t.Errorf("%q replaces a time: %v", text, got)
		}
	}
}
