package wording

import (
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// unreported gives, for each topic that no commitment tells of, the noun that it counts and what follows the count.
var unreported = map[string]struct{ noun, rest string }{
	view.TopicFailed: {noun: "run", rest: " ended in an error, and nobody was told."},
	view.TopicGap:    {noun: "step", rest: " of the work went unrecorded, so this report may miss something."},
}

// lateDigest is the wait after which a digest says which day it is of.
const lateDigest = 12 * time.Hour

// digest is the day's report. It names each commitment by its task, and never quotes what a person wrote.
func digest(s writer.Snapshot, e *entry.Entry) Message {
	report, headline := digestReport(s, e), "Your daily digest"
	if s.Now.Sub(e.At) > lateDigest {
		headline += " of " + report.Until.Format("Mon 2 Jan")
	}
	var others []string
	for _, note := range e.Summary {
		if words, isOther := unreported[note.Topic]; isOther {
			line := display.Count(note.Count, words.noun) + words.rest
			if agent := agentTag(s, note.Agent); agent != "" {
				line = agent + ": " + line
			}
			others = append(others, line)
		}
	}
	return Message{Headline: headline, Facts: report.Lines(others...), Next: step("", Act{Verb: ListOpen})}
}
