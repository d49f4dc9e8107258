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

// promises returns what the turn's reply promised.
func (end ended) promises() []commitment.Promise {
	if end.event.Promise == nil {
		return nil
	}
	var promises []commitment.Promise
	for _, p := range append([]wire.Promise{*end.event.Promise}, end.event.MorePromises...) {
		// Work that is announced as starting is due at once, unless the turn has indeed started it.
		started := end.leavesJob() || p.Narrated && end.turn.Calls.Changed()
		if p.When.Now && started && p.Alone {
			continue
		}
		p.When.Now = p.When.Now && !started
		promises = append(promises, commitment.Promise{
			Exact: p.When.Exact(), Starting: p.Alone,
			Sentence: p.Sentence, Due: p.When.Due(end.at), Vague: !p.When.Stated(), Reminder: p.Reminder,
			Span: p.When.Span(), EitherHalf: p.When.EitherHalf, WithJob: end.leavesJob(),
		})
	}
	return promises
}

// openPromises opens a commitment for each promise of the reply that is not one which the chat is owed already.
// It returns all that the turn has undertaken, by word or by tool.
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
	return undertaken
}

// opensCommitment is false of words that reached no person, of a turn that a person stopped, and of a routine that only speaks of its next run.
func (end ended) opensCommitment(p commitment.Promise) bool {
	if end.turn.Outcome == observed.Aborted || end.event.Backed || end.turn.Wake != "" && !end.event.Replied {
		return false
	}
	j := end.ranFor()
	if j == nil || !j.Recurs {
		return j == nil || j.Speaks
	}
	beforeNextRun := j.Daily && !p.Vague && p.Due.Before(end.Now.Add(12*time.Hour))
	return j.Speaks && beforeNextRun && promise.HasSubject(p.Sentence)
}

// tasks returns what a promise may be about: first what the turn took on or kept alive, then older work. What
// the turn reports on is about to close, unless it has left another job to go on with that.
func (end ended) tasks(owed []*commitment.Commitment) []commitment.Task {
	var tasks []commitment.Task
	reported := end.restingOn(end.event.Reports)
	if end.leavesJob() {
		tasks = end.addTasks(tasks, true, reported...)
	}
	t := end.Turn(end.turn.ID)
	for _, id := range slices.Concat(end.woken, t.Committed, t.Continued) {
		tasks = end.addTasks(tasks, true, end.Commitment(id))
	}
	tasks = end.addTasks(tasks, true, end.restingOn(t.Jobs)...)
	for _, c := range owed {
		closing := slices.ContainsFunc(reported, func(r *commitment.Commitment) bool { return r.ID == c.ID })
		if (c.Ticking() || c.Wait.On == commitment.OnJob) && !closing {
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
	e.Text = end.StoreText(cmp.Or(p.Sentence, "a promise made in an incognito session"))
	c := work.Open(end.Tx, e, end.turn.ID)
	work.Observe(end.Tx, end.by, c, commitment.Excerpt{Of: entry.CauseRequest, Words: end.event.Request})
	return c
}

// takeSettled closes what the reader found an ordinary reply to keep or withdraw. It can only be the agent's own work
// for this very chat, and from before the turn.
func (end ended) takeSettled(owed []*commitment.Commitment) {
	for _, settled := range end.event.Settled {
		i := slices.IndexFunc(owed, func(c *commitment.Commitment) bool { return c.ID == settled.Commitment })
		if i < 0 || end.turn.Wake != "" || !end.reached(owed[i]) || end.turn.ActedOn(owed[i].ID) {
			continue
		}
		switch c := owed[i]; {
		case c.ForAnAgent() || !c.Live() || c.Gate.ID != "":
		case observed.Ending(settled.Is) == observed.Withdrawn && end.viewer.Chat.Person != "":
			work.Observe(end.Tx, end.by, c, commitment.GiveUp{Kind: entry.Cancelled})
		case observed.Ending(settled.Is) == observed.GaveResult && !c.Terms.Reminder:
			done := work.Report(end.Snapshot, end.by, c, "", entry.CauseRead)
			done.Evidence, _ = work.Judge(end.Snapshot, end.by, c, end.event.Claims)
			work.Observe(end.Tx, end.by, c, done)
		}
	}
}
