package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

func every(d time.Duration) object {
	return object{"kind": "every", "everyMs": d.Milliseconds()}
}

// Each morning is a run that the operator forces.
func (s *telegram) routineIncident(t *testing.T) {
	mornings := inTurn(gateway.Say("Briefing one."), silence, gateway.Fail(400), gateway.Say("Briefing two."))
	s.says(t, s.owner, "Every morning, then.", add(s.job("briefing", every(24*time.Hour), mornings)))
	id := s.jobID(t, "briefing")
	morning := func(runs string) {
		s.gw.RPC(t, "cron.run", object{"id": id, "mode": "force"}, nil)
		testbed.Wait(t, "the runs "+runs, func() bool { return strings.Contains(s.daemon.Run(t, "routines"), " "+runs+" ") })
	}
	morning("+")
	morning("+.")
	none(t, "incidents", s.entries(t, "routine.incident", ""))
	morning("+.X")
	s.ntfy.WaitMessage(t, `routine "briefing" failed`)
	for _, enabled := range []bool{false, true} {
		s.gw.RPC(t, "cron.update", object{"id": id, "patch": object{"enabled": enabled}}, nil)
	}
	morning("+.X+")
	s.ntfy.WaitMessage(t, `routine "briefing" works again`)
	s.messages(t, "briefing", 2)
	s.gw.RPC(t, "cron.remove", object{"id": id}, nil)
}

func (s *telegram) frozenRoutines(t *testing.T) {
	const routines = 20
	for i := range routines {
		job := object{"name": fmt.Sprint("check-", i), "schedule": every(40 * time.Second), "sessionTarget": "isolated"}
		job["payload"], job["delivery"] = object{"kind": "command", "argv": []string{"true"}}, object{"mode": "none"}
		s.gw.RPC(t, "cron.add", job, nil)
	}
	testbed.Wait(t, "the routines", func() bool { return strings.Count(s.daemon.Run(t, "routines"), "check-") == routines })
	before := len(s.ntfy.Messages(t, ""))

	s.gw.Signal(syscall.SIGSTOP)
	s.waitEntries(t, "routine.missed", "", routines)
	holds(t, s.ntfy.WaitMessage(t, "20 routines cannot run"), `"check-0"`, `"check-19"`)
	s.gw.Signal(syscall.SIGCONT)
	s.ntfy.WaitMessage(t, "running its routines again; 20 had missed")
	equal(t, "messages", len(s.ntfy.Messages(t, ""))-before, 2)
}
