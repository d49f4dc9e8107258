//go:build fixtures

package faults

import (
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
)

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

// missedRoutine leaves a routine that did not run at its time, and was then removed.
func (a *author) missedRoutine() {
	routine := scheduled("backup", time.Now().Add(time.Second))
	routine.Recurs = true
	a.report("", changed(routine))
	a.pingUntil("routine.missed")
	routine.State = observed.JobRemoved
	a.report("", changed(routine))
}

// troubledJobs leaves a job that was moved, whose run admitted failure, and a command that failed behind a promise.
func (a *author) troubledJobs() {
	check := scheduled("check the tyres", time.Now().Add(time.Hour))
	check.At = check.Next
	a.chats(wire.Event{}, changed(check))
	check.At = time.Now().Add(2 * time.Hour).UnixMilli()
	check.Next = check.At
	a.report("", changed(check))
	a.report(uuid.NewString(), seen(wire.TurnStarted, wire.Seen{Trigger: wire.TriggerCron}),
		wire.Event{Kind: wire.TurnCompleted, Seen: wire.Seen{Outcome: observed.OK, Replied: true}, Reports: []string{check.ID}, Reading: wire.Reading{Admits: true}},
		wire.Event{Kind: wire.JobReported, Reports: []string{check.ID}, Audience: &chat})
	check.State = observed.JobRemoved
	a.report("", changed(check))

	id := uuid.NewString()
	build := wire.Job{Task: wire.Task{ID: id, Kind: observed.JobCommand, Ref: id}, Agent: "main", State: observed.JobRunning}
	a.chats(saying("I'll tell you when it is built.", promise.When{}), append(oneCall(), changed(build))...)
	owed := a.newest()
	build.State, build.RanAt, build.Outcome, build.ExitCode = observed.JobEnded, time.Now().UnixMilli(), "failed", 1
	a.report("", changed(build))
	a.await("commitment.returned")
	a.d.Run(a.t, "cancel", owed)
}
