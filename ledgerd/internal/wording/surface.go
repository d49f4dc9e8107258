package wording

import (
	"slices"
	"strings"
)

// Surface is a place where a person reads Kept's messages, and perhaps acts on them.
type Surface struct {
	chat, receiver bool
	channel        string
	buttons        bool
}

// The surfaces that need no more said of them. For a chat, see [ChatOn].
var (
	Terminal = Surface{}
	// Receiver is a service that only shows alerts, such as ntfy or mail. It is given the terminal's commands.
	Receiver = Surface{receiver: true}
)

// ChatOn is a chat on one of OpenClaw's channels, which may be unknown.
func ChatOn(channel string, buttons bool) Surface {
	return Surface{chat: true, channel: channel, buttons: buttons}
}

// form is how one verb is offered. After its id comes argument, which the person fills in.
type form struct {
	does, label              string
	terminal, chat, argument string
	// instead is what a chat is told of a verb that has no command there.
	instead string
}

var forms = map[Verb]form{
	Show:     {does: "see what happened", label: "Details", terminal: "ledgerd show", chat: "show"},
	Answer:   {does: "reply", label: "Answer", terminal: "ledgerd answer", chat: "answer", argument: "YOUR ANSWER"},
	Done:     {does: "mark it as done", label: "Done", terminal: "ledgerd done", chat: "done"},
	Later:    {does: "have the reminder sent in an hour", label: "Later", terminal: "ledgerd extend", chat: "extend", argument: LaterBy},
	Cancel:   {does: "call the work off", label: "Cancel", terminal: "ledgerd cancel", chat: "cancel"},
	Approve:  {does: "accept it as done", label: "Approve", terminal: "ledgerd approve", chat: "approve"},
	Deny:     {does: "send it back to the agent", label: "Deny", terminal: "ledgerd deny", chat: "deny", argument: "YOUR REASON"},
	AskAgain: {does: "have the agent try again", label: "Ask again", terminal: "ledgerd ask --again", chat: "ask"},
	Dismiss:  {does: "let it go", label: "Dismiss", terminal: "ledgerd dismiss", chat: "dismiss"},

	ListOpen:      {does: "see what is open, and act on it", label: "List", terminal: "ledgerd open", chat: "list"},
	ListRoutines:  {does: "see all routines", label: "Routines", terminal: "ledgerd routines", chat: "routines"},
	ShowSpending:  {does: "see what was used, and each budget", label: "Spending", terminal: "ledgerd spend", chat: "spend"},
	AllowSpending: {does: "let it go on anyway", label: "Allow", terminal: "ledgerd spend allow", chat: "allow"},
	Resume:        {does: "end it sooner", label: "Resume", terminal: "ledgerd resume", chat: "resume"},

	CheckGateway: {does: "check that it is running", terminal: "openclaw gateway status", instead: "Check that it is running."},
	Diagnose:     {does: "find the cure", terminal: "ledgerd doctor", instead: atTheMachine},
	Repair:       {does: "repair it", terminal: "ledgerd rebuild, then ledgerd verify", instead: atTheMachine},
}

const atTheMachine = "This cannot be put right from a chat. Tell whoever set Kept up: on its computer, its doctor command says how."

// command is what the person types.
func (s Surface) command(a Act) string {
	f := forms[a.Verb]
	name := f.terminal
	if s.chat {
		name = strings.TrimSuffix("/kept "+f.chat, " list")
	}
	return strings.Join(strings.Fields(name+" "+a.On+" "+f.argument), " ")
}

// Step writes a next step for this surface, with a line for each thing that can be typed. It is empty if there is no step.
func (s Surface) Step(step Step) string {
	var taps, typed []string
	for _, a := range step.Acts {
		f := forms[a.Verb]
		_, hasButton := s.button(step, a, "")
		if hasButton {
			taps = append(taps, f.label+" to "+f.does)
		}
		switch {
		case s.chat && f.chat == "":
			typed = append(typed, f.instead)
		case !hasButton || s.channel != "telegram": // Discord's buttons last half an hour, and Slack's need an app that takes presses
			typed = append(typed, "To "+f.does+": "+s.command(a))
		}
	}
	lines := []string{step.advice}
	if taps != nil {
		lines = append(lines, "Tap "+strings.Join(taps, ", or ")+".")
	}
	if s.receiver && typed != nil {
		typed[0] = "In a terminal, t" + strings.TrimPrefix(typed[0], "T")
	}
	if s.receiver && step.IsChoice {
		typed = append(typed, "Or, in your chat with the agent: "+ChatOn("", false).command(step.Acts[0]))
	}
	return JoinLines(append(lines, typed...)...)
}

// For returns m with the facts that this surface shows.
func (s Surface) For(m Message) Message {
	if !s.chat && m.Detail != "" {
		m.Facts = append(slices.Clip(m.Facts), m.Detail)
	}
	return m
}

// Write lays a message out whole. For a chat, pass the result through [Surface.Finish].
func (s Surface) Write(m Message) string {
	title, lines := s.For(m).Lead()
	if s == Terminal {
		title = strings.TrimPrefix(title, signature)
	}
	return JoinLines(title, JoinLines(lines...), s.Step(m.Next))
}
