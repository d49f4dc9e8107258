package hooks

import (
	"strings"
	"time"

	"kept/guest/wire"
)

// OpenClaw adds a note to a reply that promises a reminder and sets no job: it "will not trigger automatically".
// If Kept holds the agent to a time, that would mislead the person, so one line of Kept's follows the note.

const (
	unscheduledNote = "Note: I did not schedule a reminder"
	reminderHook    = "reminder_line"
	// The daemon is asked again after askAgainMs, until askForMs after the turn's end. The reader may take half of that.
	askAgainMs = 1000
	askForMs   = 60_000
)

// lineState is how far the line after OpenClaw's note has got.
type lineState int

const (
	notAsked lineState = iota
	asking
	settled
)

// reminderLine asks the daemon which times it holds from a turn, since only the daemon knows what it has opened, and
// then tells the chat.
func (g *Guest) reminderLine(in *Envelope, out *Answer) {
	t := g.find(in)
	switch {
	case t == nil || t.reply.reminderLine != asking:
	case !in.Asked && t.reply.question == nil:
		out.Query = &wire.ContextQuery{Agent: t.agent, Conversation: t.conversation, Audience: &t.audience, After: t.id}
	case in.Context == nil:
		if within(t.endedAt, in.At, askForMs) {
			out.Await = t.await(reminderHook, askAgainMs)
		}
	default:
		t.reply.reminderLine = settled
		if times := in.Context.Reminders; len(times) > 0 && t.audience.Channel != "" {
			out.Send = &Send{Agent: t.agent, Audience: t.audience, Text: remindsAt(times, in.Context.Now), Session: in.Session, Run: in.Run}
		}
	}
}

// remindsAt names the day only if the time alone could mean an earlier one.
func remindsAt(times []time.Time, now time.Time) string {
	var spelled []string
	for _, due := range times {
		layout := "at 15:04"
		if due.Sub(now) > 23*time.Hour { // a day may have 23 hours
			layout += " on Mon 2 Jan"
		}
		spelled = append(spelled, due.Format(layout))
	}
	return "No job was set, but Kept will remind you " + strings.Join(spelled, " and ") + "."
}
