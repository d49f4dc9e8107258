package hooks

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kept/guest/wire"
)

// OpenClaw reports each message that it sends, but not which answer that was. It may name neither the run nor the
// session, and it sends notices of its own between the answers. This file ties each send to its answer, by their words.

const (
	// markLength is how many bytes of letters at each end of an answer are kept to recognize it.
	markLength = 24
	// maxEarly is how many sends a running turn remembers: the last ones.
	maxEarly = 32
)

// send is one message that OpenClaw has sent, or has failed to send.
type send struct {
	letters string
	ok      bool
	// notice says that it begins with a symbol, as OpenClaw's own lines do: "↪️ Model Fallback: …".
	notice bool
	// likely says that it may be taken for the turn's next answer, even if the words differ.
	likely bool
	// ofRun says that the hook named the run, so that it is no later message to the same chat.
	ofRun bool
	// unscheduled says that it holds OpenClaw's note that no reminder was scheduled.
	unscheduled bool
}

// answer is one text of the model that the chat should get. A long one may go in several sends.
type answer struct {
	first, last  string // its first and last letters, which are empty if the guest may not read it
	begun, whole bool
}

func answerOf(text string) answer {
	all := letters(text)
	return answer{first: strings.Clone(all[:min(len(all), markLength)]), last: strings.Clone(all[max(len(all)-markLength, 0):])}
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

// begins reports whether the send holds the beginning of an answer. A very short answer must be the send's own
// beginning, or "ok" would be found in any notice.
func (s send) begins(a answer) bool {
	if len(a.first) < markLength {
		return a.first != "" && strings.HasPrefix(s.letters, a.first)
	}
	return strings.Contains(s.letters, a.first)
}

func (g *Guest) messageSent(in *Envelope, out *Answer) {
	if in.Success == nil {
		return
	}
	lead, _ := utf8.DecodeRuneInString(in.Reply)
	s := send{
		letters: letters(in.Reply), ok: *in.Success, unscheduled: strings.Contains(in.Reply, unscheduledNote),
		notice: in.Reply != "" && unicode.Is(unicode.So, lead), ofRun: in.Run != "",
	}
	t, placed := g.sender(s, in)
	if t == nil || t.wake != "" || !g.records(t.agent) {
		return
	}
	s.likely = placed && t.reply.final && !s.notice
	if s.likely || t.reply.expects(s) {
		g.endAwaited(t, true, in, out)
	}
	if s.ok && placed {
		t.reportSent(in, out)
	}
	if !t.ended {
		s.letters = strings.Clone(cut(s.letters, wire.MaxText))
		t.reply.early = keepLast(t.reply.early, s, maxEarly)
		return
	}
	t.reply.judge(s, within(t.endedAt, in.At, sendingMs))
	t.reportDelivery(out)
}

// sender returns the turn that a send is most likely from. placed is false if only the chat speaks for that turn.
func (g *Guest) sender(s send, in *Envelope) (t *turn, placed bool) {
	if in.Run != "" {
		return g.find(in), true
	}
	// When Telegram turns a live preview into the answer, the hook names only the chat.
	chat, _ := wire.Audience{Channel: in.Channel, To: in.Chat}.Parts()
	turns := g.speakers.get(chatKey{channel: in.Channel, id: chat})
	if session := g.sessions.get(clip(in.Session)); session != nil && session.latest != nil {
		turns = slices.DeleteFunc([]*turn{session.latest.previous, session.latest}, func(t *turn) bool { return t == nil })
	}
	if len(turns) == 0 {
		return nil, false
	}
	for _, t := range slices.Backward(turns) {
		if t.reply.expects(s) {
			return t, true
		}
	}
	t = turns[len(turns)-1]
	if i := slices.IndexFunc(turns, func(t *turn) bool { return t.awaitsDelivery(in.At) }); i >= 0 { // replies go out in order
		t = turns[i]
	}
	return t, in.Session != "" || !g.settings.ConversationAccess && t.awaitsDelivery(in.At)
}

// expects reports whether a send begins an answer that has not been sent yet.
func (r *reply) expects(s send) bool {
	answers := r.answers
	if answers == nil {
		answers = r.ownAnswers()
	}
	return slices.ContainsFunc(answers, func(a answer) bool { return !a.begun && s.begins(a) })
}

func (r *reply) ownAnswers() (answers []answer) {
	for _, text := range append(r.earlierAnswers(), r.words) {
		// OpenClaw does not send again what the message tool has sent.
		if text != "" && !slices.Contains(r.sent, text) {
			answers = append(answers, answerOf(text))
		}
	}
	return answers
}

// awaitSends fixes the answers of a turn that has ended, and judges the sends that came before that.
func (r *reply) awaitSends(replied bool) {
	r.answers = r.ownAnswers()
	if r.answers == nil && r.messaged && (!r.visible || r.words != "") {
		r.delivery = wire.OK
	} else if r.answers == nil && replied {
		r.answers = []answer{{}}
	}
	for _, s := range r.early {
		r.judge(s, true)
	}
	r.early = nil
}

// judge takes one send. The reply has failed once a send of any answer has, and is delivered once each answer is.
// A send that is not soon after the turn's end counts only if its words are an answer's.
func (r *reply) judge(s send, soon bool) {
	if !r.take(s, soon) {
		return
	}
	r.unscheduled = r.unscheduled || s.ok && s.unscheduled
	switch {
	case !s.ok:
		r.delivery = wire.Failed
	case r.delivery == "" && !slices.ContainsFunc(r.answers, func(a answer) bool { return !a.begun }):
		r.delivery = wire.OK
	}
}

// take marks the answers that a send is part of, and reports whether there are any.
func (r *reply) take(s send, soon bool) (taken bool) {
	for i := range r.answers {
		if a := &r.answers[i]; !a.begun && s.begins(*a) {
			a.begun, a.whole, taken = true, strings.Contains(s.letters, a.last), true
			s.letters = strings.Replace(s.letters, a.first, "", 1) // two answers may begin alike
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
func (t *turn) reportDelivery(out *Answer) {
	r := &t.reply
	if r.delivery != r.reported {
		r.reported = r.delivery
		e := t.event(wire.ReplyDelivered)
		e.Outcome = r.delivery
		out.Events = append(out.Events, e)
	}
	if r.unscheduled && r.reminderLine == notAsked {
		r.reminderLine = asking
		out.Await = t.await(reminderHook, 0)
	}
}
