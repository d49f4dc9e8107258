package hooks

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// OpenClaw reports each message that it sends, but not which answer that was. It may name neither the run nor the
// session, and it sends notices of its own between the answers. This file ties each send to its answer, by their words.

const (
	// markLength is how many bytes of letters at each end of an answer are stored to recognize it.
	markLength = 24
	// maxEarly is how many sends a running turn remembers: the last ones.
	maxEarly = 32
	// sendingMs is how long after a turn's end a message may still be its reply.
	sendingMs = 10_000
	// The hook unsentHook comes unsentMs after a message that went out while an answer was still to come.
	unsentHook = "answer_unsent"
	unsentMs   = 30_000
)

// send is one message that OpenClaw has sent, or has failed to send.
type send struct {
	letters string
	ok      bool
	// symbol is the symbol that it begins with, or 0. OpenClaw's own notices have one: "↪️ Model Fallback: …".
	symbol rune
	// likely says that it may be taken for the turn's next answer, even if the words differ.
	likely bool
	// ofRun says that the hook named the run, so that it is no later message to the same chat.
	ofRun bool
	// unscheduled says that it contains OpenClaw's note that no reminder was scheduled.
	unscheduled bool
}

// answer is one text of the model that the chat should get. A long one may go in several sends.
type answer struct {
	first, last  string // its first and last letters, which are empty if the guest may not read it
	begun, whole bool
	symbol       rune // as for a send
	// recognizable says that its send could not be mistaken for a notice.
	recognizable bool
}

func answerOf(text string) answer {
	all := letters(text)
	first, last := all[:min(len(all), markLength)], all[max(len(all)-markLength, 0):]
	return answer{first: strings.Clone(first), last: strings.Clone(last), symbol: leadingSymbol(text), recognizable: all != ""}
}

func leadingSymbol(text string) rune {
	if lead, _ := utf8.DecodeRuneInString(text); text != "" && unicode.Is(unicode.So, lead) {
		return lead
	}
	return 0
}

// letters leaves out what a channel's formatting may change: "**Done**, Ann!" gives "DoneAnn".
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// begins reports whether the send contains the beginning of an answer. A very short answer must be the send's own
// beginning, or "ok" would be found in any notice.
func (s send) begins(a answer) bool {
	if len(a.first) < markLength {
		return a.first != "" && strings.HasPrefix(s.letters, a.first)
	}
	return strings.Contains(s.letters, a.first)
}

// sends is what is known of the sending of one turn's reply.
type sends struct {
	// answers is what the chat should get, once the turn has ended, and early the sends that came before that.
	answers []answer
	early   []send
	// delivery is how they went, and reported is that as the daemon last got it.
	delivery, reported observed.Outcome
	// unscheduled says that an answer was sent with OpenClaw's note that no reminder was scheduled.
	unscheduled  bool
	reminderLine lineState
	// excused says that OpenClaw has sent something in place of an answer. resend is set while Kept has one to send again.
	excused bool
	resend  *resend
}

// arrived reports whether a text was sent with success while the turn ran.
func (r *sends) arrived(text string) bool {
	a := answerOf(text)
	return slices.ContainsFunc(r.early, func(s send) bool { return s.ok && s.begins(a) })
}

type sentMessage struct {
	runIDs
	Success *bool  `from:"event.success"`
	Channel string `from:"context.channelId" max:"word"`
	Account string `from:"context.accountId" max:"id"`
	Chat    string `from:"event.to" max:"id"`
	Reply   string `from:"event.content" max:"sent"`
	Error   string `from:"event.error" max:"name"`
}

func (g *Guest) messageSent(in *sentMessage) {
	if in.Success == nil {
		return
	}
	s := send{
		letters: letters(in.Reply), ok: *in.Success, unscheduled: strings.Contains(in.Reply, unscheduledNote),
		symbol: leadingSymbol(in.Reply), ofRun: in.Run != "",
	}
	t, placed := g.sender(s, in)
	if t == nil && s.ok && s.ofRun && in.Session != "" && g.records(in.agent()) { // OpenClaw's queue had it from an earlier boot
		g.tracker.ChatChanged(g.named(&in.sessionIDs), namedChat(origin{session: in.Session, channel: in.Channel, chat: in.Chat}), wire.Reached)
	}
	if t == nil || t.IsWake() || !g.records(t.Agent) {
		return
	}
	s.likely = placed && t.reply.final && s.symbol == 0
	if s.likely || t.expects(s) {
		g.endAwaited(t, true)
	}
	if s.ok && placed {
		g.noteReportSent(t, in)
	}
	if !t.Ended() {
		s.letters = strings.Clone(bounded.Text(s.letters, wire.MaxText))
		t.sends.early = bounded.Append(t.sends.early, s, maxEarly)
		return
	}
	if s.ok && placed && g.awaitsExcuse(t) {
		g.excuse(t, s)
		return
	}
	if g.holdForResend(t, s, in) {
		return
	}
	soon := g.within(t.endedAt, sendingMs)
	t.sends.count(s, soon)
	if soon && t.lacksAnswer() {
		g.out.Await = t.await(unsentHook, unsentMs)
	}
	g.reportDelivery(t)
}

// answerUnsent fails a reply whose chat got other messages, and no word of the answer. When Telegram refuses an answer
// that was to replace a preview, OpenClaw reports no failure.
func (g *Guest) answerUnsent(in *runIDs) {
	if t := g.find(in); t != nil && t.lacksAnswer() {
		t.sends.delivery = observed.Failed
		g.reportDelivery(t)
	}
}

