package wording

import (
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// newsLeads has, for each kind of news, its headline and what the agent has done.
var newsLeads = map[entry.News]struct{ headline, deed string }{
	entry.NewsDone:      {"Done", "has finished it"},
	entry.NewsDeclined:  {"This will not be done", "has declined it"},
	entry.NewsFailed:    {"This could not be done", "tried, and has given up"},
	entry.NewsCancelled: {"Called off", "is no longer working on it"},
	entry.NewsExpired:   {"Not done in time", "did not finish it, and is no longer working on it. Ask again if you still want it"},
	entry.NewsPutOff:    {"Put off", "has moved it to "},
	entry.NewsStalled:   {"Stopped part-way", "may not have done its part, so the work has stopped. Ask again if you still want it"},
	entry.NewsRetracted: {"Do not rely on this", "said so earlier, and has not shown that it is true"},
	entry.NewsQuestion:  {"Your answer is needed", "cannot go on until you reply here"},
}

// Notice tells the person who waits for c what has become of it.
func Notice(s writer.Snapshot, c *commitment.Commitment, news entry.News) Message {
	return newsOf(s, c, news, wordsRoom)
}

// newsOf quotes at most room characters of what the agent said.
func newsOf(s writer.Snapshot, c *commitment.Commitment, news entry.News, room int) Message {
	if news == entry.NewsUnanswered {
		return unanswered(s, c)
	}
	if news == entry.NewsMissed {
		return missed(s, c)
	}
	m, lead := about(s, c, taskRoom), newsLeads[news]
	m.Headline = lead.headline
	words, label := LastWords(s, c), "It says: "
	switch {
	case c.Kind().IsBroadcast():
		m.Headline, lead.deed = "The other agents have had their say", "had asked them, and could not sum up their answers. Ask it for those"
	case news == entry.NewsRetracted && c.ClaimsUnmadeCall():
		m.Headline, m.Subject, words = "Part of what you just asked for was not done", "", ""
		lead.deed = "wrote a command out in its reply, and never ran it. Ask again if you still want it"
	case news == entry.NewsPutOff:
		lead.deed += c.Due.At.In(s.Config.Location).Format("Mon 2 Jan 2006 15:04 MST")
	case news == entry.NewsQuestion:
		label = "It asks: "
	case c.End.Cause == entry.CausePassed:
		lead.deed += map[bool]string{true: ", and it has passed its review", false: ", and it has passed its check"}[c.Evidence.Approvals > 0]
		if audience.Of(s.State, c).Spoken {
			words = ""
		}
	}
	fact := capital(who(s, c.LastWorker())) + " " + lead.deed + "."
	if words != "" {
		fact += " " + label + display.Quote(words, room)
	}
	m.Facts = []string{fact}
	return m
}
