package hooks

import (
	"cmp"
	"slices"

	"kept/guest/internal/bounded"
	"kept/guest/wire"
)

// origin is what a hook says of the chat and the person that a turn or a command comes from.
type origin struct {
	session, channel, account, chat, thread, sender string
	// owner says whether the sender is the gateway's owner, if that is known.
	owner *bool
	// relayed says that OpenClaw wrote the message, for a tool or another session.
	relayed bool
}

// namedChat returns the chat that a hook's context names, as it is spelled there, or the zero Audience. It is direct
// only on evidence: the main session may serve groups too.
func namedChat(in origin) wire.Audience {
	a := wire.Audience{Channel: in.channel, Account: bounded.ID(in.account), To: in.chat, Thread: in.thread}
	switch {
	case a.Channel == wire.Webchat:
		return wire.Audience{Channel: wire.Webchat, To: bounded.ID(in.session), Direct: true}
	case a.Channel == "" || a.To == "" || a.To == a.Channel || slices.Contains(notChannels, a.Channel):
		return wire.Audience{}
	}
	// A run that no person began may be sent to another chat than its session's.
	if ofKey, named := wire.AudienceOfKey(in.session); named && (in.sender != "" || ofKey.Same(a)) {
		a.Direct = ofKey.Direct
	} else {
		a.Direct = a.IsWith(in.sender)
	}
	return a
}

// chatOf returns the chat of a turn's hook, with the address that its messages came from.
func (g *Guest) chatOf(in origin) wire.Audience {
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
	ofKey, named := wire.AudienceOfKey(in.session)
	shared := known.group || known.address.IsShared() || named && !ofKey.Direct
	a.Direct = (a.Direct || known.address.Direct) && !shared
	return a
}

// notChannels is what OpenClaw puts in the place of a channel for a run that no chat began.
var notChannels = []string{"heartbeat", "cron", "cron-event", "exec-event", "webhook", "none", "last"}

// noteAudience works out whom a turn speaks to. A wake-up is given its audience, and a sub-agent has its parent's.
func (g *Guest) noteAudience(t *turn, in origin) {
	if t.IsWake() {
		t.lastChat = cmp.Or(t.lastChat, g.chatOf(in))
		return
	}
	if t.Audience.Channel == "" && !t.HasParent() {
		t.Audience = g.chatOf(in)
		if id, _ := t.Audience.Parts(); id != "" {
			key := chatKey{channel: t.Audience.Channel, id: id}
			g.speakers.Put(key, bounded.Append(g.speakers.Get(key), t, maxChats))
		}
		if t.Audience.Channel != "" && t.Trigger == wire.TriggerUser && !in.relayed {
			t.Audience.Person = bounded.ID(in.sender)
			if t.Audience.Channel == wire.Webchat {
				t.Audience.Person = wire.Webchat // over HTTP nobody is named
			}
		}
	}
	if in.owner != nil && t.Audience.Person != "" {
		t.Audience.Owner = *in.owner
	}
}

// isTrue reads a boolean that a hook may leave out.
func isTrue(b *bool) bool {
	return b != nil && *b
}

// typedCommand is /kept, as somebody typed it in a chat.
type typedCommand struct {
	sessionIDs
	Args         string  `from:"context.args" max:"text"`
	Channel      string  `from:"context.channel" max:"word"`
	Account      string  `from:"context.accountId" max:"id"`
	Chat         string  `from:"context.from context.to" max:"id"`
	To           string  `from:"context.to" max:"id"`
	Thread       string  `from:"context.messageThreadId" max:"id"`
	ThreadNumber float64 `from:"context.messageThreadId"`
	Sender       string  `from:"context.senderId" max:"id"`
	Owner        *bool   `from:"event.owner"`
}

func (g *Guest) chatCommand(in *typedCommand) {
	agent := in.agent()
	g.out.Command = &wire.ChatCommand{Agent: agent, Conversation: g.conversation(agent, in.Session), Args: in.Args, Owner: isTrue(in.Owner)}
	chat := namedChat(origin{
		session: in.Session, channel: in.Channel, account: in.Account, chat: in.Chat, thread: threadID(in.Thread, in.ThreadNumber), sender: in.Sender,
	})
	if chat.Channel == "" {
		return
	}
	// Some channels say that a command in a group is from its sender, and only "to" names the group.
	if to := (wire.Audience{Channel: chat.Channel, To: in.To}); chat.Direct && to.IsShared() {
		chat.To, chat.Direct = to.To, false
	}
	chat.Person = bounded.ID(in.Sender)
	g.out.Command.Audience = &chat
}
