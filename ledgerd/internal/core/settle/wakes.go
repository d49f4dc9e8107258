package settle

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/when"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// settleWakes applies a wake-up's reply to the commitments that the agent was woken for.
func (end ended) settleWakes() {
	var parts map[string]string
	checksClaim := func(id string) bool { return end.Commitment(id).Kind().ChecksClaim }
	if len(end.woken) > 1 && !slices.ContainsFunc(end.woken, checksClaim) { // with a claim, all are faults of one turn
		end.Isolate("", func() { parts = end.partsOf(end.event.Answer) })
	}
	for _, id := range end.woken {
		end.Isolate(id, func() { end.settleWake(id, parts) })
	}
}

// settleWake settles one commitment. parts is nil unless the reply answers for several.
func (end ended) settleWake(id string, parts map[string]string) {
	ev, c := end.event, end.Commitment(id)
	w := commitment.WakeEnded{
		Outcome: end.turn.Outcome, Restarted: ev.Cause == entry.CauseRestart, Acted: end.turn.ActedOn(id),
		Idle: end.turn.Work.Ran+len(end.turn.Pending) == 0, Worked: end.turn.Work.Ran > end.turn.Work.Failed,
		Says: ev.Says, Faulted: len(ev.Faults) > 0, Withheld: ev.Withheld,
		Spoke: ev.Replied || ev.Answer != "", Heard: ev.Replied, Undelivered: ev.Undelivered,
		Done: work.Report(end.Snapshot, end.by, c, ev.Answer, entry.CauseAnswer),
	}
	w.Done.Evidence = end.evidenceFor(c)
	w.LeavesSteps = ev.Lack == observed.StepsLeft
	ending, found := end.endingOf(id)
	w.Ending, w.Tagged = observed.Ending(ending.Is), found && !ending.Untagged
	w.Skipped = !found && slices.ContainsFunc(ev.Endings, end.namesWoken)
	w.Task, w.Promises, w.LeavesJob = end.Words(c.Terms.Task), end.promises(), end.leavesJob()
	w.AnnouncesJob = ev.Promise != nil && ev.Promise.Alone && w.LeavesJob || ev.Backed && ev.Promise == nil
	if named, err := when.Parse(ending.Until, end.at); err == nil {
		w.TaggedUntil = named
	}
	if parts != nil && ending.Commitment == "" {
		end.takeOwnPart(&w, id, parts)
	}
	doneByTool := c.FulfilledIn(end.turn.ID)
	if doneByTool && (!ev.NoResult || parts != nil && parts[id] == "") {
		w.Ending, w.Tagged, w.Skipped = observed.GaveResult, true, false
	}
	w.Reminder = c.IsReminder(w.Task)
	w.NamesSubject = w.Reminder && end.namesSubject(c)
	w.Done.Evidence.Handled = end.failureIsHandled(w.Done.Evidence)

	stalledBefore := c.Wake.Stalled
	work.Observe(end.Tx, end.by, c, w)
	switch {
	case c.Kind().ChecksClaim && c.State() == commitment.Fulfilled:
		end.confirmWorkBehind(c, true)
	case doneByTool && c.Unconfirmed() && w.PutsOff() && !c.ForAnAgent():
		end.oweAgain(c, w, stalledBefore)
	}
}

// oweAgain opens work anew that a woken agent reported done and then put off. It goes on with the same wake-ups.
func (end ended) oweAgain(c *commitment.Commitment, w commitment.WakeEnded, stalledBefore bool) {
	limit := end.Now.Add(end.Config.TTL)
	until, _ := w.LaterTime(limit)
	e := end.by.Entry(entry.Opened, "")
	e.Origin, e.Obligor, e.Requester, e.Again = entry.FromSpeech, end.turn.Agent, c.Terms.Requester, c.ID
	e.Deadline, e.Vague, e.Reminder, e.Wakes = cmp.Or(until, limit), until.IsZero(), c.Terms.Reminder, c.Wake.Spent
	e.Text = end.StoreText(w.Task)
	if c.Wake.Stalled {
		e.Cause = entry.CauseStalled
	}
	if again := work.Open(end.Tx, e, c.ID); stalledBefore && c.Wake.Stalled {
		work.Observe(end.Tx, end.by, again, commitment.StalledTwice{})
	}
}

// confirmWorkBehind gives or takes away the confirmation of the work that a claim reported done.
func (end ended) confirmWorkBehind(claim *commitment.Commitment, holds bool) {
	t := end.Turn(end.Entry(claim.First).Turn)
	if t == nil {
		return
	}
	ids := slices.Concat(work.WokenFor(end.Snapshot, t), t.Closed)
	slices.Sort(ids)
	ids = slices.DeleteFunc(end.readable(slices.Compact(ids)), func(id string) bool { return !end.Commitment(id).FulfilledIn(t.ID) })
	for _, id := range ids {
		c := end.Commitment(id)
		if len(ids) == 1 || promise.SharesSubject(end.Words(claim.Terms.Task), end.Words(c.Terms.Task)) {
			work.Observe(end.Tx, work.Watchdog, c, commitment.Confirmation{Holds: holds})
		}
	}
}

// wakesUsed is how many wake-ups a new promise has already had. One that a wake-up makes for a short while goes on with
// that wake-up's count, so that no chain of such promises is endless.
func (end ended) wakesUsed(p commitment.Promise) (used int) {
	if !p.Reminder && p.Due.Before(end.Now.Add(end.Config.TTL)) {
		for _, id := range end.woken {
			used = max(used, end.Commitment(id).Wake.Spent)
		}
	}
	return used
}

// isPartOfStall reports whether a promise only repeats the stall with which the turn has answered its wake-up.
func (end ended) isPartOfStall(p commitment.Promise) bool {
	return p.Due.Before(end.Now.Add(end.Config.TTL)) && slices.ContainsFunc(end.woken, func(id string) bool {
		c := end.Commitment(id)
		return c.Wake.Stalled && (!c.Live() || len(end.woken) == 1 || !promise.HasSubject(p.Sentence))
	})
}

// endingOf prefers an ending that names the commitment to one that is for all. With a single commitment, an id
// that was copied wrongly still means that one.
func (end ended) endingOf(id string) (ending wire.Ending, found bool) {
	for _, e := range end.event.Endings {
		switch {
		case e.Commitment != "" && strings.HasPrefix(id, e.Commitment):
			return e, true
		case e.Commitment == "" || len(end.woken) == 1:
			ending, found = e, true
		}
	}
	return ending, found
}

func (end ended) namesWoken(e wire.Ending) bool {
	return slices.ContainsFunc(end.woken, func(id string) bool { return strings.HasPrefix(id, e.Commitment) })
}
