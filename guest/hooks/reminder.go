package hooks

import (
	"strings"
	"time"

	"kept/guest/wire"
)

// OpenClaw adds a note to a reply that promises a reminder and sets no job: it "will not trigger automatically".
// If Kept will wake the agent at that time, that would mislead the person, so one line of Kept's follows the note.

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

type reminderCheck struct {
	runIDs
	queried
}

// reminderLine asks the daemon which reminders it has from a turn, since only the daemon knows what it has opened, and
// then tells the chat.
func (g *Guest) reminderLine(in *reminderCheck) {
	t := g.find(&in.runIDs)
	switch {
	case t == nil || t.sends.reminderLine != asking:
	case !in.Asked && !t.AwaitsReader():
		g.out.Query = &wire.ContextQuery{Agent: t.Agent, Conversation: t.Conversation, Audience: &t.Audience, After: t.ID}
	case in.Context == nil:
		if g.within(t.endedAt, askForMs) {
			g.out.Await = t.await(reminderHook, askAgainMs)
		}
	default:
		t.sends.reminderLine = settled
		if times := in.Context.Reminders; len(times) > 0 && t.Audience.Channel != "" {
			g.out.Send = &Send{Agent: t.Agent, Audience: t.Audience, Text: remindsAt(times, in.Context.Now), Session: in.Session, Run: in.Run}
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
