package wording

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// unreported gives, for each topic that no commitment tells of, the noun that it counts and what follows the count.
var unreported = map[string]struct{ noun, rest string }{
	view.TopicFailed: {noun: "turn", rest: " failed where nobody saw."},
	view.TopicGap:    {noun: "event", rest: " went missing in recorder gaps."},
}

// digest is the day's report. It names each commitment by its task, and never quotes what a person wrote.
func digest(s writer.Snapshot, e *entry.Entry) Message {
	span := e.DigestSpan()
	report := DayOf(s, e.At.Add(-span), e.At, func(c *commitment.Commitment) (entry.Ref, bool) { return c.Terms.Task, true })
	report.AddForOperator(s)
	var others []string
	for _, note := range e.Summary {
		if words, isOther := unreported[note.Topic]; isOther {
			line := display.Count(note.Count, words.noun) + words.rest
			if note.Agent != "" {
				line = display.Cut(note.Agent, 40) + ": " + line
			}
			others = append(others, line)
		}
	}
	return Message{Headline: "daily digest", Facts: report.Lines(others...), Next: step("Next: %s, or %s.", Act{Verb: ListOpen}, Act{Show, "ID"})}
}
