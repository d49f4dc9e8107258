package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/reading"
	"kept/guest/wire"
)

// A wake-up's runId is the key that the plugin chose for it, so any instance of the guest knows its turn.
const (
	wakePrefix      = "kept-wake:"
	newWorkSuffix   = ":work"
	challengeSuffix = ":challenge"
	unsentSuffix    = ":unsent"
)

// OpenClaw fails one of the two turns if a message and a wake-up are on their way to the model together. So a
// wake-up waits while a session is busy, and for a while after a message comes or a turn ends. A message waits
// for a wake-up that is starting, behind which OpenClaw would queue it anyway. These are the longest waits.
const (
	admissionMs = 5000
	quietMs     = 1000
	startingMs  = 8000
)

// terminalReplyLimit is the length at which OpenClaw cuts the reply in a run's last event, in UTF-16 units.
const terminalReplyLimit = 4000

// wakeOrder is what the daemon said about a wake-up's answer.
type wakeOrder struct {
	audience                                    wire.Audience
	mayBeGiven, afterJob, mayBeQuiet, challenge bool
}

// wake says where a wake-up runs, or that it must wait.
func (g *Guest) wake(in *Envelope, out *Answer) {
	run := Run{SessionKey: cmp.Or(g.longKeys.get(in.Session), in.Session), IdempotencyKey: wakePrefix + in.Wake}
	if agent := agentOf(in); in.Session == wire.MainConversation(agent) {
		run.SessionKey = g.mainKey(agent)
	}
	s := g.session(run.SessionKey)
	if in.Dropped {
		s.wakingAt = 0
		return
	}
	if s.busy(in.At) && !in.Urgent {
		out.Busy = true
		return
	}
	s.wakingAt = in.At
	if in.NewWork {
		run.IdempotencyKey += newWorkSuffix
	}
	if in.Challenge {
		run.IdempotencyKey += challengeSuffix
	}
	run.UnsentKey = run.IdempotencyKey + unsentSuffix
	out.Run = &run
	g.wakes.put(in.Wake, &wakeOrder{
		mayBeGiven: in.MayBeGiven, afterJob: in.AfterJob, mayBeQuiet: in.MayBeQuiet, challenge: in.Challenge,
		audience: wire.Audience{
			Channel: in.Channel, Account: in.Account, To: in.Chat, Thread: in.Thread,
			Direct: in.Direct, Owner: in.Owner != nil && *in.Owner,
		},
	})
}

func (s *session) busy(now int64) bool {
	// A job's report that is being sent may make the wake-up needless.
	return s.latest != nil && (!s.latest.ended || s.latest.reports != nil && s.latest.awaitsDelivery(now)) ||
		within(s.admittedAt, now, admissionMs) || within(s.wakingAt, now, startingMs) || within(s.endedAt, now, quietMs)
}

func within(since, now, ms int64) bool {
	return since != 0 && now >= since && now-since < ms
}

// beforeDispatch holds a message back while a wake-up in its session is young and has not ended.
func (g *Guest) beforeDispatch(in *Envelope, out *Answer) {
	g.noteGroup(in)
	if s := g.sessions.get(clip(in.Session)); s != nil {
		out.Busy, s.admittedAt = within(s.wakingAt, in.At, startingMs), in.At
		if s.latest != nil && !s.latest.ended {
			s.latest.reply.steered = true
		}
	}
}

