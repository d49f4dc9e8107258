package hooks

import (
	"cmp"
	"slices"

	"kept/guest/wire"
)

// namedChat returns the chat that a hook's context names, as it is spelled there, or the zero Audience. It is direct
// only on evidence: the main session may serve groups too.
func namedChat(in *Envelope) wire.Audience {
	a := wire.Audience{Channel: in.Channel, Account: clip(in.Account), To: cmp.Or(in.Address, in.Chat), Thread: threadOf(in)}
	switch {
	case a.Channel == wire.Webchat:
		return wire.Audience{Channel: wire.Webchat, To: clip(in.Session), Direct: true}
	case a.Channel == "" || a.To == "" || a.To == a.Channel || slices.Contains(notChannels, a.Channel):
		return wire.Audience{}
	}
	// A run that no person began may be sent to another chat than its session's.
	if ofKey, named := wire.AudienceOfKey(in.Session); named && (in.Sender != "" || ofKey.Same(a)) {
		a.Direct = ofKey.Direct
	} else {
		a.Direct = a.IsWith(in.Sender)
	}
	return a
}

// chatOf returns the chat of a turn's hook, with the address that its messages came from.
func (g *Guest) chatOf(in *Envelope) wire.Audience {
	a := namedChat(in)
	if a.Channel == "" || a.Channel == wire.Webchat {
		return a
	}
	id, thread := a.Parts()
	known := g.knownChat(in, id)
	if known == nil {
		return a
	}
	// A turn's hook leaves out some kinds of thread, but never a topic that is part of the address.
	_, knownThread := known.address.Parts()
	_, topic := wire.Audience{Channel: a.Channel, To: known.address.To}.Parts()
	if thread == knownThread || thread == "" && topic == "" {
		a.To, a.Thread, a.Account = known.address.To, known.address.Thread, cmp.Or(a.Account, known.address.Account)
	}
	ofKey, named := wire.AudienceOfKey(in.Session)
	shared := known.group || known.address.IsShared() || named && !ofKey.Direct
	a.Direct = (a.Direct || known.address.Direct) && !shared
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
		if id, _ := t.audience.Parts(); id != "" {
			key := chatKey{channel: t.audience.Channel, id: id}
			g.speakers.put(key, keepLast(g.speakers.get(key), t, maxChats))
		}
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
	if chat := namedChat(in); chat.Channel != "" {
		// Some channels say that a command in a group is from its sender, and only "to" names the group.
		if to := (wire.Audience{Channel: chat.Channel, To: in.To}); chat.Direct && to.IsShared() {
			chat.To, chat.Direct = to.To, false
		}
		chat.Person = clip(in.Sender)
		command.Audience = &chat
	}
	return command
}
