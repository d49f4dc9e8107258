package settle

import (
	"slices"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// This file has what can deal with a request before its wake-up does: a later turn, the host, or the person.

// LaterTurnEnded closes the requests that a turn has dealt with. It is apart from [Settler.TurnEnded], which may wait for
// the reader: a wake-up in that time would give the person a second answer.
func (in Settler) LaterTurnEnded(t *commitment.Turn, ev *wire.Event) {
	by := work.InTurn(t)
	chat := audience.OfTurn(in.State, t.ID)
	if ev.Resumes {
		in.resumedTurnEnded(by, chat, ev)
		return
	}
	if t.Trigger != wire.TriggerUser || chat.Channel == "" || !ev.Replied || ev.Lack == observed.NoAnswer {
		return
	}
	for _, c := range in.requestsOf(by.Place(), chat) {
		theirs := chat.Direct || audience.Of(in.State, c).Chat.Person == chat.Person
		if chat.Person == "" { // the host has asked the model again
			theirs = c.Terms.Lack == observed.NoAnswer && ev.Reports == nil
		}
		met := c.Lack().MetByReply && c.Due.Untimed || slices.Contains(t.Answered, c.ID)
		switch finishesPlan := ev.Progress != nil && ev.Progress.Total > 0 && !ev.Progress.Unfinished(); {
		case !theirs || !met || !c.Ticking() || t.ActedOn(c.ID):
		case c.Notes.Plan.Unfinished() && !finishesPlan: // they have dropped it, or this turn's own request takes it over
			work.Observe(in.Tx, by, c, commitment.RequestOver{Kind: entry.Cancelled, Cause: entry.CauseTakenOver})
		default:
			in.answered(by, c)
		}
	}
}

// resumedTurnEnded takes the end of a turn in which the host has itself gone on with a message from before its restart.
func (in Settler) resumedTurnEnded(by work.Caller, chat wire.Audience, ev *wire.Event) {
	var resumed *commitment.Commitment
	for _, c := range in.requestsOf(by.Place(), chat) {
		if c.Lack().AfterRestart && (resumed == nil || c.Terms.Lack == observed.Interrupted) {
			resumed = c
		}
	}
	switch {
	case resumed == nil:
	case ev.Replied && ev.Admits:
		work.Observe(in.Tx, by, resumed, commitment.RequestOver{Kind: entry.Failed, Cause: entry.CauseAdmitted})
	case ev.Replied:
		in.answered(by, resumed)
	default:
		work.Observe(in.Tx, by, resumed, commitment.AwaitHost{})
	}
}

func (in Settler) answered(by work.Caller, c *commitment.Commitment) {
	work.Observe(in.Tx, by, c, work.Report(in.Snapshot, by, c, "", entry.CauseAnswer))
}

// Delivered takes the news that something was sent for a turn that has ended: its answer after all, or the host's word that
// there is none.
func (in Settler) Delivered(t *commitment.Turn, cause string) {
	c := in.RequestOf(t.ID)
	switch {
	case c == nil || !c.Live():
	case c.Terms.Lack == observed.NoAnswer && cause == observed.ToldOfFailure:
		work.Observe(in.Tx, work.Watchdog, c, commitment.RequestOver{Kind: entry.Failed, Cause: observed.ToldOfFailure})
	case c.Terms.Lack == observed.NoAnswer && cause == observed.SentMedia, c.Terms.Lack == observed.SendFailed:
		in.answered(work.InTurn(t), c)
	}
}

// ChatStopped cancels a chat's requests: the person has stopped the agent, or has begun afresh.
func (in Settler) ChatStopped(place commitment.Place, chat wire.Audience) {
	for _, c := range in.requestsOf(place, chat) {
		if c.Terms.Lack != observed.SendFailed {
			work.Observe(in.Tx, work.Watchdog, c, commitment.RequestOver{Kind: entry.Cancelled, Cause: entry.CauseStopped})
		}
	}
}

// ChatReached closes the requests of a chat whose answer a restart had cut off, since the host has now sent it.
func (in Settler) ChatReached(by work.Caller, chat wire.Audience) {
	for _, c := range in.requestsOf(by.Place(), chat) {
		if c.Terms.Lack == observed.SendCut {
			in.answered(by, c)
		}
	}
}

// HostRecovers gives the gateway more time for the requests that its restart left. It takes them up one after another, and
// on a slow machine the last may come minutes after the first.
func (in Settler) HostRecovers() {
	soon := slices.Collect(in.Commitments(view.TimersBetween(in.Now, in.Now.Add(commitment.RecoveryTime))))
	for _, c := range append(soon, slices.Collect(in.In(view.Stuck("overdue")))...) {
		if c.Lack().AfterRestart && c.Holder.Gateway == in.Gateway && !in.Full() {
			in.Isolate(c.ID, func() {
				work.Observe(in.Tx, work.Watchdog, in.Commitment(c.ID), commitment.AwaitHost{Recovering: true})
			})
		}
	}
}
