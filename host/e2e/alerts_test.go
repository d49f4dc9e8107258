package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

func (s *stack) hungTurn(t *testing.T) {
	s.serveWith(t, s.settings()+"\nturn_ttl = '15s'")
	busy, hung := s.gw.Direct("busy"), s.gw.Direct("stuck")

	// The busy turn begins first, and keeps calling tools until the other has expired.
	alerted := make(chan struct{})
	var steps []gateway.Step
	for n := range 100 {
		steps = append(steps, func(r gateway.Request) gateway.Answer {
			select {
			case <-alerted:
				return gateway.Answer{Text: "Finished."}
			default:
				return gateway.Exec(fmt.Sprintf("sleep 2; echo %d", n))(r)
			}
		})
	}
	busy.Send(t, "Work.", steps...)
	s.waitEntries(t, "tool.completed", busy.Session, 1)
	hung.Send(t, "Work.", gateway.Exec("true"), gateway.After(alerted, silence))
	s.waitEntries(t, "tool.completed", hung.Session, 1)

	expired := only(t, s.commitments(t, hung))
	s.ntfy.WaitMessage(t, expired.ID[:8])
	close(alerted)
	s.waitEntries(t, "turn.completed", busy.Session, 1)
	s.waitEntries(t, "turn.completed", hung.Session, 1)

	equal(t, "the hung turn", s.daemon.Commitment(t, expired.ID).State, "EXPIRED")
	only(t, where(s.about(t, expired.ID, "alert.raised"), func(e testbed.Entry) bool { return e.Alert == "expired" }))
	none(t, "wake-ups", s.about(t, expired.ID, "wake.sent"))
	finished := only(t, s.commitments(t, busy))
	equal(t, "the busy turn", finished.State, "FULFILLED")
	s.noAlert(t, finished.ID)
}

func (s *stack) frozenGateway(t *testing.T) {
	hung := testbed.FreeAddr(t)
	testbed.Hang(t, hung)
	s.serveWith(t, fmt.Sprintf("grace = '1s'\nalert = ['ntfy://%s/alerts?scheme=http', %q]", hung, s.ntfy.URL))
	s.gw.Signal(syscall.SIGSTOP)
	defer s.gw.Signal(syscall.SIGCONT)
	s.gw.Model.Unprompted(mainSession, silence)

	tasks := []string{"call the bank", "call the dentist"}
	for _, task := range tasks {
		s.daemon.MCP(t).Call(t, "casehub_commit", object{"agentId": "main", "task": task, "deadline": soon})
	}
	for _, task := range tasks {
		s.ntfy.WaitMessage(t, task)
	}
	var status struct {
		Outbox struct{ Receivers []struct{ Pending int } }
	}
	s.daemon.JSON(t, &status, "status")
	equal(t, "status shows what the hung receiver lacks", status.Outbox.Receivers[0].Pending >= len(tasks), true)
}

func (s *stack) chatAlerts(t *testing.T) {
	const task = "post the minutes"
	s.serveWith(t, "grace = '1s'\nwakes_per_day = 0")
	group := s.gw.Group("board", gateway.Owner)
	s.promise(t, group, task, soon)

	holds(t, s.gw.Direct(gateway.Owner).WaitMessage(t, task), "late", "/kept ask")
	lacks(t, strings.Join(group.Received(t), "\n"), task)
	none(t, "turns to send it", append(s.unprompted(group.Session), s.unprompted(s.gw.Direct(gateway.Owner).Session)...))
}

func (s *stack) chatCommand(t *testing.T) {
	s.serveWith(t, s.settings()+"\n[[gate]]\npattern = 'wire the money'")
	s.gw.Reconfigure(t, object{"commands": object{"allowFrom": object{"filechat": []string{gateway.Owner, "colleague"}}}})
	defer s.gw.Reconfigure(t, object{"commands": object{"allowFrom": nil}})
	owner := s.gw.Direct(gateway.Owner)
	finished, dropped := s.promise(t, owner, "sort the photos", "in 1 hour"), s.promise(t, owner, "print the photos", "in 1 hour")
	s.turn(t, owner, commit("wire the money", "in 1 hour"), done)
	gated := s.withTask(t, "wire the money")
	var opened struct{ Gate string }
	testbed.Check(t, json.Unmarshal([]byte(only(t, s.about(t, gated.ID, "gate.opened")).Line), &opened))
	gate := opened.Gate
	modelCalls := len(s.gw.Model.Requests(owner.Session))

	holds(t, owner.Ask(t, "/kept"), finished.Task, dropped.Task, finished.ID[:8])
	owner.Ask(t, "/kept extend "+finished.ID[:8]+" 3 hours")
	equal(t, "the deadline moved", s.daemon.Commitment(t, finished.ID).Deadline.After(finished.Deadline), true)
	owner.Ask(t, "/kept done "+finished.ID[:8])
	equal(t, "after done", s.daemon.Commitment(t, finished.ID).State, "FULFILLED")

	s.gw.Direct("stranger").Ask(t, "/kept cancel "+dropped.ID[:8])
	equal(t, "after a stranger's cancel", s.daemon.Commitment(t, dropped.ID).State, "OPEN")
	owner.Ask(t, "/kept cancel "+dropped.ID[:8])
	equal(t, "after cancel", s.daemon.Commitment(t, dropped.ID).State, "CANCELLED")

	holds(t, s.gw.Direct("colleague").Ask(t, "/kept approve "+gated.ID[:8]), "only the owner")
	for path, body := range map[string]string{
		"/openclaw/delivery/oversight/" + gate:     `{"output": "approved"}`,
		"/v1/commitments/" + gated.ID + "/approve": `{}`,
		"/v1/plugin/chat":                          `{"agent": "main", "owner": true, "args": "approve ` + gate + `"}`,
	} {
		_, refusal := testbed.Do(t, s.daemon.Request(t, s.daemon.AgentToken(t), http.MethodPost, path, body))
		holds(t, refusal, "only the o")
	}
	equal(t, "after approvals by a colleague and with the agent's token", s.daemon.Commitment(t, gated.ID).State, "OPEN")
	owner.Ask(t, "/kept approve "+gated.ID[:8])
	equal(t, "after the owner's approval", s.daemon.Commitment(t, gated.ID).State, "FULFILLED")
	equal(t, "calls of the model", len(s.gw.Model.Requests(owner.Session)), modelCalls)
}
