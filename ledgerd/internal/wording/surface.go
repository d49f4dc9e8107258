package wording

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/text/display"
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
	ShowSpending:  {does: "see the spending", label: "Spending", terminal: "ledgerd spend", chat: "spend"},
	AllowSpending: {does: "let them run anyway", label: "Allow", terminal: "ledgerd spend allow", chat: "allow"},
	Resume:        {does: "end it sooner", label: "Resume", terminal: "ledgerd resume", chat: "resume"},

	CheckGateway: {does: "check that it is running", terminal: "openclaw gateway status", instead: "Check that it is running."},
	Diagnose:     {does: "find the cure", terminal: "ledgerd doctor", instead: atTheMachine},
	Repair:       {does: "repair it", terminal: "ledgerd rebuild, then ledgerd verify", instead: atTheMachine},
}

const atTheMachine = "This cannot be put right from a chat. On the computer that runs Kept, its doctor command says how."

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

// plainChannels show what a button's handler writes as it is. Any other text passes through OpenClaw's Markdown.
var plainChannels = []string{"telegram", "slack"}

// markdownChannels take a backslash to mean that the next character is only text.
var markdownChannels = []string{"telegram", "slack", "discord", "matrix", "mattermost", "msteams", "signal", wire.Webchat}

var (
	quotation = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"?`)
	// mention is the start of a mention or a slash command, which a chat would make live.
	mention = regexp.MustCompile(`(^|[^\pL\pN/:.])([@/])(\pL)`)
	markup  = regexp.MustCompile("[\\\\*`~|]|&#?\\w+;|\\b_+|_+\\b")
)

// Finish makes a text ready for this surface's chat, where nothing in quotation marks may become markup, a link, a mention or a
// command. afterPress says that it answers a button.
func (s Surface) Finish(text string, afterPress bool) string {
	if !s.chat {
		return text
	}
	escapes := slices.Contains(markdownChannels, s.channel) && (!afterPress || !slices.Contains(plainChannels, s.channel))
	text = quotation.ReplaceAllStringFunc(display.Unlinked(text), func(quoted string) string {
		quoted = mention.ReplaceAllString(quoted, "$1$2\u200b$3")
		if escapes {
			quoted = markup.ReplaceAllStringFunc(quoted, escape)
		}
		return quoted
	})
	if s.channel == "slack" && strings.Contains(text, "/kept") {
		text += "\nIn Slack, type a space before /kept, or Slack takes it for a command of its own."
	}
	return text
}

func escape(markup string) string {
	return `\` + markup[:1] + strings.ReplaceAll(markup[1:], "_", `\_`)
}

// HasButtons reports whether the surface shows buttons.
func (s Surface) HasButtons() bool {
	return s.buttons
}

// WithoutButtons is the same surface, for a text that can have none.
func (s Surface) WithoutButtons() Surface {
	s.buttons = false
	return s
}

// Buttons returns the buttons of a step, if the surface has any. In a message of several parts, letter says which part they
// belong to.
func (s Surface) Buttons(step Step, letter string) (buttons []wire.Button) {
	for _, a := range step.Acts {
		if b, has := s.button(step, a, letter); has {
			buttons = append(buttons, b)
		}
	}
	return buttons
}

func (s Surface) button(step Step, a Act, letter string) (b wire.Button, has bool) {
	b.Label = strings.TrimPrefix(letter+": "+forms[a.Verb].label, ": ")
	b.Press = Press{Act: a, Seen: step.seen, Alone: letter == ""}.String()
	return b, s.buttons && forms[a.Verb].chat != "" && len(b.Press) <= wire.MaxPress
}
