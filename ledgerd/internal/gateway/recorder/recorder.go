// Package recorder takes in what the plugin saw. Each event becomes one entry, exactly once and in order,
// and opens or closes what the rules say that it does.
package recorder

import (
	"context"
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/announce"
	"kept/ledgerd/internal/ledger/entry"
)

// batch is a batch on its way into the ledger.
type batch struct {
	*writer.Tx
	site, gateway, boot string
	sentAt              int64
	lastGap             int64
}

// Recorder stores batches.
type Recorder struct {
	Writer *writer.Writer
	// Fingerprint identifies a call of one of Kept's tools. It is empty for a call that would be refused.
	Fingerprint func(tool string, args []byte) string
}

// Admit returns the full name of the gateway that sent a batch, or why the batch is refused as a whole.
func Admit(site string, b *wire.Batch) (gateway string, err error) {
	if gateway, err = gatewayName(b.Gateway, b.Boot, site); err != nil {
		return "", err
	}
	return gateway, CheckProtocol(b.Protocol)
}

// CheckProtocol refuses any protocol but the daemon's own. The plugins of all releases then leave their events in the spool.
func CheckProtocol(protocol int) error {
	if protocol == wire.Protocol {
		return nil
	}
	return refusal.New(refusal.ProtocolMismatch, "the plugin speaks protocol %d and the daemon %d; upgrade the older one", max(protocol, 1), wire.Protocol)
}

// Take stores a batch from a gateway that holds site's token.
func (r Recorder) Take(ctx context.Context, site string, b *wire.Batch) (wire.Ack, error) {
	gateway, err := Admit(site, b)
	if err != nil {
		return wire.Ack{}, err
	}
	if err := prepare(b, site); err != nil {
		return wire.Ack{}, err
	}
	ack := wire.Ack{Protocol: wire.Protocol}
	for whole := false; !whole && err == nil; { // a large batch takes several transactions
		err = r.Writer.Do(ctx, func(tx *writer.Tx) error {
			in := &batch{
				Tx: tx, site: site, gateway: gateway, boot: b.Boot, sentAt: b.SentAt,
				lastGap: tx.Gateway(gateway).LastGap,
			}
			if ack.Through, whole = in.events(b.Events); whole {
				for _, a := range b.Announcements {
					in.Isolate(a.Turn, func() { in.announce(r, a) })
				}
			}
			return nil
		})
	}
	return ack, err
}

// events stores the events that are new, as far as the transaction has room.
func (in *batch) events(events []wire.Event) (through uint64, whole bool) {
	stored := in.progress()
	var taken []*wire.Event
	whole = true
	for i := range events {
		ev := &events[i]
		if stored.has(ev.Seq) {
			continue
		}
		if whole = !in.Full(); whole {
			in.noteJump(&stored, ev)
			if !in.Isolate(ev.Turn, func() { whole = in.take(ev) }) {
				in.gap(ev, causeSetAside, 1)
			}
		}
		if !whole {
			break
		}
		stored.add(ev.Seq)
		taken = append(taken, ev)
	}
	if taken != nil || !whole {
		in.saveProgress(stored)
	}
	if taken != nil {
		in.updateRoster(taken)
	}
	return stored.through, whole
}

// updateRoster brings the roster up to date with the events that were just stored.
func (in *batch) updateRoster(events []*wire.Event) {
	replacePredecessor(in.Tx, in.gateway, in.site)
	roster.Contact(in.State, in.gateway, in.site, in.Now, func(p *roster.Producer) {
		for _, ev := range events {
			p.Goodbye = ev.Kind == wire.GatewayStopped
			switch {
			case p.Goodbye && p.Unstopped == in.boot:
				p.Unstopped = ""
			case ev.Kind == wire.GatewayStarted:
				p.Unstopped = in.boot
			case ev.Turn != "":
				p.Unstopped, p.LastHook = in.boot, in.Now
			}
			if ev.Kind == wire.TurnCompleted && ev.Replied && ev.Trigger == wire.TriggerUser {
				p.NoteReply(ev.Foreign)
			}
			if ev.Kind == wire.ModelUsed && ev.Usage.For == wire.ForRead {
				p.Reads.Note(in.Now, ev.Model, observed.ReadFailure(ev.Cause))
			}
		}
	})
}

// take records an event and its effects, and reports whether the transaction had room. If not, the next transaction tries
// again.
func (in *batch) take(ev *wire.Event) bool {
	in.followMessages(ev)
	switch ev.Kind {
	case wire.ChatChanged:
		in.chatChanged(ev)
	case wire.PlanChanged:
		in.followPlan(ev)
	case wire.NoticeSent: // package outbox has taken it
	case wire.JobChanged, wire.JobsListed:
		return in.jobEvent(ev)
	case wire.ReplyRead:
		in.replyRead(ev)
	case wire.JobReported:
		in.jobReported(ev)
	case wire.GatewayStopped:
		in.Isolate("", func() { in.giveUpReadings(in.Now) })
		in.event(ev)
	case wire.GatewayStarted:
		if roster.Gateway(in.State, in.gateway).Can(wire.Boots) && !in.endEarlierBoot(ev) {
			return false
		}
		in.event(ev)
	default:
		in.event(ev)
	}
	return true
}

// endEarlierBoot gives up whatever the boot before this one left running. It reports whether the transaction had room.
func (in *batch) endEarlierBoot(started *wire.Event) bool {
	in.noteKill(started)
	in.Isolate("", func() { in.giveUpReadings(in.Now) })
	return in.oweEarlierMessages() && in.failEarlierTurns() && in.loseEarlierJobs()
}

// event records an event as the entry of the same name.
func (in *batch) event(ev *wire.Event) {
	e := &entry.Entry{
		Kind: entry.Kind(ev.Kind), Actor: ev.Agent, Gateway: in.gateway, Boot: in.boot,
		Conversation: ev.Conversation, Turn: ev.Turn, Seen: ev.Seen, ObservedAt: ev.At,
	}
	if ev.Turn != "" {
		in.turnEvent(ev, e)
		return
	}
	in.Append(e)
	if e.Kind == entry.Gap {
		before := in.lastGap
		in.Tx.Tx.OnUndo(func() { in.lastGap = before })
		in.lastGap = e.Seq
	}
	if e.Kind == entry.GatewayStarted {
		dropLostWakes(in.Tx, in.gateway, nil)
		for c := range in.In(view.LinkedToJobsIn(in.gateway)) {
			if !in.Full() {
				in.Isolate(c.ID, func() { work.Observe(in.Tx, work.Watchdog, c, commitment.GatewayBack{}) })
			}
		}
	}
}

// when is the time of an event on the daemon's clock, however wrong the gateway's is.
func (in *batch) when(ev *wire.Event) time.Time {
	age := time.Duration(min(max(in.sentAt-ev.At, 0), maxAgeMs)) * time.Millisecond
	return in.Now.Add(-age)
}

func (in *batch) announce(r Recorder, a wire.Announcement) {
	if t := in.Turn(a.Turn); t != nil && t.Gateway != in.gateway {
		return
	}
	by := work.InTurn(&commitment.Turn{ID: a.Turn, Agent: a.Agent, Gateway: in.gateway, Conversation: a.Conversation})
	by.Owner = a.Owner
	if fingerprint := r.Fingerprint(a.Tool, a.Args); fingerprint != "" {
		announce.Add(in.Tx, in.site, announce.Call{Fingerprint: fingerprint, ID: a.Call, By: by})
	}
}
