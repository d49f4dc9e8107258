package hooks

import (
	"slices"
	"strings"

	"kept/guest/promise"
	"kept/guest/wire"
)

// reminderNote is how OpenClaw begins the paragraph that it adds to a promise with no cron job.
const reminderNote = "Note: I did not schedule a reminder"

// unheard are the triggers of turns whose reply is no word to a person.
var unheard = []string{wire.TriggerHeartbeat, wire.TriggerSubagent, wire.TriggerInternal}

// reply is what the guest keeps of a turn's last words.
type reply struct {
	read          bool // its text was seen
	final         bool // the model has finished, so what is sent now is the reply
	attemptFailed bool
	visible       bool
	messaged      bool // the turn spoke through the message tool
	promise       *wire.Promise
	answer        string

	delivery, reported wire.Outcome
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
	text = strings.TrimSpace(text)
	r := &t.reply
	r.read, r.visible, r.promise, r.answer = text != "", !silent(text), nil, ""
	if !r.visible || slices.Contains(unheard, t.trigger) {
		return
	}
	if p, ok := promise.Detect(text); ok {
		r.promise = &wire.Promise{When: p.When}
		if !t.incognito {
			r.promise.Sentence = strings.Clone(cut(p.Sentence, wire.MaxText))
		}
	} else if t.newWork {
		r.answer = strings.Clone(cut(text, wire.MaxText))
	}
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
func (g *Guest) reportReply(t *turn, in *Envelope, e *wire.Event) {
	r := &t.reply
	if in.Disposition == "silent" || !r.read {
		t.readReply(in.Reply)
	}
	e.Replied = r.visible || r.messaged || !r.read && in.Disposition == "visible"
	e.Answer, e.Promise = r.answer, g.spokenPromise(t)
	e.Backed = g.settings.CatchPromises && r.promise != nil && e.Promise == nil
}

// spokenPromise returns the reply's promise if nothing backs it. In a wake-up only the daemon can tell
// whether a commitment does.
func (g *Guest) spokenPromise(t *turn) *wire.Promise {
	if !g.settings.CatchPromises || t.backing.automatic() || t.backing.commitments > 0 && t.wake == "" {
		return nil
	}
	return t.reply.promise
}

// replySending takes OpenClaw's note off a reply that a commitment backs.
func (g *Guest) replySending(in *Envelope, out *Answer) {
	if t := g.replying(in); t != nil && (t.backing.commitments > 0 || g.spokenPromise(t) != nil) {
		out.Strip = reminderNote
	}
}

func (g *Guest) messageSent(in *Envelope, out *Answer) {
	t := g.replying(in)
	if t == nil || !t.reply.final || in.Success == nil || t.reply.delivery == wire.Failed {
		return
	}
	// Without a runId, only the first message after a reply is taken for that reply.
	if in.Run == "" && (t.reply.delivery != "" || !t.reply.visible) {
		return
	}
	t.reply.delivery = wire.Failed
	if *in.Success {
		t.reply.delivery = wire.OK
	}
	t.reportDelivery(out)
}

// replying returns the turn that an outgoing message belongs to, or nil.
func (g *Guest) replying(in *Envelope) *turn {
	t := g.find(in)
	if s := g.sessions.get(clip(in.Session)); in.Run == "" && s != nil {
		t = s.latest
	}
	if t == nil || !g.records(t.agent) {
		return nil
	}
	return t
}

// reportDelivery waits for the turn's end, which on some paths follows the delivery.
func (t *turn) reportDelivery(out *Answer) {
	if r := &t.reply; t.ended && r.delivery != r.reported {
		r.reported = r.delivery
		e := t.event(wire.ReplyDelivered)
		e.Outcome = r.delivery
		out.Events = append(out.Events, e)
	}
}
