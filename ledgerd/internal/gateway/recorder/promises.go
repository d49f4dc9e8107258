package recorder

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// said is when the turn ended, on the operator's clock.
func (end ended) said() time.Time {
	return end.when(end.event).In(end.Config.Location)
}

// promises returns what the turn's reply promised.
func (end ended) promises() []commitment.Promise {
	if end.event.Promise == nil {
		return nil
	}
	var promises []commitment.Promise
	for _, p := range append([]wire.Promise{*end.event.Promise}, end.event.MorePromises...) {
		promises = append(promises, commitment.Promise{
			Sentence: p.Sentence, Due: p.When.Due(end.said()), Vague: !p.When.Stated(), Reminder: p.Reminder,
		})
	}
	return promises
}

// holdToPromises opens a commitment for each promise of the reply that is not one which the chat is owed already.
func (end ended) holdToPromises(owed []*commitment.Commitment) {
	promises := end.promises()
	if promises == nil || end.turn.Outcome != entry.OutcomeOK || end.event.Backed || !end.promisesAreHeard() {
		return
	}
	tasks := end.tasks(owed)
	for i, c := range commitment.Join(promises, tasks) {
		fresh := slices.ContainsFunc(tasks, func(t commitment.Task) bool { return t.Commitment == c && t.Fresh })
		switch {
		case c == nil:
			end.openSpoken(promises[i])
		case !fresh:
			work.Observe(end.Tx, end.by, c, commitment.Repeat{Promise: promises[i]})
			audience.NoteSpoken(end.State, c, false)
		}
	}
}

// promisesAreHeard is false of a wake-up whose answer reached no person. That promises nobody anything new.
func (end ended) promisesAreHeard() bool {
	return end.turn.Wake == "" || end.event.Replied
}

// tasks returns what a promise may be about: first what the turn took on or kept alive, then older work.
func (end ended) tasks(owed []*commitment.Commitment) []commitment.Task {
	var tasks []commitment.Task
	add := func(c *commitment.Commitment, fresh bool) {
		known := slices.ContainsFunc(tasks, func(t commitment.Task) bool { return t.ID == c.ID })
		if c.Live() && c.Phase != commitment.InTurn && !known {
			tasks = append(tasks, commitment.Task{Commitment: c, Words: end.Words(c.Task), Fresh: fresh})
		}
	}
	t := end.Turn(end.turn.ID)
	for _, id := range slices.Concat(end.woken, t.Committed, t.Continued) {
		add(end.Commitment(id), true)
	}
	for _, c := range owed {
		if c.Ticking() {
			add(c, false)
		}
	}
	return tasks
}

func (end ended) openSpoken(p commitment.Promise) {
	e := end.by.Entry(entry.Opened, uuid.NewString())
	e.Origin, e.Obligor, e.Requester = entry.FromSpeech, end.turn.Agent, party.Trigger(wire.TriggerUser)
	e.Deadline, e.Vague, e.Reminder = p.Due, p.Vague, p.Reminder
	e.Text = end.Keep(cmp.Or(p.Sentence, "a promise made in an incognito session"))
	end.Append(e)
	audience.Copy(end.State, end.turn.ID, e.Commitment)
}
