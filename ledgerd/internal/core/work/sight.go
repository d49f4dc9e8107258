package work

import (
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// MaySee reports whether the caller may be shown c's words.
func (by Caller) MaySee(s writer.Snapshot, c *commitment.Commitment) bool {
	return c.Involves(by.Agent) && by.MaySeeOnChannel(s, c)
}

// MaySeeOnChannel is [Caller.MaySee] for work that need not be the caller's, as on a channel.
func (by Caller) MaySeeOnChannel(s writer.Snapshot, c *commitment.Commitment) bool {
	switch {
	case by.Contested || by.lostItsChat(s):
		return false
	case by.Identity != entry.Claimed:
		return by.Viewer(s).MaySee(s.State, c)
	case roster.MayRunInGateway(s.State, by.Agent):
		// Such an agent serves many chats, and Kept does not know in which one this answer will be read.
		return by.Program && !audience.Of(s.State, c).Known()
	case by.TurnUnknown(s):
		// A model may have invented this agent name, and a model in another chat may invent the same one. So show only work
		// that somebody else gave to the name: a real outside agent must read that to do it.
		return c.Terms.Requester != by.Agent && (c.Kind().Posted || c.ForAnAgent())
	}
	return true
}

// MaySeeClaimed is [Caller.MaySee] for work that the caller has just taken from a channel. An agent must read a queue's item to
// do it. So it sees an item from any chat, if its own reply goes to the operator or to nobody.
func (by Caller) MaySeeClaimed(s writer.Snapshot, c *commitment.Commitment) bool {
	fromQueue := c.Route.Channel != party.Channel(by.Agent)
	return by.MaySee(s, c) || fromQueue && by.Identity != entry.Claimed && !by.lostItsChat(s) && by.Viewer(s).Private()
}

// TurnUnknown reports whether the call may come from a gateway's turn, but Kept cannot tell which turn or chat.
func (by Caller) TurnUnknown(s writer.Snapshot) bool {
	return by.Contested || by.lostItsChat(s) ||
		by.Identity == entry.Claimed && !by.Program && roster.HasGateway(s.State, party.Site(by.Agent))
}

// lostItsChat reports whether the event that named the chat of the caller's turn may be in a gap.
func (by Caller) lostItsChat(s writer.Snapshot) bool {
	t := s.Turn(by.Turn)
	return t != nil && t.Gap && audience.OfTurn(s.State, t.ID) == wire.Audience{}
}
