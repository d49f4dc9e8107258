package alert

import (
	"fmt"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// quoteRoom is the bytes that a digest spends on tasks. Its counts and ids fit in the rest of a message.
const quoteRoom = 1400

// topics gives the noun that each of the digest's topics counts, and what follows the count.
var topics = map[string]struct{ noun, rest string }{
	view.TopicDoubtful:   {noun: "doubtful done"},
	view.TopicFailed:     {noun: "failed turn", rest: " that nobody saw"},
	view.TopicLapsed:     {noun: "spoken promise", rest: " that lapsed"},
	view.TopicExpired:    {noun: "commitment", rest: " that expired after its alert"},
	view.TopicUnable:     {noun: "commitment", rest: " that it could not keep"},
	view.TopicWithdrawn:  {noun: "commitment", rest: " that it says the person withdrew, or was no promise"},
	view.TopicUnanswered: {noun: "commitment", rest: " cancelled after a week with no answer to its question"},
	view.TopicUnsettled:  {noun: "claim", rest: " that no tool bore out, and that it did not settle"},
	view.TopicGap:        {noun: "event", rest: " lost in recorder gaps"},
}

// maxWaiting is how many undecided commitments a digest names.
const maxWaiting = 10

// stillWaiting repeats what needs the operator's decision.
func stillWaiting(s writer.Snapshot) (lines []string) {
	for c := range s.Undecided() {
		if len(lines) == maxWaiting {
			more := s.Len(view.Stuck("gated")) + s.Len(view.Stuck("escalated")) - maxWaiting
			return append(lines, fmt.Sprintf("- and %d more that wait for you", more))
		}
		what := "an escalation still waits for you"
		if c.Gate != "" {
			what = "a done still waits for your approval"
		}
		lines = append(lines, fmt.Sprintf("- %s: %s (%s)", what, display.Quote(s.Words(c.Task), 60), display.ShortID(c.ID)))
	}
	return lines
}

func digest(s writer.Snapshot, notes []entry.Note) notice {
	n := notice{headline: "daily digest", next: "Next: ledgerd open, or ledgerd show ID."}
	n.facts = stillWaiting(s)
	room := quoteRoom - len(joinLines(n.facts))
	for _, note := range notes {
		var quotes []string
		for _, id := range note.Quoted {
			quote := fmt.Sprintf("  %s (%s)", display.Quote(s.Words(s.Commitment(id).Task), 100), display.ShortID(id))
			if len(quote) <= room {
				quotes, room = append(quotes, quote), room-len(quote)
			}
		}
		line := display.Count(note.Count, topics[note.Topic].noun) + topics[note.Topic].rest
		if note.Agent != "" {
			line = display.Cut(note.Agent, 40) + ": " + line
		}
		if note.Last != "" && len(quotes) < note.Count {
			line += " (latest " + display.ShortID(note.Last) + ")"
		}
		n.facts = append(append(n.facts, "- "+line), quotes...)
	}
	return n
}
