package tracker

import (
	"slices"
	"strings"
	"time"

	"kept/guest/effect"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// Wake is the part of a [Turn] that Kept itself has started. Any other turn has the zero Wake.
type Wake struct {
	ID string
	// Challenge says that the agent is to check a claim. It is apart from Order, so that the limits of a challenge
	// still apply when that is lost.
	Challenge bool
	// Order is nil if the daemon gave it to an earlier tracker.
	Order *WakeOrder

	needless bool // the daemon has since said that the work does not need it
	// lastEvent is the turn's last event, while it waits for the reader or for its answer to be sent.
	lastEvent *wire.Event
	held      bool // its answer is not sent until the reader has answered
}

// WakeOrder is what the daemon's rules have said of a wake-up's answer. [wire.Wake] explains the fields.
type WakeOrder struct {
	Audience                                    wire.Audience
	MayBeGiven, AfterJob, MayBeQuiet, Challenge bool
	LooksOnly                                   bool
	LeastDelay                                  time.Duration
}

func (w *Wake) order() WakeOrder {
	if w.Order == nil {
		return WakeOrder{}
	}
	return *w.Order
}

// WokenBy makes the turn a wake-up.
func (t *Turn) WokenBy(w Wake) {
	t.Trigger, t.Wake, t.Audience = wire.TriggerWake, w, w.order().Audience
}

// IsWake reports whether Kept started the turn.
func (t *Turn) IsWake() bool {
	return t.Wake.ID != ""
}

// ChallengeRefusal says why an agent that is checking its claim may not make a call, and is empty if it may. The agent
// must not do a second time what cannot be undone. A call with no effect is one of Kept's, or wraps calls that are checked too.
func (t *Turn) ChallengeRefusal(class effect.Class) string {
	if t.Wake.order().LooksOnly && class.Effect != "" && class.Effect != effect.Looks && class.Effect != effect.Plans {
		return "while you check a call's values you may only look. If something must be put right, offer that to the person in your reply."
	}
	if class.Effect == "" || class.Harmless {
		return ""
	}
	return "while you check a claim you may only look, test and write local files. Kept does not know this call to be one of those. " +
		"If it is needed, offer it to the person in your reply."
}

// sendingNeedsReading reports whether the reader's ending may decide that a wake-up's answer is not sent. Any other answer
// is sent while the reader reads it.
func (t *Turn) sendingNeedsReading() bool {
	return t.speech.reply.Tags == nil || t.mayStallAgain()
}

// answerWake completes the last event of a wake-up. If there is an answer to send, the event waits until that is done,
// since the daemon closes no commitment on an answer that did not arrive.
func (tr *Tracker) answerWake(t *Turn, e *wire.Event) Next {
	s, reply := &t.speech, t.speech.reply
	e.Endings, e.Replied = t.endings(), s.messaged
	if !t.Incognito {
		e.Answer = strings.Clone(bounded.Text(s.text, wire.MaxText))
	}
	switch {
	case (reply.Text == "" || slices.Contains(s.messages, reply.Text)) && !reply.Unreadable, t.Wake.needless:
	case t.isOnlyForKept(e.Endings):
		if t.Wake.order().Challenge {
			e.Answer = ""
		}
	case reply.InSession:
		e.Replied = true
	case tr.stallsAgain(t, e.Endings):
		e.Withheld = true
	case t.Audience.Channel != "":
		t.Wake.lastEvent = e
		return Next{Send: true, Text: reply.Text}
	case t.Wake.Order == nil: // so its audience is not known
		e.Undelivered = true
	case reply.Unreadable:
		e.Answer = "(the plugin may not read conversations, so the answer is only in the agent's session)"
	}
	tr.Report(*e)
	return Next{}
}

// AnswerSent takes the result of a [Next.Send], and reports the wake-up's end.
func (tr *Tracker) AnswerSent(t *Turn, arrived bool) {
	last := t.Wake.lastEvent
	if last == nil || t.Wake.held {
		return
	}
	t.Wake.lastEvent = nil
	last.Replied = last.Replied || arrived
	last.Undelivered = !last.Replied
	tr.Report(*last)
	if arrived { // Undelivered is enough for the daemon to raise an alert
		tr.ReplyDelivered(t, observed.OK)
	}
}

// ReplyDelivered reports whether a turn's reply reached its chat.
func (tr *Tracker) ReplyDelivered(t *Turn, outcome observed.Outcome) {
	e := t.Event(wire.ReplyDelivered)
	e.Outcome = outcome
	tr.Report(e)
}
