package recorder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/gateway/announce"
	"kept/ledgerd/internal/ledger/entry"
)

// turnEvent records one of a turn's events, and what follows from it.
func (in *batch) turnEvent(ev *wire.Event, e *entry.Entry) {
	about := in.Subject(e)
	t := about.Turn
	was := *t
	if (was.ID == "" && ev.Agent == "") || (was.ID != "" && was.Gateway != in.gateway) {
		in.event(&wire.Event{At: ev.At, Kind: wire.Gap, Seen: wire.Seen{Count: 1, Cause: causeUnreadable}})
		return
	}
	e.Actor = cmp.Or(was.Agent, ev.Agent)
	e.Conversation = cmp.Or(was.Conversation, ev.Conversation, party.Main(e.Actor))
	// A gap does not say whose events it swallowed, so it counts against every turn that it could have.
	e.AfterGap = in.lastGap > was.Last && was.Outcome == "" && (was.ID != "" || ev.Kind != wire.TurnStarted)
	e.Until = in.Now.Add(in.Config.TurnTTL + time.Duration(ev.TimeoutMs)*time.Millisecond)
	in.AppendTo(about, e)

	if was.Wake == "" && t.Wake != "" {
		in.wakeStarted(t)
	}
	switch {
	case ev.Opens:
		in.open(t, ev.Tool)
	case ev.Kind == wire.ToolCompleted && strings.Contains(ev.Tool, "casehub_"):
		announce.Retire(in.Tx, in.site, t.ID, ev.Call)
	case ev.Kind == wire.TurnCompleted && was.Outcome == "":
		in.end(t, ev)
	case ev.Kind == wire.ReplyDelivered && t.Delivery == entry.OutcomeFailed && was.Delivery != entry.OutcomeFailed:
		in.undelivered(t)
	}
}

// open opens a turn's commitment, unless something already stands in for it.
func (in *batch) open(t *commitment.Turn, toolName string) {
	if t.Outcome != "" || t.Wake != "" || t.Trigger == wire.TriggerHeartbeat || len(t.Committed) > 0 || in.Commitment(t.ID) != nil {
		return
	}
	trigger := cmp.Or(t.Trigger, "unknown")
	e := work.InTurn(t).Entry(entry.Opened, t.ID)
	e.Origin, e.Obligor, e.Requester, e.Deadline = entry.FromTurn, t.Agent, requester(t), t.AliveUntil
	e.Text = in.Keep(fmt.Sprintf("%s turn: %s", trigger, toolName))
	in.AppendTo(view.Subject{Commitment: &commitment.Commitment{}}, e)
}

// requester names what set a turn going, in a way that no agent's id can match.
func requester(t *commitment.Turn) string {
	return party.Trigger(cmp.Or(t.Trigger, "unknown"))
}

// end follows a turn's settling.
func (in *batch) end(t *commitment.Turn, ev *wire.Event) {
	announce.Retire(in.Tx, in.site, t.ID, "")
	in.closeOwn(t, ev)
	woken := work.WokenFor(in.Snapshot, t)
	for _, id := range woken {
		in.wakeEnded(t, in.Commitment(id), ev)
	}
	if ev.Promise != nil && t.Outcome == entry.OutcomeOK && !in.anyLive(slices.Concat(woken, t.Committed, t.Continued)) {
		in.openSpoken(t, ev)
	}
}

// closeOwn closes the turn's commitment, if no tool has taken it out of the turn's hands.
func (in *batch) closeOwn(t *commitment.Turn, ev *wire.Event) {
	c, by := in.Commitment(t.ID), work.InTurn(t)
	switch {
	case c == nil:
	case c.Cause == entry.CauseSilence && t.Outcome == entry.OutcomeOK:
		work.ResolveLate(in.Tx, by, c, "")
	case !c.Turnbound:
	case t.Outcome == entry.OutcomeOK:
		work.Fulfil(in.Tx, by, c, "", entry.CauseTurn)
	default:
		e := by.Entry(entry.Failed, c.ID)
		if t.Outcome == entry.OutcomeAborted {
			e.Kind = entry.Cancelled
		}
		if e.Cause = entry.CauseTurn; ev.Cause == entry.CauseRestart {
			e.Cause = entry.CauseRestart
		}
		work.Close(in.Tx, c, e)
	}
}

func (in *batch) anyLive(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return in.Commitment(id).Live() })
}

// failEarlierTurns ends the turns that earlier boots left running. It reports whether it had room for all.
func (in *batch) failEarlierTurns() bool {
	for id := range in.IDs(view.RunningIn(in.gateway).Range()) {
		if in.Full() {
			return false
		}
		if in.Turn(id).Boot != in.boot {
			in.event(&wire.Event{Kind: wire.TurnCompleted, Turn: id, Seen: wire.Seen{Derived: true, Outcome: wire.Failed, Cause: entry.CauseRestart}})
		}
	}
	return true
}

// undelivered tells a person that a reply did not arrive, naming the work that it was about if there is any.
func (in *batch) undelivered(t *commitment.Turn) {
	e := &entry.Entry{Kind: entry.AlertRaised, Alert: entry.AlertUndelivered, Actor: party.Watchdog, Obligor: t.Agent, Conversation: t.Conversation}
	for _, id := range slices.Concat([]string{t.ID}, t.Committed, work.WokenFor(in.Snapshot, t)) {
		if in.Commitment(id) != nil {
			e.Commitment = id
		}
	}
	in.Append(e)
}
