package hooks

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// terminalReplyLimit is the length at which OpenClaw cuts the reply in a run's last event, in UTF-16 units.
const terminalReplyLimit = 4000

// reply is what the hooks have said so far of the model's own text in a turn.
type reply struct {
	read          bool // its text was seen
	visible       bool // it is not empty, nor a word such as NO_REPLY
	final         bool // the model has finished, so what is sent now is the reply
	attemptFailed bool

	// words is the text without tags and markup, if it is for a person. tags is those of a wake-up.
	words string
	tags  []wire.Ending
	// forAgent is the text if it is for no person.
	forAgent string

	// steered says that a message came while the turn ran. It may then answer several times, and said is all those texts.
	steered bool
	said    []string
	// talk is the session's latest texts that came before a tool call, such as "Let me check." They are no answers.
	talk Texts
	// withheld says that the gateway will not send the text. While that is open, awaited is the run's last event.
	withheld bool
	awaited  *lifecycleEvent
}

type attemptEnd struct {
	runIDs
	StopReason string `from:"event.messages.@assistant.stopReason" max:"word"`
	Reply      string `from:"event.messages.@assistant.content" as:"content" max:"reply"`
	Talk       Texts  `from:"event.messages.@talk" max:"arguments" if:"conversation"`
}

// attemptEnded notes the reply of one attempt. The run may yet try again, so nothing is reported.
func (g *Guest) attemptEnded(in *attemptEnd) {
	t := g.turn(&in.runIDs, "")
	if t == nil || t.Ended() {
		return
	}
	t.reply.final, t.reply.attemptFailed = true, in.StopReason == "error"
	if t.reply.attemptFailed || in.StopReason == "aborted" {
		in.Reply = ""
	}
	t.reply.talk = in.Talk
	t.noteReply(in.Reply)
}

func (t *turn) noteReply(text string) {
	r := &t.reply
	words, tags := tracker.CutTags(text)
	words = withoutMarkup(words)
	r.read, r.visible = strings.TrimSpace(text) != "", !silent(words)
	r.words, r.tags = "", nil
	if t.IsWake() {
		r.tags = tags
	}
	if r.visible && t.SpeaksToPerson() {
		r.words = strings.TrimSpace(strings.TrimSuffix(words, "NO_REPLY"))
	} else if r.visible {
		r.forAgent = words
	}
}

// noteAnswers stores the texts of an attempt that took in a second message. In any other, what the model said before
// its final text is talk between calls.
func (t *turn) noteAnswers(texts []string) {
	if t.Ended() || !t.reply.steered || t.IsWake() || !t.SpeaksToPerson() {
		return
	}
	for _, text := range texts {
		words, _ := tracker.CutTags(bounded.Text(text, maxReply))
		if words = withoutMarkup(words); !silent(words) {
			t.reply.said = bounded.Append(t.reply.said, words, maxEarly)
		}
	}
}

// earlierAnswers is what the model said apart from its talk and its final text, which block streaming gives in pieces.
func (r *reply) earlierAnswers() (earlier []string) {
	if r.said == nil || r.talk.Incomplete {
		return nil
	}
	final := letters(r.words)
	var talk []string
	for _, text := range r.talk.Texts {
		words, _ := tracker.CutTags(text)
		talk = append(talk, letters(withoutMarkup(words)))
	}
	allTalk := strings.Join(talk, "")
	for _, text := range r.said {
		said := letters(text)
		// A short text must be a whole piece of talk, or the answer "Yes" would be found in "Yes, let me look."
		isTalk := slices.Contains(talk, said) || len(said) >= markLength && strings.Contains(allTalk, said)
		if !isTalk && !strings.Contains(final, said) {
			earlier = append(earlier, text)
		}
	}
	return earlier
}

// finalReply returns what the audience gets of the model's text, given the run's last event.
func (t *turn) finalReply(last *lifecycleEvent) tracker.Reply {
	r := &t.reply
	// The last event's reply is the one that OpenClaw would send, but a long one is cut there.
	asSent := t.IsWake() && last.Reply != "" && len(last.Reply) < terminalReplyLimit
	// After calls and no answer, OpenClaw asks the model once more, and only this event has what it said then.
	askedAgain := !t.IsWake() && !r.visible && last.Reply != ""
	if last.Disposition == "silent" && r.tags == nil || !r.read || asSent || askedAgain {
		t.noteReply(last.Reply)
	}
	if r.withheld {
		r.read, r.visible, r.words, r.said = true, false, "", nil
	}
	earlier := r.earlierAnswers()
	r.visible = r.visible || earlier != nil
	return tracker.Reply{
		Text: r.words, ForAgent: r.forAgent, Earlier: earlier, Tags: r.tags, Visible: r.visible,
		Unreadable: !r.read && last.Disposition == "visible", InSession: t.Audience.Channel == wire.Webchat,
	}
}

// replyBeforeFailure returns the answers that the chat had already got when the run failed or was stopped.
func (t *turn) replyBeforeFailure() tracker.Reply {
	r := &t.reply
	if sent, _ := t.Messages(); sent != nil {
		r.visible, r.words = false, ""
	}
	r.said = slices.DeleteFunc(r.said, func(text string) bool { return !t.sends.arrived(text) })
	shown := tracker.Reply{Earlier: r.earlierAnswers()}
	if t.sends.arrived(r.words) {
		shown.Text = r.words
	}
	shown.Visible = shown.Text != "" || shown.Earlier != nil
	return shown
}

// silent reports whether a text is empty or one of the words by which a model declines to speak.
func silent(text string) bool {
	switch strings.ToUpper(bounded.Text(strings.Trim(text, "*`_.! \n"), maxWord)) {
	case "", "NO_REPLY", "HEARTBEAT_OK", "ANNOUNCE_SKIP", "REPLY_SKIP":
		return true
	}
	return false
}

var (
	finalPart = regexp.MustCompile(`(?is)<final>(.*?)(?:</final>|$)`)
	// markup is a model's thinking, and OpenClaw's directives.
	markup = regexp.MustCompile(`(?is)<(?:think|thinking|thought)>.*?</(?:think|thinking|thought)>|</?final>|` +
		`\[\[\s*(?:reply_to|audio_as_voice|tts)[^\]]*\]\]`)
)

// withoutMarkup returns the words of a text that OpenClaw would show.
func withoutMarkup(text string) string {
	if strings.Contains(text, "<") || strings.Contains(text, "[[") { // the patterns are slow in Wasm
		if final := finalPart.FindStringSubmatch(text); final != nil {
			text = final[1]
		}
		text = markup.ReplaceAllString(text, "")
	}
	return strings.TrimSpace(text)
}
