// Package settle works out what the end of a turn, or news of a job, means for commitments: which it closes, which it
// opens and who must be told. It gathers the facts, and the rules of package commitment decide.
package settle

import (
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/entry"
)

// maxSearched bounds the search for what a chat is owed, in a conversation that serves many.
const maxSearched = 100

// Settler settles what one gateway reports, within one transaction.
type Settler struct {
	*writer.Tx
	Gateway string
}

// ended is a turn that has just ended, with the event that says how.
type ended struct {
	Settler
	turn   *commitment.Turn
	event  *wire.Event
	at     time.Time // on the operator's clock
	by     work.Caller
	viewer audience.Viewer
	woken  []string // the commitments that it was woken for
	moved  []string // those that it gave a new time
	// request is what it left owed of the person's request, or nil.
	request *commitment.Commitment
}

// TurnEnded settles a turn that ended at a time: its request and its own work, then what it was woken for, what its reply promised, and
// what its reply claimed.
func (in Settler) TurnEnded(t *commitment.Turn, ev *wire.Event, at time.Time) {
	by := work.InTurn(t)
	end := ended{
		Settler: in, turn: t, event: ev, at: at.In(in.Config.Location),
		by: by, viewer: by.Viewer(in.Snapshot), woken: in.readable(work.WokenFor(in.Snapshot, t)),
	}

	evidence, wanting := end.judge(ev.Claims)
	end.request = end.followRequest()
	own := in.Commitment(t.ID)
	if own != nil {
		evidence.Handled = end.failureIsHandled(evidence)
		work.Observe(end.Tx, end.by, own, commitment.Excerpt{Of: entry.CauseReply, Words: ev.Excerpt})
		work.Observe(in.Tx, by, own, commitment.OwnTurnEnded{
			Outcome: t.Outcome, Restarted: ev.Cause == entry.CauseRestart, Admits: ev.Admits, Evidence: evidence,
		})
	}
	end.takeBackEscalations()
	end.settleWakes()
	owed := end.owedHere()
	end.takeSettled(owed)
	owed = slices.DeleteFunc(owed, func(c *commitment.Commitment) bool { return !c.Live() })
	end.noteSpoken(owed)
	end.moved = end.takeMoves(owed)
	end.followJobs(end.openPromises(owed))
	end.tellPendingNews()
	end.judgeRun(evidence)
	if wanting == nil {
		evidence, wanting = end.judge(ev.DoneClaims)
	}
	if wanting != nil {
		end.challenge(wanting, evidence)
	}
	if own == nil {
		audience.Forget(in.State, t.ID)
	}
}

// readable leaves out the commitments whose rows are damaged, so that they cost the turn none of its other work.
func (in Settler) readable(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return !in.Isolate(id, func() { audience.Of(in.State, in.Commitment(id)) })
	})
}

// reached reports whether the turn's reply reached c's audience.
func (end ended) reached(c *commitment.Commitment) bool {
	toAgent := end.turn.Trigger == wire.TriggerSubagent || end.turn.Trigger == wire.TriggerInternal
	return end.event.Replied && !toAgent && end.viewer.ReachesAudience(audience.Of(end.State, c))
}

// takeBackEscalations gives an agent its escalation again, if the owner has written and it went to work.
func (end ended) takeBackEscalations() {
	if !end.viewer.Chat.Owner || end.turn.Work.Ran == 0 && end.promises() == nil {
		return
	}
	for _, c := range end.viewer.Questions(end.State) {
		asked := c.EscalatedBy(end.turn.Agent) && c.Wait.Escalation.Turn != end.turn.ID
		if asked && end.viewer.ReachesAudience(audience.Of(end.State, c)) {
			end.Isolate(c.ID, func() { work.Observe(end.Tx, end.by, c, commitment.Resume{}) })
		}
	}
}

// owedHere returns what the agent owes to the chat in which the turn ran.
func (end ended) owedHere() []*commitment.Commitment {
	if !end.event.Replied && end.event.Promise == nil {
		return nil
	}
	return end.owedTo(end.viewer)
}

// owedTo returns what an agent owes to a viewer's chat.
func (in Settler) owedTo(viewer audience.Viewer) (owed []*commitment.Commitment) {
	searched := 0
	for c := range in.In(view.OwedIn(viewer.Place)) {
		in.Isolate(c.ID, func() {
			in.Words(c.Terms.Task) // what follows compares each task with other words, and must be able to read it
			if viewer.Shares(in.State, c) {
				owed = append(owed, c)
			}
		})
		searched++
		if searched == maxSearched {
			break
		}
	}
	return owed
}

// noteSpoken records, for each owed commitment, whether this reply may have given the audience its result. A reply that only
// promises the work, or promises it again, does not count.
func (end ended) noteSpoken(owed []*commitment.Commitment) {
	mayHoldResult := end.turn.Work.Ran > 0 && end.promises() == nil && !end.event.Backed
	for _, c := range owed {
		if end.viewer.Chat.Person != "" && (end.Config.Quiet != config.Hours{} || end.Pause() != nil) {
			audience.NoteWritten(end.State, c, end.Now)
		}
		switch {
		case !end.reached(c):
		case c.Wait.On == commitment.AtGate:
			audience.NoteSpoken(end.State, c, true)
		case c.Wait.On == commitment.OnPerson, end.putOff(c):
			audience.NoteSpoken(end.State, c, false)
		case end.turn.ActedOn(c.ID):
			audience.NoteSpoken(end.State, c, mayHoldResult)
		default:
			audience.NoteSpoken(end.State, c, true)
		}
	}
}

// putOff reports whether the turn was woken for c and moved its deadline.
func (end ended) putOff(c *commitment.Commitment) bool {
	return slices.Contains(end.woken, c.ID) && !c.Overdue()
}

// tellPendingNews sends each audience a notice of any change that the turn made and did not tell them.
func (end ended) tellPendingNews() {
	t := end.turn
	ids := slices.Concat(end.woken, t.Committed, t.Continued, t.Closed)
	slices.Sort(ids)
	for _, id := range end.readable(slices.Compact(ids)) {
		c := end.Commitment(id)
		if c.Told.Pending.Turn != t.ID {
			continue
		}
		woken := slices.Contains(end.woken, id)
		heard := end.reached(c)
		if woken && !c.ForAnAgent() {
			heard = end.event.Replied || end.event.Undelivered // a failed delivery raises its own alert
		}
		inOtherChat := end.viewer.Chat.Channel != "" && !end.viewer.ReachesAudience(audience.Of(end.State, c))
		work.Observe(end.Tx, end.by, c, commitment.TurnOver{
			Heard: heard, Woken: woken, Elsewhere: inOtherChat && !woken,
			Unsent: woken && !c.ForAnAgent() && end.event.Answer != "",
		})
	}
}
