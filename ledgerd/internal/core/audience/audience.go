// Package audience stores the chat in which each commitment began, and decides who may be told about it.
//
// An address is stored among the erasable texts, under the id of its commitment or turn. No entry and no view refers to it, so
// it is in no receipt or export, and the views can be rebuilt without it.
package audience

import (
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/store"
)

// Audience is the people to whom one commitment is owed.
type Audience struct {
	// Chat has no Channel if it is not known. Messages then go to the operator.
	Chat wire.Audience `json:"chat"`
	// Spoken says that the agent has sent them a message since it last promised the work.
	Spoken bool `json:"spoken,omitempty"`
	// WroteAt is when a person last wrote there. It is updated only during a pause, or if quiet hours are set.
	WroteAt time.Time `json:"wroteAt,omitzero"`
}

// Known reports whether there is a chat.
func (a Audience) Known() bool {
	return a.Chat.Channel != ""
}

// OwnersChat is the owner's direct chat, whose address only the plugin knows.
var OwnersChat = wire.Audience{Owner: true, Direct: true}

// SameChat reports whether two addresses, either of which may be [OwnersChat], are one chat.
func SameChat(a, b wire.Audience) bool {
	return a.Same(b) || a == OwnersChat && b == OwnersChat
}

// Address returns the chat to which their messages are sent.
func (a Audience) Address() wire.Audience {
	if a.Known() {
		return a.Chat
	}
	return OwnersChat
}

func key(id string) string {
	return "audience/" + id
}

// Of returns a commitment's audience. One that was never recorded, or was erased, is the chat that its
// session key names, if that names one.
func Of(s view.State, c *commitment.Commitment) Audience {
	a, stored := store.Get[Audience](s.Tx, store.Texts, key(c.ID))
	if !stored {
		a.Chat, _ = wire.AudienceOfKey(c.Home().Conversation)
		a.Spoken = c.Terms.Requester != party.Operator // with no record, assume that the agent did write
	}
	return a
}

// Set stores the audience of a commitment or a turn.
func Set(s view.State, id string, a Audience) {
	s.Tx.Put(store.Texts, key(id), a)
}

// Copy gives a commitment the audience of the turn or the commitment that it came from, if one is stored.
func Copy(s view.State, from, to string) {
	if a, stored := store.Get[Audience](s.Tx, store.Texts, key(from)); stored {
		Set(s, to, Audience{Chat: a.Chat, WroteAt: a.WroteAt})
	}
}

// Forget deletes the audience of a commitment or a turn.
func Forget(s view.State, id string) {
	if s.Tx.Raw(store.Texts, key(id)) != nil {
		s.Tx.Delete(store.Texts, key(id))
	}
}

// OfTurn returns the chat in which a turn runs. It is the zero Audience if none is known.
func OfTurn(s view.State, turn string) wire.Audience {
	a, _ := store.Get[Audience](s.Tx, store.Texts, key(turn))
	return a.Chat
}

// NoteSpoken sets [Audience.Spoken] for a commitment.
func NoteSpoken(s view.State, c *commitment.Commitment, spoken bool) {
	if a := Of(s, c); a.Spoken != spoken {
		a.Spoken = spoken
		Set(s, c.ID, a)
	}
}

// NoteWritten records that a person has just written in a commitment's chat.
func NoteWritten(s view.State, c *commitment.Commitment, at time.Time) {
	a := Of(s, c)
	a.WroteAt = at
	Set(s, c.ID, a)
}

// OfWake returns where a wake-up's answer goes, which is nowhere if it is for another agent.
func OfWake(s view.State, c *commitment.Commitment) wire.Audience {
	if c.ForAnAgent() && !c.Relaying() {
		return wire.Audience{}
	}
	a := Of(s, c)
	if c.Kind().IsBroadcast() && !a.Known() { // no person waits, and the answers are the asker's own business
		return wire.Audience{}
	}
	chat := a.Address()
	chat.Person = "" // nobody wrote
	return chat
}
