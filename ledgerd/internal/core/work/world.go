package work

import (
	"slices"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// world gathers what the rules need to know about c.
func world(s writer.Snapshot, c *commitment.Commitment) commitment.World {
	w := commitment.World{
		Now: s.Now, TTL: s.Config.TTL, TurnTTL: s.Config.TurnTTL, Grace: s.Config.Grace,
		Pause:    s.Pause(),
		Wakeable: func(holder string) bool { return CanWake(s, seatOf(c, holder)) },
		Audience: func() commitment.Audience { return AudienceOf(s, c) },
		HeldDone: func() *entry.Entry { return s.Entry(s.Gate(c.Gate.ID).Claim) },
		Running:  func(turn string) bool { return s.Turn(turn).Running(s.Now) },
		Vouched:  func(agent string) bool { return slices.Contains(roster.Named(s.State), agent) },
	}
	if quiet, now := s.Config.Quiet, s.Local(); quiet.Contains(now) {
		w.QuietUntil = quiet.To.Next(now)
	}
	if k := s.Case(c.Terms.Case); k != nil {
		w.MoreStages = c.Terms.Stage < len(k.Plan.Stages)
	}
	return w
}

// AudienceOf says what the rules may know of c's audience.
func AudienceOf(s writer.Snapshot, c *commitment.Commitment) commitment.Audience {
	a, host := audience.Of(s.State, c), roster.Gateway(s.State, c.Home().Gateway)
	facts := commitment.Audience{
		Asked: c.Terms.Requester == party.Operator, Owner: a.Address().Owner, Spoken: a.Spoken, WroteAt: a.WroteAt,
		Reachable: host.Can(wire.Chats), Gone: host.HasClosed(c.Home().Conversation),
	}
	facts.GetsAlerts = facts.Owner && a.Address().Direct && len(s.Config.Alerts) == 0
	facts.Waits = a.Known() || facts.Asked || c.Kind().PersonWaits
	if !a.Known() {
		facts.Reachable = slices.ContainsFunc(roster.Producers(s.State), roster.Producer.ReachesOperator)
	}
	return facts
}

// AgentToWake is the agent that is woken for what holder owes: itself, or its queue's first member. It is
// empty if there is none, or if wake-ups are turned off.
func AgentToWake(s writer.Snapshot, holder string) string {
	name, queued := party.AsQueue(holder)
	switch q := s.Config.Queue(name); {
	case s.Config.WakesPerDay == 0:
		return ""
	case queued && q != nil && len(q.Members) > 0:
		return q.Members[0]
	case party.IsAgent(holder):
		return holder
	}
	return ""
}

// CanWake reports whether somebody can be woken for the work in a seat. An agent that no host has named yet can.
func CanWake(s writer.Snapshot, seat commitment.Seat) bool {
	agent := AgentToWake(s, seat.Agent)
	if agent == "" {
		return false
	}
	hosts := slices.DeleteFunc(roster.Producers(s.State), func(p roster.Producer) bool { return !roster.Runs(s.State, p, agent, seat.Gateway) })
	return len(hosts) == 0 || slices.ContainsFunc(hosts, func(p roster.Producer) bool { return p.CanWake(agent, seat.Conversation) })
}

// seatOf is where holder would be woken for c. One who is only about to get the work has no conversation for it yet.
func seatOf(c *commitment.Commitment, holder string) commitment.Seat {
	for _, seat := range []commitment.Seat{c.WakeSeat(), c.Home()} {
		if seat.Agent == holder {
			return seat
		}
	}
	return commitment.Seat{Place: commitment.Place{Agent: holder}}
}

// SendsNoticeFor reports whether a gateway is the one to send c's audience a notice.
func SendsNoticeFor(s writer.Snapshot, p roster.Producer, c *commitment.Commitment) bool {
	if !audience.Of(s.State, c).Known() {
		return p.ReachesOperator()
	}
	return p.Can(wire.Chats) && roster.Runs(s.State, p, c.Home().Agent, c.Home().Gateway)
}
