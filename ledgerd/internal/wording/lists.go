package wording

import (
	"fmt"
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

// Help lists the chat's commands.
func Help() Message {
	return Message{Headline: "What you can send", Facts: []string{
		"/kept: what is open, numbered",
		"/kept today: what was promised, kept and broken",
		"/kept show 2: more about number 2",
		"/kept answer YOUR ANSWER: to an agent's question",
		"/kept done 2, /kept cancel 1 3: a reason",
		"/kept extend 2 tomorrow 9am",
		"For the owner:",
		"/kept approve 2, /kept deny 2 a reason, /kept dismiss 1-4",
		"/kept ask 2 (again), /kept ask AGENT a task",
		"/kept pause monday 9am: no alerts until then; /kept resume ends that",
		"/kept routines: how the scheduled jobs stand",
		"/kept spend: what was used; /kept allow AGENT lets it go over its budget",
		"The id in brackets will do for a number. Where only one thing fits, leave it out.",
	}}
}

// OpenWork numbers the commitments in shown. more says that there are others, and withPause that the reader is told of a pause.
func OpenWork(s writer.Snapshot, shown []*commitment.Commitment, more, withPause bool) Message {
	m := Message{Headline: "Open work"}
	if p := s.Pause(); p != nil && withPause {
		m.Facts = []string{"Kept is paused until " + display.Moment(p.Until, s.Local()) + "."}
	}
	if len(shown) == 0 {
		m.Headline = "Nothing is open"
		return m
	}
	for i, c := range shown {
		row := Message{Headline: "Cannot be read", ID: display.ShortID(c.ID)}
		s.Isolate(c.ID, func() { row = Commitment(s, c, true) })
		m.Facts = append(m.Facts, fmt.Sprintf("%d. %s%s", i+1, row.Line(), row.Tag()))
		for _, fact := range row.Facts {
			m.Facts = append(m.Facts, "   "+fact)
		}
	}
	if more {
		m.Facts = append(m.Facts, "…and more, which follow when these are dealt with.")
	}
	m.Next = step("Act on any of them by its number. /kept help has all the commands.", firstActs(shown)...)
	return m
}

// firstActs returns an example of each act that the list calls for, on the first row that it fits.
func firstActs(shown []*commitment.Commitment) (acts []Act) {
	for _, verb := range []Verb{Answer, Approve, Deny, AskAgain, Dismiss, Cancel} {
		fits := func(c *commitment.Commitment) bool { return verb.MayMean(c) && slices.Contains(Offered(c), verb) }
		if i := slices.IndexFunc(shown, fits); i >= 0 {
			acts = append(acts, Act{Verb: verb, On: fmt.Sprint(i + 1)})
		}
	}
	return acts
}

// Row is a line of a list about something of an agent's. It names the agent if there are several.
func Row(s writer.Snapshot, text, agent string) string {
	if tag := agentTag(s, agent); tag != "" {
		text += " (" + tag + ")"
	}
	return "• " + text
}
