package tracker

import (
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// Next is what the host must still do for a turn that has ended.
type Next struct {
	// Question is for the reader, with [reading.Instructions]. Its answer goes to [Tracker.ReaderAnswered].
	// Model is the only one that may be asked.
	Question, Model string
	// Send asks for a wake-up's answer to be sent to its audience, and then for [Tracker.AnswerSent]. Text is that
	// answer. If it is empty, the reply may not be read, and is to be sent as it is.
	Send bool
	Text string
}

// TurnEnded is called once, when the host will make no more attempts at the turn. It reads the turn's promises and
// claims. If the turn did not end well, reply has only the answers that were already sent.
func (tr *Tracker) TurnEnded(t *Turn, outcome observed.Outcome, reply Reply) (next Next) {
	e := t.boundary(wire.TurnCompleted)
	t.outcome, e.Outcome, e.Reports = outcome, outcome, t.reportIDs()
	var question string
	switch {
	case outcome == observed.OK:
		question = tr.readReply(t, reply, &e)
		tr.moveCursor(t)
	case (t.speech.messages != nil || reply.Visible) && !t.IsWake():
		question = tr.readReply(t, reply, &e)
	}
	t.ended = true
	tr.addLack(t, reply, &e)
	tr.noteHistory(t, reply)
	t.speech.Remember(&tr.session(t.Session).memory, t.calls)
	tr.reportJobsLeft(t)
	tr.rememberRequest(t)
	switch {
	case !t.IsWake() || outcome != observed.OK:
		tr.Report(e)
	case question != "" && t.sendingNeedsReading():
		e.Rereading, t.Wake.lastEvent, t.Wake.held = false, &e, true
	default:
		next = tr.answerWake(t, &e)
	}
	if question == "" {
		tr.forgetTexts(t)
		return next
	}
	next.Question, next.Model = question, tr.readerModel(t)
	return next
}

// readReply completes a turn's last event, and returns the question for the reader, if it is to be asked.
func (tr *Tracker) readReply(t *Turn, reply Reply, e *wire.Event) (question string) {
	s := &t.speech
	s.reply, s.memory = reply, tr.session(t.Session).memory
	if t.SpeaksToPerson() {
		s.read()
	}
	e.Replied = reply.Visible || reply.Unreadable || s.messaged
	tr.addReading(t, e)
	isQuoted := func(c claim.Claim) bool { return c.Sentence != "" }
	if !t.MayGoBack || !slices.ContainsFunc(slices.Concat(e.Claims, e.DoneClaims), isQuoted) {
		question = tr.askReader(t)
	}
	if t.opened {
		e.Excerpt = tr.excerpt(t, s.text)
	}
	e.Rereading = question != ""
	return question
}

// moveCursor marks the messages in the turn's briefing as read. A heartbeat's briefing does not count.
func (tr *Tracker) moveCursor(t *Turn) {
	if t.cursor != nil && t.Trigger != wire.TriggerHeartbeat && *t.cursor != tr.cursors[t.Agent] {
		tr.cursors[t.Agent] = *t.cursor
		tr.remember().Cursors = map[string]int64{t.Agent: *t.cursor}
	}
}

// forgetTexts frees the texts of a turn that has ended.
func (tr *Tracker) forgetTexts(t *Turn) {
	tr.rememberRequest(t)
	t.Request.text, t.plan = "", nil
	tr.transcribed = slices.DeleteFunc(tr.transcribed, func(other *Turn) bool { return other == t })
	t.message, t.transcript, t.speech = "", transcript{}, speech{messaged: t.speech.messaged}
}

// excerpt is the beginning of a text on one line, if the operator wants excerpts stored.
func (tr *Tracker) excerpt(t *Turn, text string) string {
	if !tr.settings.Excerpts || t.Incognito {
		return ""
	}
	words := []rune(strings.Join(strings.Fields(bounded.Text(text, 8*wire.MaxConversation)), " "))
	if len(words) > wire.MaxConversation {
		words = append(words[:wire.MaxConversation-1], '…')
	}
	return string(words)
}

// request is the excerpt of the message that began a turn, if a person wrote that.
func (tr *Tracker) request(t *Turn) string {
	if !tr.settings.Excerpts {
		return ""
	}
	return tr.excerpt(t, tr.requestText(t))
}
