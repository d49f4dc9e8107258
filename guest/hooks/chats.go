package hooks

import (
	"cmp"
	"slices"
	"strconv"

	"kept/guest/internal/bounded"
	"kept/guest/wire"
)

// Only the hook of an incoming message has a chat's real address. A turn's hooks give a bare id, which may be another:
// a Discord direct chat is "user:81" as an address, and its turns name the channel "1190". This file links the two.

// maxChats is how many of one person's chats, or one chat's turns, are remembered.
const maxChats = 8

// chatKey names a chat by its bare id, or a person.
type chatKey struct{ session, channel, id string }

// chat is a chat as its latest message gave it.
type chat struct {
	address wire.Audience
	group   bool // OpenClaw has said that it is one
	linked  bool // a person's turn has been tied to it
}

type incomingMessage struct {
	sessionIDs
	Channel      string  `from:"event.metadata.originatingChannel context.channelId" max:"word"`
	Account      string  `from:"context.accountId" max:"id"`
	Chat         string  `from:"event.metadata.originatingTo context.conversationId" max:"id"`
	From         string  `from:"event.from" max:"id"` // the chat again, as the address of the message's origin
	Sender       string  `from:"event.senderId event.metadata.senderId" max:"id"`
	Thread       string  `from:"event.threadId" max:"id"`
	ThreadNumber float64 `from:"event.threadId"`
}

// messageReceived notes the chat of the turn that is about to start.
func (g *Guest) messageReceived(in *incomingMessage) {
	address := wire.Audience{Channel: in.Channel, Account: bounded.ID(in.Account), To: in.Chat, Thread: threadID(in.Thread, in.ThreadNumber)}
	from := wire.Audience{Channel: in.Channel, To: in.From}
	address.Direct = address.IsWith(in.Sender) || from.IsWith(in.Sender)

	id, _ := address.Parts()
	key, writer := chatKey{in.Session, in.Channel, id}, chatKey{in.Session, in.Channel, in.Sender}
	c := cmp.Or(g.chats.Get(key), &chat{})
	c.address = address
	g.chats.Put(key, c)
	g.wroteIn.Put(writer, bounded.Append(g.wroteIn.Get(writer), c, maxChats))
	if in.Session != "" {
		g.session(in.Session).admittedAt = g.now
	}
}

// noteGroup takes OpenClaw's word that a person's latest message is from a group. It says so only of a group that has
// a name, so the lack of that word proves nothing.
func (g *Guest) noteGroup(in *dispatch) {
	if chats := g.wroteIn.Get(chatKey{in.Session, in.Channel, in.Sender}); in.IsGroup && len(chats) > 0 {
		chats[len(chats)-1].group = true
	}
}

// knownChat returns the chat that a turn's hook names by a bare id, or nil.
func (g *Guest) knownChat(in origin, id string) *chat {
	key := chatKey{in.session, in.channel, id}
	c := g.chats.Get(key)
	if in.sender == "" {
		return c
	}
	// A new id stands for the one chat in which its sender has written and has had no turn yet.
	wroteIn := slices.Clone(g.wroteIn.Get(chatKey{in.session, in.channel, in.sender}))
	if unlinked := slices.DeleteFunc(wroteIn, func(c *chat) bool { return c.linked }); c == nil && len(unlinked) == 1 {
		c = unlinked[0]
		g.chats.Put(key, c)
	}
	if c != nil {
		c.linked = true
	}
	return c
}

// threadID spells a thread, which a channel gives as a text or as a number.
func threadID(text string, number float64) string {
	if number != 0 {
		return strconv.FormatInt(int64(number), 10)
	}
	return text
}
