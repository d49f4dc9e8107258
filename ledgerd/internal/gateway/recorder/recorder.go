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
	"kept/ledgerd/internal/core/working"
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

// boots holds the number of the last event stored of each boot.
var boots = working.Boots[uint64]()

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
				in.announce(r, b.Announcements)
			}
			return nil
		})
	}
	return ack, err
}

// events stores the events that are new, as far as the transaction has room.
func (in *batch) events(events []wire.Event) (through uint64, whole bool) {
	key := working.Key(in.gateway, in.boot)
	stored, _ := boots.Get(in.State, key)
	through, whole = stored, true
	var last wire.Kind
	hooked := false
	var languages []bool
	for i := range events {
		ev := &events[i]
		if ev.Seq <= through {
			continue
		}
		if whole = !in.Full(); whole {
			in.noteJump(through, ev)
			through = ev.Seq - 1
			whole = in.take(ev)
		}
		if !whole {
			break
		}
		if ev.Kind == wire.TurnCompleted && ev.Replied && ev.Trigger == wire.TriggerUser {
			languages = append(languages, ev.Foreign)
		}
		through, last, hooked = ev.Seq, ev.Kind, hooked || ev.Turn != ""
	}
	if through > stored {
		succeed(in.Tx, in.gateway, in.site)
		boots.Put(in.State, key, through)
		roster.Contact(in.State, in.gateway, in.site, in.Now, func(p *roster.Producer) {
			p.Goodbye = last == wire.GatewayStopped
			for _, foreign := range languages {
				p.NoteReply(foreign)
			}
			if hooked {
				p.LastHook = in.Now
			}
		})
	}
	return through, whole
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
		in.giveUpReadings(in.Now)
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
		in.lastGap = e.Seq
	}
	if e.Kind == entry.GatewayStarted {
		dropLostWakes(in.Tx, in.gateway, nil)
		for c := range in.In(view.FollowedIn(in.gateway)) {
			if !in.Full() {
				work.Observe(in.Tx, work.Watchdog, c, commitment.GatewayBack{})
			}
		}
	}
}

// when is the time of an event on the daemon's clock, however wrong the gateway's is.
func (in *batch) when(ev *wire.Event) time.Time {
	age := time.Duration(min(max(in.sentAt-ev.At, 0), maxAgeMs)) * time.Millisecond
	return in.Now.Add(-age)
}

func (in *batch) announce(r Recorder, announcements []wire.Announcement) {
	for _, a := range announcements {
		if t := in.Turn(a.Turn); t != nil && t.Gateway != in.gateway {
			continue
		}
		by := work.InTurn(&commitment.Turn{ID: a.Turn, Agent: a.Agent, Gateway: in.gateway, Conversation: a.Conversation})
		by.Owner = a.Owner
		if fingerprint := r.Fingerprint(a.Tool, a.Args); fingerprint != "" {
			announce.Add(in.Tx, in.site, announce.Call{Fingerprint: fingerprint, ID: a.Call, By: by})
		}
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
	roster.Contact(tx.State, gateway, site, tx.Now, func(p *roster.Producer) { p.Ping, p.Goodbye, p.Called = ping, false, false })
	if ping.Protocol >= 2 && ping.Backlog == 0 { // a backlog may hold their starts
		dropLostWakes(tx, gateway, ping.Holding)
	}
	if ping.Backlog == 0 {
		in := &batch{Tx: tx, site: site, gateway: gateway, boot: ping.Boot, sentAt: tx.Now.UnixMilli(), protocol: ping.Protocol}
		in.giveUpReadings(tx.Now.Add(-readerTime))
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
	for _, agent := range work.Held(s) {
		if slices.Contains(p.Agents, agent) {
			held = append(held, party.Local(agent))
		}
	}
	return held
}
