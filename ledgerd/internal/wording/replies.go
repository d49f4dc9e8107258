package wording

import (
	"cmp"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Paused answers a person who has paused Kept.
func Paused(until, now time.Time) Message {
	return Message{
		Headline: "Paused until " + display.Moment(until, now),
		Facts:    []string{"Until then Kept prompts no agent and sends no alert. Reminders for an exact time still come."},
		Next:     step("", Act{Verb: Resume}),
	}
}

// Resumed answers a person who has asked to end the pause.
func Resumed(wasPaused bool) Message {
	if !wasPaused {
		return Message{Headline: "Kept was not paused"}
	}
	return Message{Headline: "The pause is over"}
}

// Allowed answers a person who has let an agent go over its budget.
func Allowed(agent string) Message {
	return Message{Headline: "The scheduled jobs of " + agent + " may run again"}
}

// DecideGate tells a person who reads about a gate how to decide it.
func DecideGate(gate string) Step {
	id := display.ShortID(gate)
	return choice(Act{Approve, id}, Act{Deny, id})
}

// Acted answers a person whose act has left c as it is. words is what they wrote with it. withTask is as in [Commitment].
func Acted(s writer.Snapshot, verb Verb, c *commitment.Commitment, words string, withTask bool) Message {
	m, agent := Commitment(s, c, withTask), capital(who(s, c.Holder.Agent))
	m.Facts = nil
	switch verb {
	case Approve:
		m.Headline, m.Facts = "Approved", []string{"It now counts as done."}
	case Deny:
		m.Headline, m.Facts = "Denied", []string{agent + " has it back, and is told to try again."}
	case Answer:
		m.Headline, m.Facts = "Answered", []string{agent + " goes on with your answer: " + display.Quote(words, taskRoom)}
	case AskAgain:
		m.Headline = map[bool]string{true: "Asked", false: "Asked again"}[c.Terms.Repeats == ""]
		m.Facts = []string{agent + " has until " + localTime(s, c.Due.At) + ". The result will come here."}
	case Extend:
		m.Headline = "Moved to " + localTime(s, c.Due.At)
	case Done:
		m.Headline = "Marked as done"
	default: // how it stands says it all
	}
	return m
}

var alreadies = map[entry.Kind]string{
	entry.GateApproved: "Already approved", entry.GateDenied: "Already sent back", entry.Resumed: "Already answered",
	entry.Fulfilled: "Already done", entry.Status: "Already done", entry.Cancelled: "Already cancelled",
	entry.Dismissed: "Already dismissed", entry.Extended: "Already moved",
	entry.GateReplaced: "The agent has changed its report", entry.GateOpened: "The agent has since said that it is done",
}

// Overtaken answers a person whose act came too late, because of the entry by. c is the work as it is now.
func Overtaken(s writer.Snapshot, c *commitment.Commitment, by *entry.Entry) Message {
	m := Commitment(s, c, true)
	m.Headline, m.Facts = cmp.Or(alreadies[by.Kind], "Already dealt with"), []string{"Nothing more was changed."}
	if by.Again != "" {
		m.Headline = map[bool]string{true: alreadies[entry.Extended], false: "Already asked for again"}[c.Terms.Reminder]
	}
	if c.Live() || atGate(c) {
		m.Facts[0] += " It now stands so: " + standing(s, c) + "."
	}
	return m
}

// HowToAnswer is for a person who has pressed Answer. A button can carry no words.
func HowToAnswer(s writer.Snapshot, c *commitment.Commitment) Message {
	return Message{
		Headline: "Ready for your answer", Subject: display.Quote(s.Words(c.Wait.Question), maxAnswer),
		Next: step("", Act{Verb: Answer}),
	}
}

// Refused says why a command did nothing.
func Refused(reason string) Message {
	return Message{Headline: "Nothing was changed: " + strings.TrimSuffix(reason, ".") + "."}
}
