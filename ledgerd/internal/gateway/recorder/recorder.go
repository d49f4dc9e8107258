// Package recorder takes in what the plugin saw. Each event becomes one entry, exactly once and in order,
// and opens or closes what the rules say that it does.
package recorder

import (
	"context"
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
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
	protocol            int
	lastGap             int64
}

// Recorder stores batches.
type Recorder struct {
	Writer *writer.Writer
	// Fingerprint identifies a call of one of Kept's tools. It is empty for a call that would be refused.
	Fingerprint func(tool string, args []byte) string
}

// Take stores a batch from a gateway that holds site's token.
func (r Recorder) Take(ctx context.Context, site string, b *wire.Batch) (wire.Ack, error) {
	gateway, err := gatewayName(b.Gateway, b.Boot, site)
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
				Tx: tx, site: site, gateway: gateway, boot: b.Boot, sentAt: b.SentAt, protocol: b.Protocol,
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
		in.heard(taken)
	}
	return stored.through, whole
}

// heard brings the roster up to date with the events that were just stored.
func (in *batch) heard(events []*wire.Event) {
	succeed(in.Tx, in.gateway, in.site)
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
		}
	})
}

// take reports whether the transaction had room for all that follows from an event. If not, it comes again.
func (in *batch) take(ev *wire.Event) bool {
	switch ev.Kind {
	case wire.NoticeSent:
		in.noticeSent(ev)
	case wire.JobChanged, wire.JobsListed:
		return in.jobEvent(ev)
	case wire.ReplyRead:
		in.replyRead(ev)
	case wire.JobReported:
		in.jobReported(ev)
	case wire.GatewayStarted:
		in.noteKill(ev)
		in.Tx.Tx.Sound(func() { in.giveUpReadings(in.Now) })
		if !in.failEarlierTurns() || !in.loseEarlierJobs() {
			return false
		}
		in.event(ev)
	default:
		in.event(ev)
	}
	return true
}

// event records an event as the entry of the same name.
func (in *batch) event(ev *wire.Event) {
	e := &entry.Entry{
		Kind: entry.Kind(ev.Kind), Actor: ev.Agent, Gateway: in.gateway, Boot: in.boot,
		Conversation: ev.Conversation, Turn: ev.Turn, Seen: seen(&ev.Seen), ObservedAt: ev.At,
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
		for c := range in.In(view.FollowedIn(in.gateway)) {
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

// Ping records that a gateway is alive, and returns it as the roster now has it.
func Ping(tx *writer.Tx, site string, ping wire.Ping) (roster.Producer, error) {
	gateway, err := gatewayName(ping.Gateway, ping.Boot, site)
	if err != nil {
		return roster.Producer{}, err
	}
	var agents []string
	for _, name := range ping.Agents[:min(len(ping.Agents), maxAgents)] {
		if agent, err := party.Own(name, site); err == nil {
			agents = append(agents, agent)
		}
	}
	watching, held := ping.Watching, ping.Held
	ping.Gateway, ping.Agents, ping.Delivered, ping.Watching, ping.Held = gateway, agents, "", nil, nil
	ping.Version, ping.OpenClaw = name(ping.Version), name(ping.OpenClaw)
	ping.Holding = slices.DeleteFunc(ping.Holding, func(id string) bool { return len(id) > maxHeldID })
	ping.Holding = ping.Holding[:min(len(ping.Holding), maxHeld)]
	succeed(tx, gateway, site)
	roster.Contact(tx.State, gateway, site, tx.Now, func(p *roster.Producer) {
		p.Ping, p.Goodbye, p.Called = ping, false, false
		if ping.Backlog == 0 { // a backlog may hold the goodbye of the boot before
			p.Unstopped = ping.Boot
		}
	})
	if ping.Protocol >= 2 && ping.Backlog == 0 { // a backlog may hold their starts
		dropLostWakes(tx, gateway, ping.Holding)
	}
	if ping.Backlog == 0 {
		in := &batch{Tx: tx, site: site, gateway: gateway, boot: ping.Boot, sentAt: tx.Now.UnixMilli(), protocol: ping.Protocol}
		tx.Tx.Sound(func() { in.giveUpReadings(tx.Now.Add(-readerTime)) })
	}
	if g := tx.Gateway(gateway); g.Silent {
		tx.Append(&entry.Entry{Kind: entry.GatewayReturned, Actor: party.Watchdog, Gateway: gateway})
		if g.Missed.Waiting == 0 { // or else the news is that its routines run again
			tx.Append(&entry.Entry{Kind: entry.AlertRaised, Actor: party.Watchdog, Gateway: gateway, Alert: entry.AlertReturned})
		}
	}
	ping.Watching, ping.Held = watching, held
	return roster.Producer{Ping: ping, Site: site}, nil
}

// Held returns those of a gateway's agents that a budget holds, by their ids there.
func Held(s writer.Snapshot, p roster.Producer) (held []string) {
	s.Tx.Sound(func() {
		for _, agent := range work.Held(s) {
			if slices.Contains(p.Agents, agent) {
				held = append(held, party.Local(agent))
			}
		}
	})
	return held
}
