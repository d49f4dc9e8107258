//go:build fixtures

package faults

import (
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
)

// chat is where the fixture's person writes.
var chat = wire.Audience{Channel: "telegram", To: "1001", Direct: true, Person: "1001", Owner: true}

func scheduled(name string, next time.Time) wire.Job {
	id := uuid.NewString()
	return wire.Job{
		Task: wire.Task{ID: id, Kind: observed.JobScheduled, Ref: id}, Agent: "main", Name: name, Chat: chat,
		State: observed.JobDue, Next: next.UnixMilli(), Speaks: true,
	}
}

func changed(job wire.Job) wire.Event {
	return wire.Event{Kind: wire.JobChanged, Jobs: []wire.Job{job}}
}

// chats plays one of the person's turns, which ends as completed says.
func (a *author) chats(completed wire.Event, during ...wire.Event) {
	completed.Kind, completed.Audience, completed.Seen = wire.TurnCompleted, &chat, wire.Seen{Outcome: observed.OK, Replied: true}
	events := append([]wire.Event{{Kind: wire.TurnStarted, Audience: &chat, Seen: wire.Seen{Trigger: wire.TriggerUser, Model: "scripted"}}}, during...)
	used := wire.Event{Kind: wire.ModelUsed, Usage: &wire.Usage{Input: 900, Output: 100, Total: 1000, USD: 0.01}}
	a.report(uuid.NewString(), append(events, completed, used, seen(wire.ReplyDelivered, wire.Seen{Outcome: observed.OK}))...)
}

// jobs leaves a reminder that was delivered, one that waits, and a routine that failed and recovered.
func (a *author) jobs() {
	const years = 8 * 365 * 24 * time.Hour
	waits := scheduled("passport", time.Now().Add(years))
	waits.At = waits.Next
	a.chats(wire.Event{}, changed(waits))

	tea := scheduled("tea", time.Now().Add(time.Minute))
	tea.At = tea.Next
	said := &wire.Promise{Sentence: "I'll remind you in a minute.", When: promise.When{Seconds: 60}, Reminder: true}
	a.chats(wire.Event{Reading: wire.Reading{Promise: said}, Request: "Remind me of the tea.", Excerpt: said.Sentence}, changed(tea))
	tea.State, tea.RanAt, tea.Next, tea.Outcome, tea.Delivery = observed.JobEnded, time.Now().UnixMilli(), 0, "ok", "delivered"
	a.report("", changed(tea))

	routine := scheduled("morning briefing", time.Now().Add(years))
	routine.Recurs, routine.Daily = true, true
	a.report("", changed(routine))
	for _, run := range [][2]string{{"failed", ""}, {"ok", "delivered"}} {
		time.Sleep(time.Second)
		routine.RanAt, routine.Outcome, routine.Delivery = time.Now().UnixMilli(), observed.JobOutcome(run[0]), observed.Delivery(run[1])
		a.report("", changed(routine))
	}
}

// namedChats leaves a promise in a conversation that is named for a phone number, and another whose name was erased.
func (a *author) namedChats() {
	defer func() { a.conversation = "" }()
	var id string
	for _, number := range []string{"+15550100001", "+15550100002"} {
		a.conversation = "agent:main:whatsapp:direct:" + number
		a.chats(wire.Event{Reading: wire.Reading{Promise: &wire.Promise{Sentence: "I'll write in eight years.", When: promise.When{Seconds: 2900 * 86400}}}})
		for _, c := range a.d.Commitments(a.t) {
			if c.Conversation == a.conversation {
				id = c.ID
			}
		}
	}
	a.d.Run(a.t, "cancel", id)
	a.d.Run(a.t, "erase", "--yes", id)
}

// oversight leaves a check that passed, a review, a broadcast that waits for one answer, and a pause that has ended.
func (a *author) oversight() {
	a.call("done", "ann", "commitmentId", a.promise("deploy the shop"), "outcome", "live")
	a.await("gate.checked")

	a.call("status", "critic") // which makes the agents known
	a.call("status", "cook")
	a.call("done", "ann", "commitmentId", a.promise("publish the post"), "outcome", "posted")
	a.call("vote", "critic", "choice", "approve", "reason", "reads well")

	a.d.MCP(a.t).Call(a.t, "casehub_broadcast", object{
		"agentId": "planner", "message": "Which day?", "to": []string{"critic", "cook"}, "options": []string{"Monday", "Friday"},
	})
	a.call("vote", "critic", "choice", "Friday")

	a.d.Run(a.t, "pause", "1h")
	a.d.Run(a.t, "resume")
}
