package recorder

import (
	"slices"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Pinger returns the gateway that sent a ping, with full names and with every field bounded.
func Pinger(site string, ping wire.Ping) (p roster.Producer, err error) {
	if ping.Gateway, err = gatewayName(ping.Gateway, ping.Boot, site); err != nil {
		return p, err
	}
	var agents []string
	for _, name := range ping.Agents[:min(len(ping.Agents), maxAgents)] {
		if agent, err := party.Own(name, site); err == nil {
			agents = append(agents, agent)
		}
	}
	if said := ping.Capabilities; said != nil {
		ping.Capabilities = slices.DeleteFunc(slices.Clone(wire.AllCapabilities), func(c wire.Capability) bool { return !slices.Contains(said, c) })
	}
	ping.Agents, ping.Version, ping.OpenClaw = agents, name(ping.Version), name(ping.OpenClaw)
	ping.Holding = slices.DeleteFunc(slices.Clone(ping.Holding), func(id string) bool { return len(id) > maxHeldID })
	ping.Holding = ping.Holding[:min(len(ping.Holding), maxHeld)]
	ping.Deliveries = ping.Deliveries[:min(len(ping.Deliveries), wire.MaxDeliveries)]
	return roster.Producer{Ping: ping, Site: site}, nil
}

// Ping records that a gateway is alive, and returns it as [Pinger] does. A ping in another protocol stops its clocks.
func Ping(tx *writer.Tx, site string, ping wire.Ping) (roster.Producer, error) {
	from, err := Pinger(site, ping)
	if err != nil {
		return from, err
	}
	mismatched := from.Protocol != wire.Protocol
	// A backlog may have the goodbye of the boot before, the start of a wake-up, or the end of work that is due.
	caughtUp := !mismatched && from.Backlog == 0
	replacePredecessor(tx, from.Gateway, site)
	roster.Contact(tx.State, from.Gateway, site, tx.Now, func(p *roster.Producer) {
		p.Ping, p.Goodbye, p.Called = from.Ping, false, false
		p.Deliveries, p.Watching, p.Held = nil, nil, nil // they matter only to this ping's answer
		switch {
		case mismatched:
			p.ClocksStopped = true
		case caughtUp && p.ClocksStopped:
			p.ClocksStopped, p.ClocksResumed = false, tx.Now
		}
		if caughtUp {
			p.Unstopped = from.Boot
		}
	})
	if caughtUp {
		dropLostWakes(tx, from.Gateway, from.Holding)
		in := &batch{Tx: tx, site: site, gateway: from.Gateway, boot: from.Boot, sentAt: tx.Now.UnixMilli()}
		tx.Isolate("", func() { in.giveUpReadings(tx.Now.Add(-readerTime)) })
	}
	if g := tx.Gateway(from.Gateway); g.Silent && !mismatched {
		tx.Append(&entry.Entry{Kind: entry.GatewayReturned, Actor: party.Watchdog, Gateway: from.Gateway})
		if g.Missed.Waiting == 0 { // or else the news is that its routines run again
			tx.Append(&entry.Entry{Kind: entry.AlertRaised, Actor: party.Watchdog, Gateway: from.Gateway, Alert: entry.AlertReturned})
		}
	}
	return from, nil
}

// Held returns those of a gateway's agents that a spent budget blocks, by the ids that the gateway uses.
func Held(s writer.Snapshot, p roster.Producer) (held []string) {
	s.Isolate("", func() {
		for _, agent := range work.Held(s) {
			if slices.Contains(p.Agents, agent) {
				held = append(held, party.Local(agent))
			}
		}
	})
	return held
}
