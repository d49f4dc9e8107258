package e2e

import (
	"net/http"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

func (s *stack) skillsEligible(t *testing.T) {
	var report struct {
		Skills []struct {
			Name     string
			Eligible bool
		}
	}
	s.gw.RPC(t, "skills.status", object{"agentId": "main"}, &report)
	eligible := map[string]bool{}
	for _, skill := range report.Skills {
		eligible[skill.Name] = skill.Eligible
	}
	for _, name := range []string{"global", "workitem", "case", "queue", "status", "reject", "block", "delegate", "recall", "vote"} {
		equal(t, "casehub-"+name+" is eligible", eligible["casehub-"+name], true)
	}
}

func (s *stack) checkpointSurvives(t *testing.T) {
	const task, note = "migrate the wiki", "pages A to M are moved"
	chat := s.gw.Direct("forgetful")
	s.promise(t, chat, task, "in 8 hours")
	s.turn(t, chat, gateway.Kept("casehub_checkpoint", object{"note": note}))
	s.turn(t, chat, gateway.Fail(http.StatusBadRequest))
	chat.Ask(t, "/new")

	chat.Ask(t, "continue")
	holds(t, s.lastRequest(t, chat).Prompt, task, note)
}

func (s *stack) privateStaysPrivate(t *testing.T) {
	const task = "order the surprise cake"
	c := s.promise(t, s.gw.Direct("confiding"), task, "in 1 hour")

	group := s.gw.Group("family", "curious")
	s.turn(t, group, gateway.Kept("casehub_status", object{}), gateway.Kept("casehub_status", object{"commitmentId": c.ID}))
	request := s.lastRequest(t, group)
	holds(t, request.Prompt, c.ID[:8])
	equal(t, "answers of casehub_status", len(request.Results), 2)
	holds(t, request.Results[0], "count")
	lacks(t, request.Body, "surprise")
}

// OpenClaw starts at most five heartbeats a minute, so a night of them is played in fixtures instead.
func (s *stack) idleHeartbeats(t *testing.T) {
	const task = "water the plants"
	chat := s.gw.Direct("gardener")
	s.turn(t, chat, commit(task, "in 8 hours"), done)
	s.gw.Model.Unprompted(chat.Session, gateway.Exec("true"), gateway.Say("HEARTBEAT_OK"))

	const beats = 2
	for n := range beats {
		s.gw.RPC(t, "wake", object{"mode": "now", "text": "Anything new?", "sessionKey": chat.Session}, nil)
		s.waitEntries(t, "turn.completed", chat.Session, n+2)
	}

	heartbeats := where(s.entries(t, "turn.started", chat.Session), func(e testbed.Entry) bool { return e.Trigger == "heartbeat" })
	equal(t, "heartbeats", len(heartbeats), beats)
	c := only(t, s.commitments(t, chat))
	s.noAlert(t, c.ID)
	lacks(t, strings.Join(s.unprompted(chat.Session), "\n"), task, c.ID[:8], "Kept")
}

// toolModes leaves the gateway with direct tools, through which every step works as well.
func (s *stack) toolModes(t *testing.T) {
	for _, mode := range []struct {
		name  string
		tools object
		shown string // the tool through which the model reaches Kept's
	}{
		{"search", nil, "tool_call"},
		{"code", object{"codeMode": true}, "wait"},
		{"direct", object{"codeMode": false, "toolSearch": false}, "kept__casehub_commit"},
	} {
		t.Run(mode.name, func(t *testing.T) {
			if mode.tools != nil {
				s.gw.Reconfigure(t, object{"tools": mode.tools})
			}
			chat := s.gw.Direct("mode-" + mode.name)
			s.turn(t, chat, gateway.Kept("casehub_status", object{}))
			holds(t, strings.Join(s.lastRequest(t, chat).Tools, " "), mode.shown)
			holds(t, only(t, s.lastRequest(t, chat).Results), "count")
			none(t, "commitments", s.commitments(t, chat))

			s.turn(t, chat, commit("try "+mode.name, "in 8 hours"), done)
			c := only(t, s.commitments(t, chat))
			equal(t, "commitment", c.Origin+" "+c.State+" "+c.Verdict, "self FULFILLED unbacked")
		})
	}
}
