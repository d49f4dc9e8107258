package commitment

import (
	"slices"

	"kept/ledgerd/internal/ledger/entry"
)

// Kind is how the rules treat the commitments of one origin. Rules ask a Kind, and never compare origins.
type Kind struct {
	Origin entry.Origin
	// Name is what a person calls it, and Opening is the first line of its story, with field names in braces.
	Name, Opening string

	// Begins is what it waits for once it is opened. Wakes is why its holder is then woken, if at all.
	Begins WaitOn
	Wakes  entry.WakeReason

	// Promise says that it is work which somebody promised or asked for, and so can be asked for again.
	Promise bool
	// AskedOfOthers says that the agent which opens it does not do it, and is told how it ends.
	AskedOfOthers bool
	// Posted says that a COMMAND on its holder's channel opens it.
	Posted bool
	// PersonWaits says that a person waits for it even if their chat is not known. A wake-up's reply is then its result.
	PersonWaits bool
	// ReadFromWords says that Kept read its task and time from a reply, so later words may move it.
	ReadFromWords bool
	// Punctual says that its wake-up goes out in quiet hours and in a pause too.
	Punctual bool
	// NoGrace says that it ends at its deadline, with no wake-up for that and no alert.
	NoGrace bool
	// ChecksClaim says that its task is a claim which the tool calls do not support. The work is to check that claim.
	ChecksClaim bool
	// Request says that its task is a person's message, which its turn left unmet. [Lack] says how.
	Request bool
	// Vote says that it is a question to agents, or one agent's answer. It is not scored, and raises no alert when it expires.
	Vote bool
}

var kinds = []Kind{
	{
		Origin: entry.FromTurn, Name: "Work in a turn", Opening: "{actor} began work in a turn",
		Begins: InTurn,
	},
	{
		Origin: entry.FromSelf, Name: "The agent's own commitment", Opening: "{actor} committed, due {due}",
		Begins: Owed, Promise: true,
	},
	{
		Origin: entry.FromCommand, Name: "Work that was asked for", Opening: "{actor} asked {obligor}, due {due}",
		Begins: Owed, Wakes: entry.WakeNew, Promise: true, AskedOfOthers: true, Posted: true,
	},
	{
		Origin: entry.FromSpeech, Name: "A promise in a reply", Opening: "{actor} promised in a reply, due {due}",
		Begins: Owed, Promise: true, PersonWaits: true, ReadFromWords: true,
	},
	{
		Origin: entry.FromRequest, Name: "A person's request", Opening: "{actor} still owes an answer to a message",
		Begins: Owed, Promise: true, PersonWaits: true, Request: true,
	},
	{
		Origin: entry.FromJob, Name: "A scheduled job", Opening: "{actor} set a job that is to deliver {due}",
		Begins: Owed, Promise: true, PersonWaits: true, Punctual: true,
	},
	{
		Origin: entry.FromClaim, Name: "A claim in a reply", Opening: "{actor} made a claim that is {verdict}",
		Begins: Owed, Wakes: entry.WakeChallenge, NoGrace: true, ChecksClaim: true,
	},
	{
		Origin: entry.FromBroadcast, Name: "A question to other agents", Opening: "{actor} put a question to other agents, due {due}",
		Begins: OnBallots, AskedOfOthers: true, Vote: true,
	},
	{
		Origin: entry.FromBallot, Name: "A review or an answer", Opening: "{obligor} owes an answer, due {due}",
		Begins: Owed, Wakes: entry.WakeVote, NoGrace: true, Vote: true,
	},
}

// KindOf returns the kind of an origin. One that a later release added is treated as a plain promise.
func KindOf(origin entry.Origin) Kind {
	if i := slices.IndexFunc(kinds, func(k Kind) bool { return k.Origin == origin }); i >= 0 {
		return kinds[i]
	}
	return Kind{Origin: origin, Begins: Owed, Promise: true}
}

// Origins returns the origin of every kind.
func Origins() (origins []string) {
	for _, k := range kinds {
		origins = append(origins, string(k.Origin))
	}
	return origins
}

// Kind returns how the rules treat c.
func (c *Commitment) Kind() Kind {
	return KindOf(c.Terms.Origin)
}

// IsTurn reports whether it is a turn's own work, which nobody promised.
func (k Kind) IsTurn() bool {
	return k.Begins == InTurn
}

// IsBroadcast reports whether it is a question that waits for the ballots of several agents.
func (k Kind) IsBroadcast() bool {
	return k.Begins == OnBallots
}

// IsBallot reports whether it is one agent's review, or its answer to a broadcast.
func (k Kind) IsBallot() bool {
	return k.Vote && !k.IsBroadcast()
}
