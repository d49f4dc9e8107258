package e2e

import (
	"testing"
)

// TestEverydayWork runs what needs neither a restart of the gateway nor a fault in it, with two agents.
func TestEverydayWork(t *testing.T) {
	t.Parallel()
	s := newStack(t, object{"timeoutMs": patientMs})
	s.gw.Configure(t, object{"agents": object{"entries": object{"main": object{"default": true}, "helper": object{}}}})
	s.start(t)

	s.run(t, "all skills are eligible", s.skillsEligible)
	s.run(t, "a checkpoint survives a failed turn and a reset", s.checkpointSurvives)
	s.run(t, "a private promise stays out of a group", s.privateStaysPrivate)
	s.run(t, "heartbeats add nothing", s.idleHeartbeats)

	s.run(t, "a sub-agent's run is linked to its parent's", s.subagentLinked)
	s.run(t, "match tells what an entry saw", s.digestsMatch)

	s.run(t, "an undelivered reply is alerted", s.undeliveredReply)
	s.run(t, "a spoken promise is kept when woken", s.spokenPromiseKept)
	s.run(t, "a spoken promise whose wake-up fails is one alert", s.spokenPromiseBroken)

	s.run(t, "asked, delegated and answered", s.delegationChain)
	s.run(t, "a turn's end leaves alone only what it did hand off", s.turnHandsOff)
	s.run(t, "handed-over work is listed, not offered", s.handedOver)
	s.run(t, "a silent delegate is named", s.silentDelegate)

	s.run(t, "a hung turn expires and a busy one does not", s.hungTurn)
	s.run(t, "a frozen gateway and a hung receiver delay no alert", s.frozenGateway)
	s.run(t, "alerts reach the owner's chat", s.chatAlerts)
	s.run(t, "the chat command", s.chatCommand)
	s.run(t, "Kept's tools are no work in any tool mode", s.toolModes)

	// This leaves a command running, and OpenClaw would put off any later reload of a channel until it ends.
	s.run(t, "verdicts", s.verdicts)
}
