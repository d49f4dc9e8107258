package hooks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kept/guest/wire"
)

// inboundKey names a chat as the turn hooks do, which give its bare id alone.
type inboundKey struct{ session, channel, chat string }

// messageReceived notes how the channel spells the chat of the turn that is about to start.
func (g *Guest) messageReceived(in *Envelope) {
	address := wire.Audience{Channel: in.Channel, Account: clip(in.Account), To: in.Chat, Thread: threadOf(in)}
	chat, _ := address.Parts()
	g.inbound.put(inboundKey{session: in.Session, channel: in.Channel, chat: chat}, address)
	if in.Session != "" {
		g.session(in.Session).admittedAt = in.At
	}
}

func threadOf(in *Envelope) string {
	if in.ThreadNumber != 0 {
		return strconv.FormatInt(int64(in.ThreadNumber), 10)
	}
	return in.Thread
}

// chatOf returns the chat that a hook's context names, or the zero Audience.
func (g *Guest) chatOf(in *Envelope) wire.Audience {
	a := wire.Audience{Channel: in.Channel, Account: clip(in.Account), To: cmp.Or(in.Address, in.Chat), Thread: threadOf(in)}
	switch {
	case a.Channel == wire.Webchat:
		return wire.Audience{Channel: wire.Webchat, To: clip(in.Session), Direct: true}
	case a.Channel == "" || a.To == "" || a.To == a.Channel || slices.Contains(notChannels, a.Channel):
		return wire.Audience{}
	}
	chat, thread := a.Parts()
	exact := g.inbound.get(inboundKey{session: in.Session, channel: a.Channel, chat: chat})
	if _, exactThread := exact.Parts(); exact.To != "" && (thread == "" || thread == exactThread) {
		a.To, a.Thread, a.Account = exact.To, exact.Thread, cmp.Or(a.Account, exact.Account)
	}
	// A group has a session of its own, unless all chats share the global one.
	named, isChat := wire.AudienceOfKey(in.Session)
	a.Direct = named.Direct || !isChat && (!g.settings.GlobalScope || strings.EqualFold(chat, strings.TrimPrefix(in.Sender, "+")))
	return a
}

// notChannels is what OpenClaw puts in the place of a channel for a run that no chat began.
var notChannels = []string{"heartbeat", "cron", "cron-event", "exec-event", "webhook", "none", "last"}

// noteAudience works out whom a turn speaks to. A wake-up is given its audience, and a sub-agent has its parent's.
func (g *Guest) noteAudience(t *turn, in *Envelope) {
	if t.wake != "" {
		t.route = cmp.Or(t.route, g.chatOf(in))
		return
	}
	if t.audience.Channel == "" && t.parent == "" {
		t.audience = g.chatOf(in)
		if t.audience.Channel != "" && t.trigger == wire.TriggerUser && in.Source+in.SourceSession == "" {
			t.audience.Person = clip(in.Sender)
			if t.audience.Channel == wire.Webchat {
				t.audience.Person = wire.Webchat // over HTTP nobody is named
			}
		}
	}
	if in.Owner != nil && t.audience.Person != "" {
		t.audience.Owner = *in.Owner
	}
}

// tellAudience puts the turn's audience in an event, if the daemon has not been told it as it now is.
func (t *turn) tellAudience(e *wire.Event) {
	if t.audience != t.reported || e.Kind == wire.TurnCompleted && t.audience != (wire.Audience{}) {
		t.reported = t.audience
		e.Audience = new(t.audience)
	}
}

func (g *Guest) chatCommand(in *Envelope) *wire.ChatCommand {
	agent := agentOf(in)
	command := &wire.ChatCommand{
		Agent: agent, Conversation: g.conversation(agent, in.Session), Args: in.Args, Owner: in.Owner != nil && *in.Owner,
	}
	if chat := g.chatOf(in); chat.Channel != "" {
		chat.Person = clip(in.Sender)
		command.Audience = &chat
	}
	return command
}
