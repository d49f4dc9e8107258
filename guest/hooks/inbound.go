package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// No hook says which turn deals with a person's message. OpenClaw may start one for it, queue it, steer it into a turn that is
// running, merge it with others, or let another plugin handle it. This file follows each message until that is settled.

const (
	// maxInbound is how many messages are followed at once. Past that the oldest is let go.
	maxInbound = 256
	// The hook sweepHook comes each sweepMs while any message is followed.
	sweepHook = "sweep"
	sweepMs   = 30_000
	// A message is let go idleMs after its turn's end, or after that long in the queue of an idle session. One that OpenClaw has
	// not reported on may be waiting for a free lane, and gets unreportedMs.
	idleMs       = 60_000
	unreportedMs = 10 * 60_000
)

// inbound is a person's message that OpenClaw has admitted.
type inbound struct {
	id, hostID, session string
	chat                wire.Audience
	text                string
	at                  int64
	queued              bool  // OpenClaw has put it in its session's queue
	turn                *turn // that has taken it
}

// admit begins to follow a message. A command is not followed, since most get no turn.
func (g *Guest) admit(in *dispatch) {
	if !g.settings.ConversationAccess || in.Message == "" || in.Session == "" || !g.records(in.agent()) {
		return
	}
	chat, text := g.chatOfMessage(in), strings.TrimSpace(in.Text)
	if words := strings.Fields(strings.ReplaceAll(bounded.Text(text, maxWord), "@", " ")); strings.HasPrefix(text, "/") {
		if words[0] == "/new" || words[0] == "/reset" {
			g.stop(&in.sessionIDs, chat)
		}
		return
	}
	m := &inbound{id: g.tracker.MessageID(chat, in.Message), hostID: in.Message, session: in.Session, chat: chat, text: text, at: g.now}
	if chat.Channel == "" || slices.ContainsFunc(g.inbound, func(other *inbound) bool { return other.id == m.id }) {
		return
	}
	g.tracker.ChatChanged(g.named(&in.sessionIDs), chat, wire.Admitted, wire.Inbound{ID: m.id})
	if g.inbound = append(g.inbound, m); len(g.inbound) > maxInbound {
		oldest := g.inbound[0]
		g.settle(func(m *inbound) bool { return m == oldest })
	}
	if !g.within(g.sweptAt, 2*sweepMs) {
		g.awaitSweep()
	}
}

// chatOfMessage prefers the address that message_received has just given, which has the thread.
func (g *Guest) chatOfMessage(in *dispatch) wire.Audience {
	chat := namedChat(origin{session: in.Session, channel: in.Channel, account: in.Account, chat: cmp.Or(in.Chat, in.Sender), sender: in.Sender})
	if chat.Channel == wire.Webchat {
		chat.Person = wire.Webchat
		return chat
	}
	if chats := g.wroteIn.Get(chatKey{in.Session, in.Channel, in.Sender}); len(chats) > 0 {
		known := chats[len(chats)-1].address
		known.Direct = known.Direct || chat.Direct
		chat = known
	}
	chat.Direct, chat.Person = chat.Direct && !in.IsGroup, bounded.ID(in.Sender)
	return chat
}

// takeMessages gives a person's turn the waiting messages that its prompt has. If the prompt has none as it was written, as
// with a voice note, the turn is for its chat's oldest.
func (g *Guest) takeMessages(t *turn, prompt string) {
	if t.Audience.Person == "" {
		return
	}
	var waiting, quoted []*inbound
	for _, m := range g.inbound {
		if m.turn == nil && m.session == t.key.session && m.chat.Same(t.Audience) {
			if waiting = append(waiting, m); m.text != "" && strings.Contains(prompt, m.text) {
				quoted = append(quoted, m)
			}
		}
	}
	if quoted == nil {
		quoted = waiting[:min(len(waiting), 1)]
	}
	for _, m := range quoted {
		g.take(t, m)
	}
}

func (g *Guest) take(t *turn, m *inbound) {
	m.turn, t.Request.MustAnswer = t, !g.allowsSilence(m.chat)
	g.tracker.MessageTaken(t.Turn, m.id, m.text)
	if m.text = ""; !t.Request.MustAnswer {
		g.settleTurn(t)
	}
}

func (g *Guest) allowsSilence(chat wire.Audience) bool {
	allowed, set := g.settings.QuietGroups[chat.Channel]
	return !chat.Direct && (allowed || !set && g.settings.QuietGroups[""])
}

