package hooks

import (
	"regexp"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// OpenClaw reports a send as failed only once it will not try again. It does not try again at all if the connection broke in
// the middle, or the channel answered with a server's error. Kept then sends the answer itself, once.

const (
	// The hook resendHook comes resendMs after the failure, in which a channel may still send the answer in another form.
	resendHook = "resend"
	resendMs   = 5000
	// staleMs is the age at which an answer is no longer sent.
	staleMs = 60 * 60_000
)

// hopeless matches the errors after which a second send cannot work, or would repeat what has arrived.
var hopeless = regexp.MustCompile(`(?i)\b40[0-4]\b|forbidden|blocked|bad request|not.found|partial`)

// resend is an answer that Kept is to send again.
type resend struct {
	text  string
	begun bool
}

// holdForResend takes a send for a turn that has ended, and reports whether the resend has dealt with it.
func (g *Guest) holdForResend(t *turn, s send, in *sentMessage) bool {
	r := t.sends.resend
	sentTo, _ := wire.Audience{Channel: in.Channel, To: in.Chat}.Parts()
	switch own, _ := t.Audience.Parts(); {
	case sentTo != own: // one session may serve many chats, and no other chat's words may join this answer
		return r != nil
	case r != nil && !r.begun && s.ok && s.begins(answerOf(r.text)):
		g.resent(t, true)
	case r != nil && !r.begun && !s.ok: // another part of the answer
		r.text = bounded.Text(r.text+"\n\n"+in.Reply, maxReply)
	case r == nil && !s.ok && g.mayResend(t, s, in):
		t.sends.resend, g.out.Await = &resend{text: strings.Clone(in.Reply)}, t.await(resendHook, resendMs)
		g.tracker.Resending(t.Turn)
	default:
		return r != nil
	}
	return true
}

func (g *Guest) mayResend(t *turn, s send, in *sentMessage) bool {
	isAnswer := t.expects(s) && t.sends.reported == ""
	return isAnswer && t.Audience.Person != "" && g.within(t.endedAt, staleMs) && !hopeless.MatchString(in.Error)
}

func (g *Guest) resendDue(in *runIDs) {
	if t := g.find(in); t != nil && t.sends.resend != nil && !t.sends.resend.begun {
		t.sends.resend.begun = true
		g.out.Send = &Send{Agent: t.Agent, Audience: t.Audience, Text: t.sends.resend.text, Session: in.Session, Run: in.Run}
	}
}

// resent ends the resend. The turn's reply is then delivered, or has failed for good.
func (g *Guest) resent(t *turn, arrived bool) {
	t.sends.resend, t.sends.answers, t.sends.delivery = nil, []answer{}, observed.Failed
	if arrived {
		t.sends.delivery = observed.OK
	}
	g.reportDelivery(t)
}
