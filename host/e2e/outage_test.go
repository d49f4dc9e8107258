//go:build matrix

package e2e

import (
	"strings"
	"testing"

	"kept/host/testbed"
)

func TestAChatThatWasDownGetsOneCopy(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	outage := s.gw.AddOutage(t, s.bot)
	s.daemon.Configure(t, "grace = '0s'\nwakes_per_day = 0")
	s.daemon.Restart(t)
	s.start(t)
	neglect := func(task string) {
		s.daemon.MCP(t).Call(t, "casehub_commit", object{"agentId": "main", "task": task, "deadline": soon})
	}

	outage.Down.Store(true)
	neglect("renew the lease")
	testbed.Wait(t, "a second try, which shows as a problem", func() bool {
		return outage.Refused.Load() >= 2 && strings.Contains(s.daemon.Run(t, "status"), "has not confirmed")
	})
	outage.Down.Store(false)
	holds(t, s.owner.WaitMessage(t, "renew the lease"), "Ask again")
	neglect("call the bank")
	s.owner.WaitMessage(t, "call the bank")
	equal(t, "copies", strings.Count(strings.Join(s.owner.Received(), "\n"), "renew the lease"), 1)
}
