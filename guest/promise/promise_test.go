package promise_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"kept/guest/promise"
)

const pledge = "I'll ping you in 10 minutes."

func TestOnlyTheSentenceIsKept(t *testing.T) {
	for _, reply := range []string{
		"The key is hunter2. " + pledge + " Nothing else is needed.",
		"\uFEFFStatus\r\n\r\n- done\r\n- " + pledge + "\r\n",
		"```\nI'll ping you tomorrow.\n```\n" + pledge,
		"Deployed 🚀 I'll\u00a0ping you  in 10 minutes.",
		strings.Repeat("All is well. ", 5000) + pledge,
	} {
		if p, _ := promise.Detect(reply); p != (promise.Promise{Sentence: pledge, When: promise.When{Seconds: 600}}) {
			t.Errorf("Detect(%.60q) = %+v", reply, p)
		}
	}
}

func TestLongSentenceIsCut(t *testing.T) {
	p, _ := promise.Detect("I'll ping you about " + strings.Repeat("überprüfungen ", 40) + "in 10 minutes.")
	if utf8.RuneCountInString(p.Sentence) != 300 || !strings.HasSuffix(p.Sentence, "…") || p.When.Seconds != 600 {
		t.Errorf("got %+v", p)
	}
}

func TestEndOfALongReplyIsRead(t *testing.T) {
	if p, _ := promise.Detect(strings.Repeat("A line of a log.\n", 1<<16) + pledge); p.Sentence != pledge {
		t.Errorf("got %+v", p)
	}
}

func FuzzDetect(f *testing.F) {
	for _, e := range examples(f, "sample") {
		f.Add(e.Reply)
	}
	f.Add("I'll update you \xff on 2027-03- at 99:99 in 1e9 years, the 1st of")
	f.Fuzz(func(t *testing.T, reply string) {
		p, ok := promise.Detect(reply)
		if ok == (p.Sentence == "") || !utf8.ValidString(p.Sentence) || utf8.RuneCountInString(p.Sentence) > 300 {
			t.Errorf("Detect = %+v, %v", p, ok)
		}
		if p, ok := promise.Detect("> " + strings.ReplaceAll(reply, "\n", "\n> ")); ok {
			t.Errorf("a quotation made the promise %+v", p)
		}
	})
}

// BenchmarkDetect sets awkward replies of 64 KiB beside plain prose of that size.
func BenchmarkDetect(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "The build passed on the second try. ", "promises": strings.Repeat("I'll wait and ", 24) + "see. ",
		"quotes": " 'a *b `c", "colons": "a:\n", "stops": "e.g. ", "stars": "* ", "ticks": "`",
	} {
		reply := strings.Repeat(unit, 64<<10/len(unit))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				promise.Detect(reply)
			}
		})
	}
}