// settle stops following the messages that are over.
func (g *Guest) settle(over func(*inbound) bool) {
	g.inbound = slices.DeleteFunc(g.inbound, func(m *inbound) bool {
		if !over(m) {
			return false
		}
		g.tracker.MessageSettled(m.id)
		return true
	})
}

func (g *Guest) settleTurn(t *turn) {
	g.settle(func(m *inbound) bool { return m.turn == t })
}

// settleEnded follows a turn's end. Its messages stay in flight only while an answer is on its way to a channel.
func (g *Guest) settleEnded(t *turn) {
	if t.Request.Lack() == observed.NoAnswer && t.Audience.Channel == wire.Webchat { // which shows an error, and reports no sends
		g.tracker.HostAnswered(t.Turn, observed.ToldOfFailure)
	}
	if !g.awaitsDelivery(t) || t.Request.Lack() == observed.NoAnswer {
		g.settleTurn(t)
	}
}

// awaitsExcuse reports whether OpenClaw may yet tell the chat that a turn has failed or has no answer.
func (g *Guest) awaitsExcuse(t *turn) bool {
	unsent := slices.ContainsFunc(t.sends.answers, func(a answer) bool { return !a.whole })
	return t.Request.Lack() == observed.NoAnswer && !t.sends.excused && !unsent && g.within(t.endedAt, idleMs)
}

// excuse takes a send that follows a turn which said nothing. One with no words is a picture or a sound that a tool made.
func (g *Guest) excuse(t *turn, s send) {
	t.sends.excused = true
	if s.letters == "" {
		g.tracker.HostAnswered(t.Turn, observed.SentMedia)
	} else {
		g.tracker.HostAnswered(t.Turn, observed.ToldOfFailure)
	}
}

// processedMessage is OpenClaw's diagnostic event at the end of a message's dispatch. For a queued message that is before its turn.
type processedMessage struct {
	timed
	Session string `from:"event.sessionKey" max:"key"`
	Message string `from:"event.messageId" max:"id"`
	Outcome string `from:"event.outcome" max:"word"`
	Reason  string `from:"event.reason" max:"word"`
	Channel string `from:"event.channel" max:"word"`
	Chat    string `from:"event.chatId" max:"id"`
}

func (g *Guest) messageProcessed(in *processedMessage) {
	if ids := (sessionIDs{Session: in.Session}); in.Reason == "fast_abort" && g.records(ids.agent()) {
		g.stop(&ids, namedChat(origin{session: in.Session, channel: in.Channel, chat: in.Chat, sender: in.Chat}))
		return
	}
	i := slices.IndexFunc(g.inbound, func(m *inbound) bool { return m.session == in.Session && m.hostID == in.Message })
	if i < 0 || g.inbound[i].turn != nil || in.Reason == "duplicate" {
		return
	}
	m, latest := g.inbound[i], g.session(in.Session).latest
	running := latest != nil && !latest.Ended()
	behind := running || slices.ContainsFunc(g.inbound[:i], func(other *inbound) bool { return other.session == m.session })
	switch {
	case in.Reason == "active_run_injected" && running && latest.Audience.Person != "":
		g.take(latest, m)
	case in.Outcome == "completed" && in.Reason == "" && behind:
		m.queued = true
	default: // another plugin has handled it, or OpenClaw has itself answered or refused it
		g.settle(func(other *inbound) bool { return other == m })
	}
}

// stop takes a person's stop, or their new session. OpenClaw empties the queue then.
func (g *Guest) stop(in *sessionIDs, chat wire.Audience) {
	named := g.named(in)
	if named.Conversation != wire.MainConversation(named.Agent) { // which alone serves several chats
		chat = wire.Audience{}
	}
	g.tracker.ChatChanged(named, chat, wire.Stopped)
	g.settle(func(m *inbound) bool { return m.session == in.Session && m.queued && m.turn == nil })
}

func (g *Guest) awaitSweep() {
	g.sweptAt, g.out.Await = g.now, &Await{Hook: sweepHook, Ms: sweepMs}
}

// sweep lets go of the messages whose end no hook has reported, or the next restart would be blamed for them.
func (g *Guest) sweep(*runIDs) {
	g.settle(func(m *inbound) bool {
		s := g.session(m.session)
		idle := (s.latest == nil || s.latest.Ended()) && !g.within(s.endedAt, idleMs)
		if m.turn != nil {
			return m.turn.Ended() && m.turn.sends.resend == nil && !g.within(m.turn.endedAt, idleMs)
		}
		return idle && !g.within(m.at, map[bool]int64{true: idleMs, false: unreportedMs}[m.queued])
	})
	if g.sweptAt = 0; len(g.inbound) > 0 {
		g.awaitSweep()
	}
}
