package work

import (
	"slices"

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
		Wakeable: func(holder string) bool { return AgentToWake(s, holder) != "" },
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
	a := audience.Of(s.State, c)
	facts := commitment.Audience{
		Asked: c.Terms.Requester == party.Operator, Owner: a.Address().Owner, Spoken: a.Spoken, WroteAt: a.WroteAt,
		Addressable: roster.Gateway(s.State, c.Home().Gateway).Addresses(),
	}
	facts.Waits = a.Known() || facts.Asked || c.Kind().PersonWaits
	facts.Reachable = facts.Addressable
	if !a.Known() {
		facts.Reachable = slices.ContainsFunc(roster.Producers(s.State), roster.Producer.ReachesOperator)
		facts.Addressable = facts.Reachable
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

// Tells reports whether a gateway is the one to send c's audience a notice.
func Tells(s writer.Snapshot, p roster.Producer, c *commitment.Commitment) bool {
	if !audience.Of(s.State, c).Known() {
		return p.ReachesOperator()
	}
	home := c.Home()
	return p.Protocol >= 2 && (home.Gateway == p.Gateway || roster.Serves(s.State, p, home.Gateway) && slices.Contains(p.Agents, home.Agent))
}
