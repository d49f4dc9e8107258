package hooks

import (
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/reading"
	"kept/guest/wire"
)

// unheard are the triggers of turns whose reply is no word to a person.
var unheard = []string{wire.TriggerHeartbeat, wire.TriggerSubagent, wire.TriggerInternal}

// reply is what the guest keeps of a turn's last words.
type reply struct {
	read          bool // its text was seen
	final         bool // the model has finished, so what is sent now is the reply
	attemptFailed bool
	visible       bool
	messaged      bool // the turn spoke through the message tool

	// sent is what it so said, of which the first overtaken were followed by more work.
	sent      []string
	overtaken int
	// steered says that a message came while the turn ran. It may then answer several times, and said is all those texts.
	steered bool
	said    []string
	// withheld says that the gateway will not send the model's own text. While that is open, awaited is the run's last event.
	withheld bool
	awaited  *Envelope

	// words is its final text without tags and markup, if a person hears it, and heard is all that is read. tags is
	// those of a wake-up.
	words, heard string
	tags         []wire.Ending
	reading.Reading
	doneClaims []claim.Claim
	// memory is the session's before this turn, and question what the reader has been asked and has yet to answer.
	memory   claim.Memory
	question *reading.Question

	// answers is what the chat should get, once the turn has ended, and early the sends that came before that.
	answers            []answer
	early              []send
	delivery, reported wire.Outcome
	// unscheduled says that an answer was sent with OpenClaw's note that no reminder was scheduled.
	unscheduled  bool
	reminderLine lineState
}

// attemptEnded notes the reply of one attempt. The run may yet try again, so nothing is reported.
func (g *Guest) attemptEnded(in *Envelope, out *Answer) {
	t := g.turn(in, out)
	if t == nil || t.ended {
		return
	}
	t.reply.final, t.reply.attemptFailed = true, in.StopReason == "error"
	if t.reply.attemptFailed || in.StopReason == "aborted" {
		in.Reply = ""
	}
	t.readReply(in.Reply)
}

func (t *turn) readReply(text string) {
	r := &t.reply
	words, tags := cutTags(text)
	words = withoutMarkup(words)
	r.read, r.visible = strings.TrimSpace(text) != "", !silent(words)
	r.words, r.tags = "", nil
	if t.wake != "" {
		r.tags = tags
	}
	if r.visible && t.isHeard() {
		r.words = strings.TrimSpace(strings.TrimSuffix(words, "NO_REPLY"))
	}
}

// isHeard reports whether the turn speaks to a person.
func (t *turn) isHeard() bool {
	relaysNews := t.trigger == wire.TriggerHeartbeat && t.reports != nil
	return !t.toAgent && (!slices.Contains(unheard, t.trigger) || relaysNews)
}

// silent reports whether a text is empty or one of the words by which a model declines to speak.
func silent(text string) bool {
	switch strings.ToUpper(cut(strings.Trim(text, "*`_.! \n"), maxWord)) {
	case "", "NO_REPLY", "HEARTBEAT_OK", "ANNOUNCE_SKIP", "REPLY_SKIP":
		return true
	}
	return false
}

// reportReply completes the last event of a turn that ended well.
func (g *Guest) reportReply(t *turn, in *Envelope, e *wire.Event, out *Answer) {
	r := &t.reply
	// The last event's reply is the one that OpenClaw would send, but a long one is cut there.
	asSent := t.wake != "" && in.Reply != "" && len(in.Reply) < terminalReplyLimit
	if in.Disposition == "silent" && r.tags == nil || !r.read || asSent {
		t.readReply(in.Reply)
	}
	if r.withheld {
		r.read, r.visible, r.words, r.said = true, false, "", nil
	}
	r.visible = r.visible || r.earlierAnswers() != nil
	if t.isHeard() {
		r.readHeard()
	}
	e.Replied = r.visible || r.messaged || !r.read && in.Disposition == "visible"
	r.memory = g.session(t.session).memory
	g.reportReading(t, e)
	g.askReader(t, in, out)
	if t.opened {
		e.Excerpt = g.excerpt(t, r.heard)
	}
	e.Rereading = out.Read != nil && t.wake == ""
}
