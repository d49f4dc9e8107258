// Package wording has what Kept says to a person about a commitment, a routine, a budget or a gateway.
//
// A [Message] is a headline, facts and a next step. The acts in that step are data, and each [Surface] writes them
// in its own form: to cancel is "ledgerd cancel 3f2a9c1e" in a terminal, and "/kept cancel 3f2a9c1e" in a chat.
// The dashboard shows an act as a button.
//
// What a woken agent reads is in package prompt.
package wording

import (
	"time"

	"kept/ledgerd/internal/core/writer"
)

// Message is one thing to tell a person.
type Message struct {
	// Headline says what happened. It is written to follow "Kept: ", as in "main is 2m late".
	Headline string
	// Subject is the quoted task, and ID is the short id of its commitment or gate. Both are empty if the
	// message is about no commitment.
	Subject, ID string
	// Facts are whole lines. A surface leaves out the empty ones.
	Facts []string
	Next  Step
}

// Step is what the person can do next.
type Step struct {
	// sentence has one %s for each act, and no text from a user or an agent. It is empty in a choice.
	sentence string
	Acts     []Act
}

// step is advice in a sentence, such as "Next: ask the agent yourself, or %s".
func step(sentence string, acts ...Act) Step {
	return Step{sentence: sentence, Acts: acts}
}

// choice asks the person to do one of the acts. At least two of them must have a command in a chat.
func choice(acts ...Act) Step {
	return Step{Acts: acts}
}

// IsChoice reports whether Kept waits for the person to do one of the acts. Any other step is only advice.
func (s Step) IsChoice() bool {
	return s.sentence == "" && len(s.Acts) > 0
}

// localTime writes t in the configured time zone.
func localTime(s writer.Snapshot, t time.Time) string {
	return t.In(s.Config.Location).Format("Mon 2 Jan 15:04 MST")
}
