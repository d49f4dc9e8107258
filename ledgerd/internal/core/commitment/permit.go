package commitment

import (
	"slices"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
)

// Permit returns a refusal unless agent is c's holder.
func (c *Commitment) Permit(agent string) error {
	switch queue, queued := party.AsQueue(c.Holder.Agent); {
	case c.Holder.Agent == agent:
		return nil
	case slices.Contains(c.Route.Former, agent):
		return refusal.New(refusal.AlreadyClosed,
			"%s was handed on and is now held by %s; there is nothing more for you to do", c.ID, c.Holder.Agent)
	case queued && c.Live():
		return refusal.New(refusal.Unauthorized,
			"%s is unclaimed in queue %s; claim work there with casehub_commit and channelId %q", c.ID, queue, c.Route.Channel)
	}
	return refusal.New(refusal.Unauthorized,
		"%s is held by %s, not by %s; only its holder can act on it", c.ID, c.Holder.Agent, agent)
}

func (c *Commitment) needLive() error {
	if c.Live() {
		return nil
	}
	return refusal.New(refusal.AlreadyClosed, "%s is already %s; for new work, make a new commitment", c.ID, c.State())
}

// needWorkable refuses a commitment that has ended, or whose done waits at a gate.
func (c *Commitment) needWorkable() error {
	if c.Kind().Vote && c.Live() {
		return errVote(c)
	}
	if c.Wait.On == AtGate {
		return refusal.New(refusal.InvalidArgument,
			"%s was reported done and waits at gate %s; until that is decided only a corrected done is taken",
			c.ID, c.Gate.ID)
	}
	return c.needLive()
}
