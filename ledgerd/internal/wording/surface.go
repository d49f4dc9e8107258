package wording

import (
	"fmt"
	"strings"
)

// Surface is a place where a person reads text and types commands.
type Surface int

// The surfaces.
const (
	Terminal Surface = iota
	Chat
	// Receiver is a service that only shows alerts, such as ntfy or mail. It is given the terminal's commands.
	Receiver
)

// commands says how each verb is typed. After the id comes argument, which the person fills in.
// A verb with no chat command cannot be done in a chat.
var commands = map[Verb]struct{ terminal, chat, argument string }{
	Show:          {terminal: "ledgerd show", chat: "/kept show"},
	Answer:        {terminal: "ledgerd answer", chat: "/kept answer", argument: "TEXT"},
	Done:          {terminal: "ledgerd done", chat: "/kept done"},
	Cancel:        {terminal: "ledgerd cancel", chat: "/kept cancel"},
	Extend:        {terminal: "ledgerd extend", chat: "/kept extend", argument: "WHEN"},
	Assign:        {terminal: "ledgerd assign", argument: "AGENT"},
	Approve:       {terminal: "ledgerd approve", chat: "/kept approve"},
	Deny:          {terminal: "ledgerd deny", chat: "/kept deny", argument: "REASON"},
	AskAgain:      {terminal: "ledgerd ask --again", chat: "/kept ask"},
	Dismiss:       {terminal: "ledgerd dismiss", chat: "/kept dismiss"},
	ListOpen:      {terminal: "ledgerd open", chat: "/kept"},
	ListRoutines:  {terminal: "ledgerd routines", chat: "/kept routines"},
	ShowRuns:      {terminal: "openclaw automations runs --id"},
	EnableRoutine: {terminal: "openclaw automations enable"},
	ShowSpending:  {terminal: "ledgerd spend", chat: "/kept spend"},
	AllowSpending: {terminal: "ledgerd spend allow", chat: "/kept allow"},
	Resume:        {terminal: "ledgerd resume", chat: "/kept resume"},
}

// command is what the person types. Where a chat has no command for the act, it is the terminal's.
func (s Surface) command(a Act) string {
	c := commands[a.Verb]
	name := c.terminal
	if s == Chat && c.chat != "" {
		name = c.chat
	}
	return strings.TrimSpace(name + " " + a.On + " " + c.argument)
}

// Step writes a next step with this surface's commands. It is empty if there is no step.
func (s Surface) Step(step Step) string {
	if step.IsChoice() {
		return s.choice(step.Acts)
	}
	var typed []any
	for _, a := range step.Acts {
		typed = append(typed, s.command(a))
	}
	return fmt.Sprintf(step.sentence, typed...)
}

// choice lists the acts that can be done on this surface: "Next: A, B or C".
func (s Surface) choice(acts []Act) string {
	var typed []string
	for _, a := range acts {
		if s != Chat || commands[a.Verb].chat != "" {
			typed = append(typed, s.command(a))
		}
	}
	last := len(typed) - 1
	text := "Next: " + strings.Join(typed[:last], ", ") + " or " + typed[last]
	if s == Receiver && acts[0].Verb == Approve {
		text += " (in chat, " + Chat.command(acts[0]) + ")"
	}
	return text
}

// Reply writes the answer to a command on one line. In a chat it begins with Kept's name, since agents write there too.
func (s Surface) Reply(m Message) string {
	text := strings.TrimSpace(m.Headline + ". " + s.Step(m.Next))
	if s == Chat && !strings.HasPrefix(text, "Kept ") {
		return "Kept: " + text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
