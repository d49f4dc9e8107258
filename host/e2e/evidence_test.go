package e2e

import (
	"net/http"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// background starts a command that outlives the turn, and ends when the gateway does.
var background = gateway.Call("exec", object{"command": "while kill -0 $PPID; do sleep 1; done", "background": true})

// work is a command that succeeds, and that is more than a look.
var work = gateway.Exec("perl -e 1")

func (s *stack) verdicts(t *testing.T) {
	for _, test := range []struct {
		name    string
		work    []gateway.Step
		verdict string
		story   []string
	}{
		{"only-status", []gateway.Step{gateway.Kept("casehub_status", object{})}, "unbacked", nil},
		{"not-found", []gateway.Step{gateway.Exec("no-such-command")}, "doubtful", []string{"1 ran, 1 failed", "exec"}},
		{"retried", []gateway.Step{gateway.Exec("perl -e 'exit 3'"), work}, "backed", []string{"2 ran, 1 failed"}},
		{"still-running", []gateway.Step{background}, "unknown", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			chat := s.gw.Direct(test.name)
			c := s.promise(t, chat, "send the mail: "+test.name, "in 8 hours")
			s.turn(t, chat, append(test.work, gateway.Kept("casehub_done", object{"commitmentId": c.ID, "outcome": "As you wished."}))...)

			equal(t, "verdict", s.daemon.Commitment(t, c.ID).Verdict, test.verdict)
			holds(t, s.lastRequest(t, chat).Results[len(test.work)], test.verdict)
			holds(t, s.daemon.Run(t, "show", c.ID), append(test.story, test.verdict, "As you wished.")...)
		})
	}
}

func (s *stack) undeliveredReply(t *testing.T) {
	chat := s.gw.Direct("unreachable")
	s.turn(t, chat, gateway.Exec("true"), gateway.Say("Here it is."))

	// Kept sends the answer again, which fails too.
	s.waitEntries(t, "alert.raised", chat.Session, 1)
	c := only(t, where(s.commitments(t, chat), func(c testbed.Commitment) bool { return c.Origin == "request" }))
	equal(t, "state", c.State, "FAILED")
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
	s.noAlert(t, c.ID)
}

func (s *stack) spokenPromiseBroken(t *testing.T) {
	chat := s.gw.Direct("stood-up")
	s.gw.Model.Unprompted(chat.Session, gateway.Fail(http.StatusBadRequest))
	s.turn(t, chat, gateway.Say("I'll send you the forecast in 5 seconds."))

	s.ntfy.WaitMessage(t, "the forecast")
	c := only(t, s.commitments(t, chat))
	equal(t, "state", c.State, "EXPIRED")
	equal(t, "wake-ups, of which the second is a retry", len(s.about(t, c.ID, "wake.sent")), 2)
	s.alerts(t, c.ID, "expired")
}