// lacksAnswer is false after a use of the message tool, since OpenClaw may then rightly drop the final text.
// It is false in webchat too, which reports no sends.
func (t *turn) lacksAnswer() bool {
	_, messaged := t.Messages()
	return t.inChat() && t.sends.delivery == "" && !messaged &&
		slices.ContainsFunc(t.sends.answers, func(a answer) bool { return a.recognizable && !a.begun })
}

// sender returns the turn that a send is most likely from. placed is false if only the chat speaks for that turn.
func (g *Guest) sender(s send, in *sentMessage) (t *turn, placed bool) {
	if in.Run != "" {
		return g.find(&in.runIDs), true
	}
	// When Telegram turns a live preview into the answer, the hook names only the chat.
	chat, _ := wire.Audience{Channel: in.Channel, To: in.Chat}.Parts()
	turns := g.speakers.Get(chatKey{channel: in.Channel, id: chat})
	if session := g.sessions.Get(bounded.ID(in.Session)); session != nil && session.latest != nil {
		turns = slices.DeleteFunc([]*turn{session.previous, session.latest}, func(t *turn) bool { return t == nil })
	}
	if len(turns) == 0 {
		return nil, false
	}
	for _, t := range slices.Backward(turns) {
		if t.expects(s) {
			return t, true
		}
	}
	t = turns[len(turns)-1]
	if i := slices.IndexFunc(turns, g.awaitsDelivery); i >= 0 { // replies go out in order
		t = turns[i]
	} else if i := slices.IndexFunc(turns, g.awaitsExcuse); i >= 0 && g.within(turns[i].endedAt, sendingMs) {
		t = turns[i]
	}
	return t, in.Session != "" || !g.settings.ConversationAccess && g.awaitsDelivery(t)
}

// expects reports whether a send begins an answer that has not been sent yet.
func (t *turn) expects(s send) bool {
	answers := t.sends.answers
	if answers == nil {
		answers = t.ownAnswers()
	}
	return slices.ContainsFunc(answers, func(a answer) bool { return !a.begun && s.begins(a) })
}

// ownAnswers is the model's texts that OpenClaw is to send. It does not send again what the message tool has sent.
func (t *turn) ownAnswers() (answers []answer) {
	sent, _ := t.Messages()
	for _, text := range append(t.reply.earlierAnswers(), t.reply.words) {
		if text != "" && !slices.Contains(sent, text) {
			answers = append(answers, answerOf(text))
		}
	}
	return answers
}

// awaitSends fixes the answers of a turn that is ending, and counts the sends that came before that. replied says that
// the model has said something, though its words may not be known.
func (t *turn) awaitSends(replied bool) {
	r := &t.sends
	r.answers = t.ownAnswers()
	if _, messaged := t.Messages(); r.answers == nil && messaged && (!t.reply.visible || t.reply.words != "") {
		r.delivery = observed.OK
	} else if r.answers == nil && replied {
		r.answers = []answer{{}}
	}
	for _, s := range r.early {
		r.count(s, true)
	}
}

// count takes one send. The reply has failed once a send of any answer has, and is delivered once each answer is.
// A send that is not soon after the turn's end counts only if its words are an answer's.
func (r *sends) count(s send, soon bool) {
	if !r.take(s, soon) {
		return
	}
	r.unscheduled = r.unscheduled || s.ok && s.unscheduled
	switch {
	case !s.ok:
		r.delivery = observed.Failed
	case r.delivery == "" && !slices.ContainsFunc(r.answers, func(a answer) bool { return !a.begun }):
		r.delivery = observed.OK
	}
}

// take marks the answers that a send is part of, and reports whether there are any.
func (r *sends) take(s send, soon bool) (taken bool) {
	for i := range r.answers {
		if a := &r.answers[i]; !a.begun && s.begins(*a) {
			a.begun, a.whole, taken = true, strings.Contains(s.letters, a.last), true
			s.letters = strings.Replace(s.letters, a.first, "", 1) // two answers may begin alike
		} else if s.symbol != 0 && s.symbol == a.symbol { // it may be this answer, which another plugin has rewritten
			a.recognizable = false
		}
	}
	if taken || !s.likely {
		return taken
	}
	// It is a later part of an answer, or an answer that another plugin has rewritten.
	i := slices.IndexFunc(r.answers, func(a answer) bool { return !a.begun || !a.whole && soon })
	if i >= 0 {
		a := &r.answers[i]
		a.whole = !a.begun || strings.Contains(s.letters, a.last)
		a.begun = true
	}
	return i >= 0 || s.ofRun
}

// reportDelivery tells the daemon of a change in how the reply's sends went.
func (g *Guest) reportDelivery(t *turn) {
	r := &t.sends
	if r.delivery != r.reported {
		r.reported = r.delivery
		g.tracker.ReplyDelivered(t.Turn, r.delivery)
		g.settleTurn(t)
	}
	if r.unscheduled && r.reminderLine == notAsked {
		r.reminderLine = asking
		g.out.Await = t.await(reminderHook, 0)
	}
}

// awaitsDelivery reports whether the turn's reply is probably still on its way to a chat.
func (g *Guest) awaitsDelivery(t *turn) bool {
	return t.Ended() && t.inChat() && t.sends.answers != nil && t.sends.delivery == "" && t.sends.resend == nil &&
		g.within(t.endedAt, sendingMs)
}