// answerWake completes the last event of a wake-up. If there is an answer to send, that event waits for the host to
// send it, since the daemon closes nothing that did not arrive.
func (t *turn) answerWake(in *Envelope, e *wire.Event, out *Answer) {
	r := &t.reply
	e.Endings = t.endings()
	if !t.incognito {
		e.Answer = strings.Clone(cut(r.heard, wire.MaxText))
	}
	unread := !r.read && in.Disposition == "visible" // the operator lets the guest read no conversation
	e.Replied = r.messaged
	switch {
	case (r.words == "" || slices.Contains(r.sent, r.words)) && !unread, t.dropped:
	case t.needsNoMessage(e.Endings):
		if t.order != nil && t.order.challenge {
			e.Answer = ""
		}
	case t.audience.Channel == wire.Webchat: // the session is the audience, and has the reply
		e.Replied = true
	case t.audience.Channel != "":
		out.Send = &Send{Agent: t.agent, Audience: t.audience, Text: r.words, Session: in.Session, Run: in.Run}
		t.last = e
		return
	case t.order == nil: // another instance of the guest was told where it goes
		e.Undelivered = true
	case unread:
		e.Answer = "(the plugin may not read conversations, so the answer is only in the agent's session)"
	}
	out.Events = append(out.Events, *e)
}

// endings is the reply's tags or, with none, what its words say. Words that would keep the reply from the person count
// only where the daemon has said that they can be true. Otherwise they are the result.
func (t *turn) endings() []wire.Ending {
	ending, order := t.reply.Ending, cmp.Or(t.order, &wakeOrder{})
	unbelievable := ending == reading.Nothing && !order.mayBeQuiet || ending == reading.Stands && !order.challenge
	if t.reply.tags != nil || ending == "" || unbelievable {
		return t.reply.tags
	}
	return []wire.Ending{{Is: string(ending), Untagged: true}}
}

// needsNoMessage reports whether each ending of the reply is a word to Kept, and none to the person. After a
// challenge, so are words that neither correct anything nor follow a change.
func (t *turn) needsNoMessage(endings []wire.Ending) bool {
	order := cmp.Or(t.order, &wakeOrder{})
	unchanged := order.challenge && order.mayBeQuiet && !t.calls.Changed() && !t.reply.Foreign && !t.reply.Admits && t.reply.Promises == nil
	for _, ending := range endings {
		switch reading.Ending(ending.Is) {
		case reading.Nothing, reading.Withdrawn:
		case reading.Earlier, reading.Stands:
			if !order.mayBeGiven && !order.challenge {
				return false
			}
		default:
			if !unchanged || !ending.Untagged || ending.Is != string(reading.Result) {
				return false
			}
		}
	}
	return len(endings) > 0 || unchanged
}

// delivery is the host's word on an [Answer.Send] or a [wire.Notice].
func (g *Guest) delivery(in *Envelope, out *Answer) {
	arrived := in.Success != nil && *in.Success
	outcome := map[bool]wire.Outcome{true: wire.OK, false: wire.Failed}[arrived]
	if in.Notice != "" {
		out.Events = append(out.Events, wire.Event{Kind: wire.NoticeSent, Notice: in.Notice, Seen: wire.Seen{Outcome: outcome}})
		return
	}
	t := g.find(in)
	if t == nil || t.last == nil || t.reply.question != nil {
		return
	}
	t.last.Replied = t.last.Replied || arrived
	t.last.Undelivered = !t.last.Replied
	out.Events = append(out.Events, *t.last)
	if arrived { // of a failure the daemon alerts by itself
		delivered := t.event(wire.ReplyDelivered)
		delivered.Outcome = outcome
		out.Events = append(out.Events, delivered)
	}
	t.last = nil
}

// guardMessage refuses a call of the message tool that would show a tag or, in a wake-up, reach the wrong chat.
// With no target that tool writes to whoever wrote last.
func (t *turn) guardMessage(in *Envelope) *Result {
	switch {
	case in.Tool != "message":
	case findTags(in.Reply) != nil:
		return refuse("a [[kept: …]] tag belongs only at the end of a wake-up's own reply. Send the message without it.")
	case t.wake != "" && hasNoTarget(in) && !t.route.Same(t.audience):
		return refuse("with no target it would go to whoever wrote last, who is not the one waiting. " +
			"Put the words in your reply instead, and Kept delivers them.")
	}
	return nil
}
