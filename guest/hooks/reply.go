package hooks

import (
	"slices"
	"strings"
	"time"

	"kept/guest/claim"
	"kept/guest/promise"
	"kept/guest/reading"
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

	// sent is what it so said, of which the first overtaken were followed by more work.
	sent      []string
	overtaken int
	// sending says that the gateway has begun to send the model's own text, and withheld that it will not. While that
	// is open, awaited is the run's last event.
	sending, withheld bool
	awaited           *Envelope

	// words is its final text without tags and markup, if a person hears it, and heard is all that is read. tags is
	// those of a wake-up.
	words, heard string
	tags         []wire.Ending
	reading.Reading
	doneClaims []claim.Claim
	// memory is the session's before this turn, and question what the reader has been asked and has yet to answer.
	memory   claim.Memory
	question *reading.Question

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
		r.read, r.visible, r.words = true, false, ""
	}
	if t.isHeard() {
		r.readHeard()
	}
	if r.messaged && !r.visible && t.wake == "" {
		r.delivery = wire.OK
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

// replySending takes off a reply any tag that a model has copied from a wake-up. OpenClaw's note that nothing was
// scheduled is true enough, unless Kept has an exact time.
func (g *Guest) replySending(in *Envelope, out *Answer) {
	out.Hide = findTags(in.Reply)
	t := g.replying(in)
	if t == nil {
		return
	}
	t.reply.sending = t.reply.sending || in.Action != "tool"
	g.endAwaited(t, true, in, out)
	if !t.ended && t.isHeard() { // some paths send the reply before the run's last event
		t.reply.readHeard()
	}
	exact := slices.IndexFunc(t.reply.Promises, func(p promise.Promise) bool { return p.When.Exact() })
	switch {
	case exact >= 0 && g.settings.CatchPromises && t.zone != nil:
		now := time.UnixMilli(in.At).In(t.zone)
		out.Strip, out.Instead = reminderNote, dueLine(t.reply.Promises[exact].When.Due(now), now)
	case t.setDeadline:
		out.Strip = reminderNote
	}
}

// dueLine tells the person which time Kept has read, so that a wrong one can be put right.
func dueLine(due, now time.Time) string {
	layout := "15:04 on Mon 2 Jan"
	if due.YearDay() == now.YearDay() && due.Year() == now.Year() {
		layout = "15:04"
	}
	return "Kept: due at " + due.Format(layout) + "."
}

func (g *Guest) messageSent(in *Envelope, out *Answer) {
	t := g.replying(in)
	if t != nil {
		g.endAwaited(t, true, in, out)
	}
	if t != nil && in.Run == "" && t.previous != nil && t.previous.awaitsDelivery(in.At) { // replies go out in order
		t = t.previous
	}
	if t != nil && t.wake == "" && in.Success != nil && *in.Success {
		t.reportSent(in, out)
	}
	if t == nil || t.wake != "" || !t.reply.final || in.Success == nil || t.reply.delivery == wire.Failed {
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
