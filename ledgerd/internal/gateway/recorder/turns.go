package recorder

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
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
		in.gap(ev, causeUnreadable, 1)
		return
	}
	e.Actor = cmp.Or(was.Agent, ev.Agent)
	e.Conversation = cmp.Or(was.Conversation, ev.Conversation, party.Main(e.Actor))
	// A gap does not say which turns lost events, so mark every turn that may have.
	e.AfterGap = in.lastGap > was.Last && was.Outcome == "" && (was.ID != "" || ev.Kind != wire.TurnStarted)
	e.Until = in.Now.Add(in.Config.TurnTTL + time.Duration(ev.TimeoutMs)*time.Millisecond)
	e.Followed = slices.ContainsFunc(ev.Reports, func(id string) bool {
		j := in.Job(id)
		return j != nil && (j.Recurs || j.Commitments != nil)
	})
	if ev.Kind == wire.ModelUsed {
		e.Spent = spent(ev.Usage, in.when(ev))
	}
	in.AppendTo(about, e)
	if t.Looping != was.Looping {
		in.looping(t)
	}

	if ev.Audience != nil && was.Outcome == "" {
		in.noteChat(t, *ev.Audience)
	}
	if was.Wake == "" && t.Wake != "" {
		in.wakeStarted(t)
	}
	switch {
	case ev.Opens:
		in.open(t, ev)
		in.followPlan(ev)
	case ev.Kind == wire.TurnStarted && ev.Resumes:
		in.settler().HostRecovers()
	case ev.Kind == wire.ModelUsed:
		in.Isolate("", func() { work.ReviewBudgets(in.Tx, t.Agent, e.Model, *e.Spent) })
	case ev.Kind == wire.ToolCompleted && strings.Contains(ev.Tool, "casehub_"):
		announce.Retire(in.Tx, in.site, t.ID, ev.Call)
	case ev.Kind == wire.TurnCompleted && was.Outcome == "":
		in.settler().LaterTurnEnded(in.Turn(t.ID), ev)
		in.keepReplyForUnread(in.Turn(t.ID), ev)
		in.endOrAwaitReading(in.Turn(t.ID), ev)
	case ev.Kind == wire.ReplyDelivered:
		in.replyDelivered(t, ev, was.Delivery)
	}
}

// noteChat stores the chat in which a turn runs. If a person wrote, the agent's work that waited for their answer resumes.
func (in *batch) noteChat(t *commitment.Turn, chat wire.Audience) {
	was := audience.OfTurn(in.State, t.ID)
	if was == chat {
		return
	}
	here := audience.Audience{Chat: chat}
	if chat.Person != "" {
		here.WroteAt = in.Now
	}
	audience.Set(in.State, t.ID, here)
	if was.Person != "" {
		return
	}
	by := work.InTurn(t)
	for _, c := range by.Viewer(in.Snapshot).Questions(in.State) {
		if c.Holder.Agent == t.Agent {
			in.Isolate(c.ID, func() { work.Observe(in.Tx, by, c, commitment.Resume{}) })
		}
	}
}

// open opens a turn's own commitment. It does not for a wake-up, a heartbeat, or a turn that has ended or already has a
// commitment.
func (in *batch) open(t *commitment.Turn, ev *wire.Event) {
	if t.Outcome != "" || t.Wake != "" || t.Trigger == wire.TriggerHeartbeat || len(t.Committed) > 0 || in.Commitment(t.ID) != nil {
		return
	}
	c := work.OpenTurn(in.Tx, t, cmp.Or(ev.Label, ev.Tool))
	work.Observe(in.Tx, work.Watchdog, c, commitment.Excerpt{Of: entry.CauseRequest, Words: ev.Request})
}

// failEarlierTurns ends the turns that earlier boots left running. It reports whether it had room for all.
func (in *batch) failEarlierTurns() bool {
	for id := range in.IDs(view.RunningIn(in.gateway).Range()) {
		if in.Full() {
			return false
		}
		in.Isolate(id, func() {
			if in.Turn(id).Boot != in.boot {
				in.failTurn(id, "")
			}
		})
	}
	return true
}

// failTurn ends a turn that a restart has cut off. lack is empty unless a person's message was waiting for it.
func (in *batch) failTurn(id string, lack observed.Lack) {
	seen := wire.Seen{Derived: true, Outcome: observed.Failed, Cause: entry.CauseRestart}
	in.event(&wire.Event{Kind: wire.TurnCompleted, Turn: id, Seen: seen, Asked: wire.Asked{Lack: lack}})
}

// looping tells a person of a turn that keeps calling a tool that fails.
func (in *batch) looping(t *commitment.Turn) {
	e := work.Watchdog.Entry(entry.AlertRaised, "")
	e.Alert, e.Obligor, e.Conversation, e.Tool = entry.AlertLooping, t.Agent, t.Conversation, t.Looping
	in.Append(e)
}

// undelivered tells a person that a reply did not arrive, naming the work that it was about if there is any.
func (in *batch) undelivered(t *commitment.Turn) {
	e := &entry.Entry{Kind: entry.AlertRaised, Alert: entry.AlertUndelivered, Actor: party.Watchdog, Obligor: t.Agent, Conversation: t.Conversation}
	for _, id := range slices.Concat([]string{t.ID}, t.Committed, t.Closed, work.WokenFor(in.Snapshot, t)) {
		if in.Commitment(id) != nil {
			e.Commitment = id
		}
	}
	in.Append(e)
}
