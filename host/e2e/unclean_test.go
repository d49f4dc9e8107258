//go:build matrix

package e2e

import (
	"testing"

	"kept/host/testbed"
)

func TestOnlyAGatewayThatWasKilledLeavesAGap(t *testing.T) {
	s := newStack(t, nil)
	s.start(t)
	chat := s.gw.Direct("steady")
	gapsAfterATurn := func() (causes []string) {
		s.turn(t, chat)
		for _, e := range s.entries(t, "gap", "") {
			causes = append(causes, e.Cause)
		}
		return causes
	}

	s.reloadWith(t, object{"debug": true})
	testbed.Wait(t, "the reload", func() bool { return len(s.entries(t, "gateway.stopped", "")) > 0 })
	none(t, "gaps after a reload", gapsAfterATurn())

	s.gw.Stop(t)
	s.start(t)
	none(t, "gaps after a clean stop", gapsAfterATurn())

	s.gw.Kill()
	s.start(t)
	equal(t, "gaps after a kill", only(t, gapsAfterATurn()), "unclean_stop")
}
