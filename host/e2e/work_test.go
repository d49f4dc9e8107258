package e2e

import (
	"testing"
)

// TestEverydayWork runs what needs neither a restart of the gateway nor a fault in it, with two agents.
func TestEverydayWork(t *testing.T) {
	s := newStack(t, nil)
	s.gw.Configure(t, object{"agents": object{"entries": object{"main": object{"default": true}, "helper": object{}}}})
	s.start(t)

	t.Run("all eight skills are eligible", s.skillsEligible)
	t.Run("a checkpoint survives a failed turn and a reset", s.checkpointSurvives)
	t.Run("a private promise stays out of a group", s.privateStaysPrivate)
	t.Run("heartbeats add nothing", s.idleHeartbeats)

	t.Run("verdicts", s.verdicts)
	t.Run("an undelivered reply is alerted", s.undeliveredReply)
	t.Run("a spoken promise is kept when woken", s.spokenPromiseKept)
	t.Run("a spoken promise whose wake-up fails is one alert", s.spokenPromiseBroken)
	t.Run("a reply that needs no watching opens nothing", s.noSpokenPromise)

	t.Run("asked, delegated and answered", s.delegationChain)
	t.Run("handed-over work is listed, not offered", s.handedOver)
	t.Run("a silent delegate is named", s.silentDelegate)

	t.Run("a hung turn expires and a busy one does not", s.hungTurn)
	t.Run("a frozen gateway and a hung receiver delay no alert", s.frozenGateway)
	t.Run("alerts reach the owner's chat", s.chatAlerts)
	t.Run("the chat command", s.chatCommand)
	t.Run("Kept's tools are no work in any tool mode", s.toolModes)
}
