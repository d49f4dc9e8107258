package settle

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// halfDay parts a promise that belongs to the present piece of work from one for its next occasion.
const halfDay = 12 * time.Hour

// promises returns what the turn's reply promised.
func (end ended) promises() []commitment.Promise {
	var promises []commitment.Promise
	for _, p := range end.event.Promises(end.turn.Calls, end.leavesJob()) {
		promises = append(promises, commitment.Promise{
			When: p.When, Exact: p.When.Exact(), Starting: p.Alone, OfPlan: p.OfPlan,
			Sentence: p.Sentence, Due: p.When.Due(end.at), Vague: !p.When.Stated(), Reminder: p.Reminder,
			Span: p.When.Span(), EitherHalf: p.When.EitherHalf, WithJob: end.leavesJob(),
			Distant: p.When.Stated() && !p.When.Due(end.at).Before(end.at.Add(halfDay)),
		})
	}
	return promises
}

// openPromises opens a commitment for each promise in the reply, unless the chat is already owed that work. It returns
// everything that the turn has taken on, in its reply or by a tool call.
func (end ended) openPromises(owed []*commitment.Commitment) (undertaken []commitment.Undertaking) {
	tasks := end.tasks(owed)
	promises := slices.DeleteFunc(end.promises(), func(p commitment.Promise) bool { return !end.opensCommitment(p) })
	joined := commitment.Join(promises, tasks)
	for i, c := range joined {
		fresh := slices.ContainsFunc(tasks, func(t commitment.Task) bool { return t.Commitment == c && t.Fresh })
		switch {
		case c == nil && !work.HasRoomOrAlert(end.Tx, end.turn.Agent):
			continue
		case c == nil:
			c = end.openSpoken(promises[i])
		case !fresh:
			work.Observe(end.Tx, end.by, c, commitment.Repeat{Promise: promises[i]})
			audience.NoteSpoken(end.State, c, false)
		}
		undertaken = append(undertaken, commitment.Undertaking{Commitment: c, Promise: &promises[i]})
	}
	for _, task := range tasks {
		if task.Fresh && !slices.Contains(joined, task.Commitment) {
			undertaken = append(undertaken, commitment.Undertaking{Commitment: task.Commitment})
		}
	}
	if c := end.request; c != nil && c.Terms.Lack == observed.NoResult {
		undertaken = append(undertaken, commitment.Undertaking{Commitment: c})
	}
	return undertaken
}

// opensCommitment reports whether a promise should be tracked. It should not if it reached no person, if a person stopped the turn,
// or if a routine only mentions its next run, as when a daily briefing ends with "I'll send more tomorrow".
func (end ended) opensCommitment(p commitment.Promise) bool {
	if end.turn.Outcome == observed.Aborted || end.event.Backed || end.turn.Wake != "" && !end.event.Replied {
		return false
	}
	if end.isPartOfStall(p) {
		return false
	}
	if end.request != nil && end.request.Terms.Lack == observed.StepsLeft && p.IsThePlan() {
		return false
	}
	j := end.ranFor()
	if j == nil || !j.Recurs {
		return j == nil || j.Speaks
	}
	beforeNextRun := j.Daily && !p.Vague && !p.Distant
	return j.Speaks && beforeNextRun && promise.HasSubject(p.Sentence)
}

// tasks returns the commitments that a promise may repeat: first those that the turn opened or continued, then older ones. It
// leaves out work whose job the turn reports on, because that is about to close, unless the turn has left another job running.
// Of older requests, a promise can repeat only one for a result that was to follow. The others close for reasons of their own.
func (end ended) tasks(owed []*commitment.Commitment) []commitment.Task {
	var tasks []commitment.Task
	reported := end.linkedTo(end.event.Reports)
	if end.leavesJob() {
		tasks = end.addTasks(tasks, true, reported...)
	}
	t := end.Turn(end.turn.ID)
	for _, id := range slices.Concat(end.woken, end.moved, t.Promised, t.Committed, t.Continued) {
		tasks = end.addTasks(tasks, true, end.Commitment(id))
	}
	tasks = end.addTasks(tasks, true, end.linkedTo(t.Jobs)...)
	for _, c := range owed {
		closing := slices.ContainsFunc(reported, func(r *commitment.Commitment) bool { return r.ID == c.ID })
		repeatable := !c.Kind().Request || c.Terms.Lack == observed.NoResult
		if (c.Ticking() || c.Wait.On == commitment.OnJob) && repeatable && !closing {
			tasks = end.addTasks(tasks, false, c)
		}
	}
	return tasks
}

func (end ended) addTasks(tasks []commitment.Task, fresh bool, more ...*commitment.Commitment) []commitment.Task {
	for _, c := range more {
		known := slices.ContainsFunc(tasks, func(t commitment.Task) bool { return t.ID == c.ID })
		if c.Live() && c.Wait.On != commitment.InTurn && !known {
			tasks = append(tasks, commitment.Task{Commitment: c, Words: end.Words(c.Terms.Task), Fresh: fresh})
		}
	}
	return tasks
}

func (end ended) openSpoken(p commitment.Promise) *commitment.Commitment {
	e := end.by.Entry(entry.Opened, "")
	e.Origin, e.Obligor, e.Requester = entry.FromSpeech, end.turn.Agent, party.Trigger(wire.TriggerUser)
	e.Deadline, e.Vague, e.Reminder, e.Exact = p.Due, p.Vague, p.Reminder, p.Exact
	e.Wakes = end.wakesUsed(p)
	e.Text = end.StoreText(cmp.Or(p.Sentence, "a promise made in an incognito session"))
	c := work.Open(end.Tx, e, end.turn.ID)
	work.Observe(end.Tx, end.by, c, commitment.Excerpt{Of: entry.CauseRequest, Words: end.event.Request})
	return c
}

// takeSettled takes what an ordinary reply fulfilled or withdrew, according to the reader (the optional model that reads replies).
func (end ended) takeSettled(owed []*commitment.Commitment) {
	if end.turn.Wake != "" {
		return
	}
	for _, settled := range end.event.Settled {
		ending := observed.Ending(settled.Is)
		if i := slices.IndexFunc(owed, func(c *commitment.Commitment) bool { return c.ID == settled.Commitment }); i >= 0 {
			end.closeAsRead(owed[i], ending)
		}
		if ending == observed.GaveResult {
			end.confirmAnswer(settled.Commitment)
		}
	}
}

// closeAsRead closes only the agent's own work for this chat, and only work from before this turn.
func (end ended) closeAsRead(c *commitment.Commitment, ending observed.Ending) {
	switch {
	case !end.reached(c) || end.turn.ActedOn(c.ID) || c.ForAnAgent() || !c.Live() || c.Gate.ID != "":
	case ending == observed.Withdrawn && end.viewer.Chat.Person != "":
		work.Observe(end.Tx, end.by, c, commitment.GiveUp{Kind: entry.Cancelled})
	case ending == observed.GaveResult && !c.Terms.Reminder:
		done := work.Report(end.Snapshot, end.by, c, "", entry.CauseRead)
		done.Evidence = end.evidenceFor(c)
		if len(end.event.Faults) == 0 && done.Rules == nil {
			done.Evidence = commitment.BackedByReply(done.Evidence)
		}
		work.Observe(end.Tx, end.by, c, done)
	}
}
