package tracker

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// maxRequestText is how much of what a person wrote to one turn is held in memory, in bytes.
const maxRequestText = 4 << 10

// Request is what the adapter knows of how a turn stands to a person's message. It sets the fields as it learns them.
type Request struct {
	// MustAnswer says that the host has admitted the message, in a chat that does not allow silence.
	MustAnswer bool
	// Reacted says that the turn has answered with a reaction.
	Reacted bool
	// Yielded says that the turn has ended to wait for a job, and that the person expects a result to follow.
	Yielded bool
	// CutOff says that the host has ended the turn in order to restart, and Resumes that this turn goes on with such a one.
	CutOff, Resumes bool

	text string // the messages that it took, as they were written
	lack observed.Lack
}

// Lack is what a turn that has ended has left undone of its request, as far as the tracker can tell.
func (r *Request) Lack() observed.Lack { return r.lack }

// MessageID names a person's message. id is the host's, which is unique in its chat.
func (tr *Tracker) MessageID(chat wire.Audience, id string) string {
	return deriveID(tr.settings.Gateway+tr.settings.Secret, chat.Channel+"/"+chat.Account+"/"+chat.To, id)
}

// ChatChanged reports what has happened in a chat outside any turn. cause is one such as [wire.Admitted].
func (tr *Tracker) ChatChanged(in Session, chat wire.Audience, cause string, messages ...wire.Inbound) {
	e := wire.Event{Kind: wire.ChatChanged, Agent: in.Agent, Conversation: in.Conversation, Audience: &chat}
	e.Cause, e.Inbound = cause, messages
	tr.Report(e)
}

// MessageTaken ties an admitted message to the turn that deals with it. A turn may take several.
func (tr *Tracker) MessageTaken(t *Turn, id, text string) {
	if !strings.Contains(t.message, text) { // it was steered into the turn
		t.message = bounded.Text(t.message+"\n\n"+text, wire.MaxText+maxRequestText)
	}
	t.Request.text = bounded.Text(strings.TrimSpace(t.Request.text+"\n\n"+text), maxRequestText)
	tr.reportMessage(wire.Inbound{ID: id, Turn: t.ID})
}

// MessageSettled says that an admitted message has had its answer, or needs none.
func (tr *Tracker) MessageSettled(id string) {
	tr.reportMessage(wire.Inbound{ID: id, Settled: true})
}

// reportMessage adds to an event that is going anyway, if there is one.
func (tr *Tracker) reportMessage(m wire.Inbound) {
	if tr.out.Events == nil {
		tr.Report(wire.Event{Kind: wire.ChatChanged})
	}
	last := &tr.out.Events[len(tr.out.Events)-1]
	last.Inbound = append(last.Inbound, m)
}

// addLack says in a turn's last event what its request still lacks.
func (tr *Tracker) addLack(t *Turn, reply Reply, e *wire.Event) {
	r := &t.Request
	answered := reply.Text != "" || reply.Unreadable || t.speech.messaged || r.Reacted
	switch {
	case t.outcome == observed.Aborted || t.Audience.Person == "" && !t.IsWake():
	case r.CutOff && r.MustAnswer:
		r.lack = observed.Interrupted
	case r.Yielded && t.outcome == observed.OK:
		r.lack = observed.NoResult
	case r.MustAnswer && !answered:
		r.lack = observed.NoAnswer
	case t.outcome == observed.OK && t.leavesSteps():
		r.lack = observed.StepsLeft
	}
	if e.Lack, e.Progress = r.lack, t.progress(); r.lack != "" {
		e.Request = tr.request(t)
	}
}

// requestText is what a person wrote to the turn, or "" if nobody did.
func (tr *Tracker) requestText(t *Turn) string {
	switch trim := tr.settings.TrimPrompt; {
	case t.Audience.Person == "":
		return ""
	case t.Request.text == "" && trim != nil:
		return trim(t.message)
	}
	return cmp.Or(t.Request.text, t.message)
}

// HostAnswered reports a message that the host has sent for a turn which said nothing. cause says what it was, such as
// [observed.ToldOfFailure].
func (tr *Tracker) HostAnswered(t *Turn, cause string) {
	e := t.Event(wire.ReplyDelivered)
	e.Outcome, e.Cause = observed.OK, cause
	tr.Report(e)
	tr.requests = slices.DeleteFunc(tr.requests, func(r *remembered) bool { return r.turn == t.ID && r.unanswered })
}

// Resending reports that the host has given up on sending a turn's answer, and that the adapter will send it once more.
// [Tracker.ReplyDelivered] then says how that went.
func (tr *Tracker) Resending(t *Turn) {
	e := t.Event(wire.ReplyDelivered)
	e.Outcome, e.Cause, e.Audience = observed.Failed, string(observed.SendFailed), &t.Audience
	tr.Report(e)
}
