package roster

import (
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
)

// Can reports whether the host has a capability. Until it has said which it has, it is taken to be OpenClaw, so that
// work which begins before the first ping is treated like any other.
func (p Producer) Can(c wire.Capability) bool {
	return p.Capabilities == nil || slices.Contains(p.Capabilities, c)
}

// CanWake reports whether the host can wake an agent in a conversation. No conversation means the main one.
func (p Producer) CanWake(agent, conversation string) bool {
	inMain := conversation == "" || conversation == party.Main(agent)
	return p.Can(wire.Wakes) && (!inMain || p.Can(wire.Main)) && !p.HasClosed(conversation)
}

// HasClosed reports whether a conversation is a coding agent's session that has ended.
func (p Producer) HasClosed(conversation string) bool {
	return p.Program != "" && !slices.Contains(p.Sessions, conversation)
}

// ReachesOperator reports whether the host can write to the operator's own chat. A gateway of another site cannot,
// since its owner is somebody else.
func (p Producer) ReachesOperator() bool {
	return p.Can(wire.Chats) && p.OwnerChat && p.Site == ""
}

// missedPings is how long a gateway still counts as connected after its last contact. It pings every 20 seconds.
const missedPings = 45 * time.Second

// Connected reports whether the gateway is pinging.
func (p Producer) Connected(now time.Time) bool {
	return !p.Goodbye && now.Sub(p.LastContact) <= missedPings
}

// Mismatched reports whether the gateway's plugin has pinged in another protocol than the daemon's, and not since in this one.
// A row that an earlier release stored has another protocol too, but says nothing about today's plugin.
func (p Producer) Mismatched() bool {
	return p.ClocksStopped && p.Protocol != wire.Protocol
}
