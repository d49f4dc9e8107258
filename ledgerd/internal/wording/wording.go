// Package wording has what Kept says to a person about a commitment, a routine, a budget or a gateway.
//
// A [Message] leads with what has happened to the person, and ends with what they can do. Those acts are data, and each
// [Surface] writes them in its own form: to cancel is "ledgerd cancel 3f2a9c1e" in a terminal, "/kept cancel 3f2a9c1e" in a
// chat, and a button where there are buttons. testdata/messages.txt has every kind of message, to be read in a row.
//
// What a woken agent reads is in package prompt.
package wording

import (
	"strings"
	"time"
	"unicode/utf8"

	"kept/ledgerd/internal/core/writer"
)

// Message is one thing to tell a person.
type Message struct {
	// Headline says what it means to them, as in "Missed reminder". It has no full stop.
	Headline string
	// Subject names the work, as a rule by its quoted task, and ID is the short id of its commitment or gate. Agent is whose
	// work it is, if there are several agents. All are empty if the message is about no commitment.
	Subject, ID, Agent string
	// Facts are whole lines. A surface leaves out the empty ones.
	Facts []string
	// Detail is a last fact for whoever repairs Kept. It may hold ids and commands, so a chat is not shown it.
	Detail string
	Next   Step
}

// maxInTitle is the longest subject that shares a line with its headline, in characters.
const maxInTitle = 100

// Lead returns the first line of a message that stands alone, and the lines between that and the next step. The first line has
// Kept's name, since agents write in the same chat.
func (m Message) Lead() (title string, lines []string) {
	title, lines = m.Headline, m.Facts
	if utf8.RuneCountInString(m.Subject) > maxInTitle {
		lines = append([]string{m.Subject}, lines...)
	} else {
		title = m.Line()
	}
	if strings.HasPrefix(title, "Kept ") || strings.HasPrefix(title, "Kept's ") {
		return title, lines
	}
	return signature + title, lines
}

const signature = "Kept: "

// Line is the headline and the subject, for a list.
func (m Message) Line() string {
	if m.Subject == "" {
		return m.Headline
	}
	return m.Headline + ": " + m.Subject
}

// Tag ends a line in a list, and tells it from the others: " (ops, 3f2a9c1e)".
func (m Message) Tag() string {
	if m.ID == "" {
		return ""
	}
	return " (" + strings.TrimPrefix(m.Agent+", "+m.ID, ", ") + ")"
}

// Step is what the person can do next.
type Step struct {
	// advice is whole sentences that hold on every surface. The acts follow it.
	advice string
	Acts   []Act
	// IsChoice says that Kept waits for the person to do one of the acts.
	IsChoice bool
	// seen is the commitment's latest entry, so that a button cannot act on what came later.
	seen int64
}

func step(advice string, acts ...Act) Step {
	return Step{advice: advice, Acts: acts}
}

func choice(acts ...Act) Step {
	return Step{Acts: acts, IsChoice: true}
}

var nothingToDo = step("You need do nothing.")

// localTime writes t in the configured time zone.
func localTime(s writer.Snapshot, t time.Time) string {
	return t.In(s.Config.Location).Format("Mon 2 Jan 15:04 MST")
}

// JoinLines joins the lines that are not empty.
func JoinLines(lines ...string) string {
	var kept []string
	for _, line := range lines {
		if line != "" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
