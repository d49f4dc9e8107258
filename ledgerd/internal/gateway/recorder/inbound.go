package recorder

import (
	"slices"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/settle"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/ledger/entry"
)

// inFlight is a person's message that its gateway has admitted and not yet answered. Its row is deleted once it is, so an
// answered message leaves nothing. The rows that the next boot finds are the messages that a restart has cut off.
type inFlight struct {
	ID    string           `json:"id"`
	Boot  string           `json:"boot"`
	Place commitment.Place `json:"place"`
	Chat  wire.Audience    `json:"chat"`
	Turn  string           `json:"turn,omitempty"`
}

var inFlights = working.Messages[inFlight]()

func inFlightKey(gateway, message string) string {
	return "message/" + working.Key(gateway) + "/" + message
}

// followMessages brings the rows up to date with an event of any kind.
func (in *batch) followMessages(ev *wire.Event) {
	for _, m := range ev.Inbound {
		key := inFlightKey(in.gateway, m.ID)
		switch row, found := inFlights.Get(in.State, key); {
		case !found:
		case m.Settled:
			inFlights.Delete(in.State, key)
		case m.Turn != "":
			row.Turn = m.Turn
			inFlights.Put(in.State, key, row)
		}
	}
}

// chatChanged takes what has happened in a chat outside any turn.
func (in *batch) chatChanged(ev *wire.Event) {
	if ev.Audience == nil || ev.Agent == "" {
		return
	}
	place := commitment.Place{Agent: ev.Agent, Conversation: ev.Conversation}
	switch {
	case ev.Cause == wire.Admitted && len(ev.Inbound) > 0:
		id := ev.Inbound[0].ID
		inFlights.Put(in.State, inFlightKey(in.gateway, id), inFlight{ID: id, Boot: in.boot, Place: place, Chat: *ev.Audience})
		if lost := in.Commitment(id); lost != nil && lost.Holder.Gateway == in.gateway { // the channel has brought it again
			work.Observe(in.Tx, work.Watchdog, lost, commitment.RequestOver{Kind: entry.Cancelled, Cause: entry.CauseTakenOver})
			in.settler().HostRecovers()
		}
	case ev.Cause == wire.Stopped:
		in.settler().ChatStopped(place, *ev.Audience)
		in.keepForUnread(settle.Sequel{Kind: ev.Kind, Chat: *ev.Audience}, in.ranIn(place, *ev.Audience))
	case ev.Cause == wire.Reached:
		in.settler().ChatReached(in.agentAt(place), *ev.Audience)
	}
}

func (in *batch) agentAt(p commitment.Place) work.Caller {
	return work.InTurn(&commitment.Turn{Agent: p.Agent, Gateway: in.gateway, Conversation: p.Conversation})
}

// oweEarlierMessages opens a request for what earlier boots left in flight, one for each chat and stage. A message whose turn
// is still running ends that turn. It reports whether it had room for all.
func (in *batch) oweEarlierMessages() bool {
	in.Isolate("", in.settler().HostRecovers)
	var left []inFlight
	for _, row := range inFlights.Under(in.State, inFlightKey(in.gateway, "")) {
		if row.Boot != in.boot {
			left = append(left, row)
		}
	}
	for i, row := range left {
		if in.Full() {
			return false
		}
		inFlights.Delete(in.State, inFlightKey(in.gateway, row.ID))
		if !slices.ContainsFunc(left[:i], func(other inFlight) bool { return other.Turn == row.Turn && other.Chat.Same(row.Chat) }) {
			in.Isolate(row.ID, func() { in.oweMessage(row) })
		}
	}
	return true
}

func (in *batch) oweMessage(row inFlight) {
	t, lack := in.Turn(row.Turn), observed.NoRun
	if t != nil && t.Outcome == "" {
		in.failTurn(t.ID, observed.Interrupted)
		return
	}
	if t != nil {
		lack = observed.SendCut
		if held := in.settler().ResendOf(t.ID); held != nil { // its text is gone
			work.Observe(in.Tx, work.Watchdog, held, commitment.RequestOver{Kind: entry.Cancelled, Cause: entry.CauseTakenOver})
		}
	}
	if in.Commitment(row.ID) == nil && work.HasRoomOrAlert(in.Tx, row.Place.Agent) {
		audience.Set(in.State, row.ID, audience.Audience{Chat: row.Chat, WroteAt: in.Now})
		in.settler().OpenRequest(in.agentAt(row.Place), row.ID, "", lack)
	}
}

// prepareRequest bounds what an event says of a request.
func prepareRequest(a *wire.Asked) {
	a.Inbound = slices.DeleteFunc(a.Inbound[:min(len(a.Inbound), maxHeld)], func(m wire.Inbound) bool {
		return !isTurn(m.ID) || m.Turn != "" && !isTurn(m.Turn)
	})
	if commitment.LackOf(a.Lack) == (commitment.Lack{}) {
		a.Lack = ""
	}
	if p := a.Progress; p != nil {
		p.Total = number(p.Total)
		p.Done = min(number(p.Done), p.Total)
	}
}

// followPlan gives the progress of a turn's plan to the work that the turn is doing.
func (in *batch) followPlan(ev *wire.Event) {
	t := in.Turn(ev.Turn)
	if ev.Progress == nil || t == nil || t.Gateway != in.gateway {
		return
	}
	for _, id := range append(work.WokenFor(in.Snapshot, t), t.ID) {
		if c := in.Commitment(id); c != nil {
			in.Isolate(id, func() { work.Observe(in.Tx, work.InTurn(t), c, commitment.Planned{Progress: *ev.Progress}) })
		}
	}
}

// replyDelivered takes the news of a send for a turn. was is how its sends had gone before.
func (in *batch) replyDelivered(t *commitment.Turn, ev *wire.Event, was observed.Outcome) {
	switch resend := in.settler().ResendOf(t.ID); {
	case ev.Outcome == observed.OK:
		in.settler().Delivered(t, ev.Cause)
		if ev.Cause != "" { // the host has sent something in place of an answer
			in.keepForUnread(settle.Sequel{Kind: ev.Kind, Cause: ev.Cause}, func(other *commitment.Turn) bool { return other.ID == t.ID })
		}
	case ev.Cause == string(observed.SendFailed) && ev.Audience != nil:
		in.settler().OweResend(t, *ev.Audience)
	case resend != nil:
		work.Observe(in.Tx, work.Watchdog, resend, commitment.ResendFailed{})
	case was != observed.Failed:
		in.undelivered(t)
	}
}
