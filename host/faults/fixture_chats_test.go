//go:build fixtures

package faults

import (
	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
)

// chat is where the fixture's person writes.
var chat = wire.Audience{Channel: "telegram", To: "1001", Direct: true, Person: "1001", Owner: true}

// chats plays one of the person's turns, which ends as completed says.
func (a *author) chats(completed wire.Event, during ...wire.Event) {
	completed.Kind, completed.Audience, completed.Seen = wire.TurnCompleted, &chat, wire.Seen{Outcome: observed.OK, Replied: true}
	events := append([]wire.Event{{Kind: wire.TurnStarted, Audience: &chat, Seen: wire.Seen{Trigger: wire.TriggerUser, Model: "scripted"}}}, during...)
	used := wire.Event{Kind: wire.ModelUsed, Usage: &wire.Usage{Input: 900, Output: 100, Total: 1000, USD: 0.01}}
	a.report(uuid.NewString(), append(events, completed, used, seen(wire.ReplyDelivered, wire.Seen{Outcome: observed.OK}))...)
}

// saying is the end of a turn whose reply promises something.
func saying(sentence string, when promise.When) wire.Event {
	return wire.Event{Reading: wire.Reading{Promise: &wire.Promise{Sentence: sentence, When: when}}}
}

// oneCall is one call that succeeds, and opens its turn's commitment.
func oneCall() []wire.Event {
	return []wire.Event{
		{Kind: wire.ToolRequested, Opens: true, Seen: wire.Seen{Tool: "exec", Call: "1", Work: true}},
		seen(wire.ToolCompleted, wire.Seen{Tool: "exec", Call: "1", Work: true, Outcome: observed.OK}),
	}
}

// request leaves a plan that its turn did not finish, and that the operator withdrew.
func (a *author) request() {
	progress := &observed.Progress{Done: 1, Total: 3}
	a.chats(wire.Event{Asked: wire.Asked{Lack: observed.StepsLeft, Progress: progress}}, oneCall()...)
	a.d.Run(a.t, "cancel", a.newest())
}

// secondThoughts leaves a promise that was repeated, moved, put to the person and declined, of which Kept told the chat.
func (a *author) secondThoughts() {
	const sentence, day = "I'll book the ferry.", 86400
	a.chats(saying(sentence, promise.When{}))
	id := a.newest()
	a.chats(saying(sentence, promise.When{Seconds: 2 * day}))
	a.chats(wire.Event{Reading: wire.Reading{Settled: []wire.Ending{{Is: string(observed.Moved), Commitment: id, Due: &promise.When{Seconds: 3 * day}}}}})
	a.call("block", "main", "commitmentId", id, "reason", "Which port?", "blockedUntil", "reply")
	a.d.Run(a.t, "answer", id, "Dover")
	a.call("reject", "main", "commitmentId", id, "reason", "it is full")
	a.await("notice.raised")
	for _, message := range a.ping()["messages"].([]any) {
		for _, notice := range message.(object)["ids"].([]any) {
			a.report("", wire.Event{Kind: wire.NoticeSent, Notice: notice.(string), Seen: wire.Seen{Outcome: observed.OK}})
		}
	}
}

// namedChats leaves a promise in a conversation that is named for a phone number, and another whose name was erased.
func (a *author) namedChats() {
	defer func() { a.conversation = "" }()
	var id string
	for _, number := range []string{"+15550100001", "+15550100002"} {
		a.conversation = "agent:main:whatsapp:direct:" + number
		a.chats(saying("I'll write in eight years.", promise.When{Seconds: 2900 * 86400}))
		for _, c := range a.d.Commitments(a.t) {
			if c.Conversation == a.conversation {
				id = c.ID
			}
		}
	}
	a.d.Run(a.t, "cancel", id)
	a.d.Run(a.t, "erase", "--yes", id)
}
