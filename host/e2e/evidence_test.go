package e2e

import (
	"net/http"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// background starts a command that outlives the turn, and ends when the gateway does.
var background = gateway.Call("exec", object{"command": "while kill -0 $PPID; do sleep 1; done", "background": true})

func (s *stack) verdicts(t *testing.T) {
	for _, test := range []struct {
		name    string
		work    []gateway.Step
		verdict string
		story   []string
	}{
		{"only-status", []gateway.Step{gateway.Kept("casehub_status", object{})}, "unbacked", nil},
		{"not-found", []gateway.Step{gateway.Exec("no-such-command")}, "doubtful", []string{"1 ran, 1 failed", "exec"}},
		{"retried", []gateway.Step{gateway.Exec("exit 3"), gateway.Exec("true")}, "backed", []string{"2 ran, 1 failed"}},
		{"still-running", []gateway.Step{background}, "unknown", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			chat := s.gw.Direct(test.name)
			c := s.promise(t, chat, "send the mail: "+test.name, "in 8 hours")
			s.turn(t, chat, append(test.work, gateway.Kept("casehub_done", object{"outcome": "It is sent."}))...)

			equal(t, "verdict", s.daemon.Commitment(t, c.ID).Verdict, test.verdict)
			holds(t, s.lastRequest(t, chat).Results[len(test.work)], test.verdict)
			holds(t, s.daemon.Run(t, "show", c.ID), append(test.story, test.verdict, "It is sent.")...)
		})
	}
}

func (s *stack) undeliveredReply(t *testing.T) {
	chat := s.gw.Direct("unreachable")
	s.turn(t, chat, gateway.Exec("true"), gateway.Say("Here it is."))

	c := only(t, s.commitments(t, chat))
	equal(t, "state", c.State, "FULFILLED")
	holds(t, s.ntfy.WaitMessage(t, c.ID[:8]), "deliver")
	holds(t, s.daemon.Run(t, "show", c.ID), "not delivered")
}

func (s *stack) spokenPromiseKept(t *testing.T) {
	chat := s.gw.Direct("waiting")
	s.gw.Model.Unprompted(chat.Session, gateway.Say("The answer is 42."))
	s.turn(t, chat, gateway.Say("I'll get back to you in 5 seconds."))

	c := only(t, s.commitments(t, chat))
	equal(t, "origin", c.Origin, "spoken")
	chat.WaitMessage(t, "The answer is 42.")
	s.daemon.WaitState(t, c.ID, "FULFILLED")
	holds(t, only(t, s.unprompted(chat.Session)), "get back to you")
	none(t, "alerts", s.about(t, c.ID, "alert.raised"))
}

func (s *stack) spokenPromiseLapses(t *testing.T) {
	const promise = "I'll send you the link in 2 seconds."
	chat := s.gw.Direct("satisfied")
	s.gw.Model.Unprompted(chat.Session, silence)
	s.turn(t, chat, gateway.Say(promise))

	c := s.daemon.WaitState(t, only(t, s.commitments(t, chat)).ID, "EXPIRED")
	equal(t, "cause", only(t, s.about(t, c.ID, "commitment.expired")).Cause, "lapsed")
	none(t, "alerts", s.about(t, c.ID, "alert.raised"))
	equal(t, "the chat", only(t, chat.Received(t)), promise)
}

func (s *stack) spokenPromiseBroken(t *testing.T) {
	chat := s.gw.Direct("stood-up")
	s.gw.Model.Unprompted(chat.Session, gateway.Fail(http.StatusBadRequest))
	s.turn(t, chat, gateway.Say("I'll send you the forecast in 5 seconds."))

	s.ntfy.WaitMessage(t, "the forecast")
	c := only(t, s.commitments(t, chat))
	equal(t, "state", c.State, "EXPIRED")
	only(t, s.about(t, c.ID, "wake.sent"))
	only(t, s.about(t, c.ID, "alert.raised"))
}

func (s *stack) noSpokenPromise(t *testing.T) {
	promise := gateway.Say("Let me check, I'll be right back.")
	child := s.gw.Model.Script(gateway.After(t.Context().Done(), silence))
	cron := object{"action": "add", "job": object{
		"name": "check", "schedule": object{"kind": "every", "everyMs": 86_400_000},
		"sessionTarget": "isolated", "payload": object{"kind": "agentTurn", "message": "Check."},
	}}
	for _, test := range []struct {
		name   string
		steps  []gateway.Step
		spoken int
	}{
		{"nothing-behind-it", []gateway.Step{promise}, 1},
		{"plain-answer", []gateway.Step{gateway.Say("Paris is the capital of France.")}, 0},
		{"running-command", []gateway.Step{background, promise}, 0},
		{"cron-job", []gateway.Step{gateway.Call("automations", cron), promise}, 0},
		{"sub-agent", []gateway.Step{gateway.Call("sessions_spawn", object{"task": child}), promise}, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			chat := s.gw.Direct(test.name)
			chat.From = gateway.Owner // only the owner may schedule
			s.turn(t, chat, test.steps...)
			spoken := where(s.commitments(t, chat), func(c testbed.Commitment) bool { return c.Origin == "spoken" })
			equal(t, "spoken promises", len(spoken), test.spoken)
			for _, c := range spoken {
				s.daemon.Run(t, "cancel", c.ID)
			}
		})
	}
}
