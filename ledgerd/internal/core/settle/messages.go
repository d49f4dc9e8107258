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
	switch {
	case ev.Resumes:
		in.resumedTurnEnded(by, chat, ev)
	case t.Trigger == wire.TriggerUser && chat.Channel != "" && ev.Replied && ev.Lack != observed.NoAnswer:
		for _, c := range in.requestsOf(by.Place(), chat) {
			in.repliedAfter(c, t, chat, ev)
		}
	}
}

// repliedAfter applies a later turn's reply to a request of the same chat. Whoever has had an answer since is not to be
// bothered, so the request closes. But any reply does that, so it counts as kept only if something confirms it.
func (in Settler) repliedAfter(c *commitment.Commitment, t *commitment.Turn, chat wire.Audience, ev *wire.Event) {
	by, retried := work.InTurn(t), chat.Person == "" // the host has asked the model again
	theirs := chat.Direct || audience.Of(in.State, c).Chat.Person == chat.Person
	if retried {
		theirs = c.Terms.Lack == observed.NoAnswer && ev.Reports == nil
	}
	awaited := slices.Contains(t.Answered, c.ID)
	met := c.Lack().MetByReply && c.Due.Untimed || awaited
	switch finishesPlan := ev.Progress != nil && ev.Progress.Total > 0 && !ev.Progress.Unfinished(); {
	case !theirs || !met || !c.Ticking() || t.ActedOn(c.ID):
	case c.Notes.Plan.Unfinished() && finishesPlan:
		in.answered(by, c)
	case ev.Rereading && t.Work.Ran == 0 && !awaited && in.cutOffAtWork(c): // it stays owed, unless the reader settles it
		work.Observe(in.Tx, work.Watchdog, c, commitment.AwaitHost{Recovering: true})
	case c.Notes.Plan.Unfinished(): // they have dropped it, or this turn's own request takes it over
		work.Observe(in.Tx, by, c, commitment.RequestOver{Kind: entry.Cancelled, Cause: entry.CauseTakenOver})
	default:
		done := work.Report(in.Snapshot, by, c, "", entry.CauseAnswer)
		done.Evidence.Unconfirmed = !retried // also after a question, which the person may have passed over
		work.Observe(in.Tx, by, c, done)
	}
}

// cutOffAtWork reports whether c is a request whose turn had called tools when a restart ended it. Words alone seldom finish that.
func (in Settler) cutOffAtWork(c *commitment.Commitment) bool {
	own := in.Turn(c.ID)
	return c.Terms.Lack == observed.Interrupted && own != nil && own.Work.Ran+len(own.Pending) > 0
}

// confirmAnswer takes the reader's word that the turn's reply gave the result of id. If that is a request which the reply has
// closed, it now counts as kept.
func (end ended) confirmAnswer(id string) {
	c := end.Commitment(id)
	if c != nil && c.Kind().Request && c.Holder.Place == end.by.Place() && len(end.event.Faults) == 0 {
		work.Observe(end.Tx, end.by, c, commitment.Confirmation{Holds: true})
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
	if c := in.ResendOf(t.ID); c != nil && c.Live() {
		in.answered(work.InTurn(t), c)
	}
	switch c := in.requestOf(t.ID); {
	case c == nil || !c.Live() || c.Terms.Lack != observed.NoAnswer:
	case cause == observed.ToldOfFailure:
		work.Observe(in.Tx, work.Watchdog, c, commitment.RequestOver{Kind: entry.Failed, Cause: observed.ToldOfFailure})
	case cause == observed.SentMedia:
		in.answered(work.InTurn(t), c)
	}
}

// ChatStopped cancels a chat's requests: the person has stopped the agent, or has begun afresh.
func (in Settler) ChatStopped(place commitment.Place, chat wire.Audience) {
	for _, c := range in.requestsOf(place, chat) {
		in.stopped(c)
	}
}

func (in Settler) stopped(c *commitment.Commitment) {
	if c.Terms.Lack != observed.SendFailed {
		work.Observe(in.Tx, work.Watchdog, c, commitment.RequestOver{Kind: entry.Cancelled, Cause: entry.CauseStopped})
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
