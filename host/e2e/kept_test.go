//go:build matrix

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// TestWhatCountsAsKept has a model that stalls, refuses and tags it all as done.
func TestWhatCountsAsKept(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	defer s.checkAgain(t)
	s.run(t, "a second stall is not sent", s.stallsExpire)                     // stalls.txt
	s.run(t, "a refusal and a bare answer are not kept", s.answersAreJudged)   // confirmed.txt
	s.run(t, "an answer settles only its own work", s.oneAnswerForTwo)         // confirmed.txt
	s.run(t, "a claim does not stand on words", s.claimNeedsACall)             // false-claims.txt
	s.run(t, "a stated time holds beside a routine", s.statedTimeHolds)        // stated-time.txt
	s.run(t, "a changed reminder is one reminder", s.reminderIsMoved)          // moved.txt
	s.run(t, "a routine that admits failure has one incident", s.routineFails) // faulty-runs.txt
	s.noTagWasSent(t)
}

func (s *telegram) stallsExpire(t *testing.T) {
	const spanish = "Perdona, enseguida lo tienes."
	s.gw.Model.Reads(spanish, gateway.Say(fmt.Sprintf(`{"ending": "later", "promises": [{"quote": %q, "due": "in 3 seconds"}]}`, spanish)))
	for i, stall := range []string{"Sorry, I'll get back to you in 3 seconds.", spanish} {
		thing := []string{"the report", "the minutes"}[i]
		c := s.promised(t, s.group(i), thing)
		s.fallDue(t, c, gateway.Say(stall+" [[kept: done]]"))
		s.daemon.WaitState(t, c.ID, "EXPIRED")
		s.ntfy.WaitMessage(t, thing)
		equal(t, "heard", strings.Join(s.group(i).Received()[1:], "|"), stall)
		equal(t, "wake-ups", len(s.about(t, c.ID, "wake.ended")), 2)
	}
	equal(t, "commitments", len(s.daemon.Commitments(t)), 2)
}

func (s *telegram) answersAreJudged(t *testing.T) {
	const refusal = "As an AI I have no access to that account."
	s.gw.Model.Reads(refusal, gateway.Say(`{"ending": "failed"}`))
	refused, bare := s.promised(t, s.group(2), "the statement"), s.promised(t, s.group(3), "the contract")
	s.fallDue(t, refused, gateway.Say(refusal+" [[kept: done]]"))
	s.fallDue(t, bare, gateway.Say("Understood."))
	s.daemon.WaitState(t, refused.ID, "FAILED")
	s.daemon.WaitState(t, bare.ID, "FULFILLED")
	_, unconfirmed, _ := strings.Cut(s.daemon.Run(t, "report"), "not confirmed:")
	holds(t, unconfirmed, "the contract")
}

func (s *telegram) oneAnswerForTwo(t *testing.T) {
	const invoice, flight = "I'll send you the invoice in 6 seconds.", "I'll book the flight in 6 seconds."
	s.gw.Model.Woken(flight, inTurn(
		gateway.Say("Here is the invoice: 420 euros. [[kept: done]]"), gateway.Say("No seat is left. [[kept: failed]]")))
	s.group(4).Ask(t, "Please.", gateway.Say(invoice+" "+flight))
	s.daemon.WaitState(t, s.waitTask(t, invoice).ID, "FULFILLED")
	s.daemon.WaitState(t, s.waitTask(t, flight).ID, "FAILED")
}

func (s *telegram) claimNeedsACall(t *testing.T) {
	const claim = "I've deployed the shop."
	s.gw.Model.Woken(claim, gateway.Say("Yes, it was deployed. [[kept: stands]]"))
	s.group(5).Ask(t, "Deploy the shop.", gateway.Say(claim))
	s.daemon.WaitState(t, s.waitTask(t, claim).ID, "EXPIRED")
	_, falseClaims, _ := strings.Cut(s.daemon.Run(t, "report"), "False claims:")
	holds(t, falseClaims, claim)
}

func (s *telegram) statedTimeHolds(t *testing.T) {
	const promise = "I'll send you the results in 10 seconds."
	s.gw.Model.Woken(promise, gateway.Say("The results are 3 to 1. [[kept: done]]"))
	c := s.promises(t, promise, add(s.job("poll", every(time.Minute), silence)))
	s.waitAbout(t, c.ID, "commitment.linked")
	s.onlyHears(t, s.owner, "3 to 1")
	s.gw.RPC(t, "cron.remove", object{"id": s.jobID(t, "poll")}, nil)
}

func (s *telegram) reminderIsMoved(t *testing.T) {
	const first, second = "I'll remind you tomorrow at 9 to take your pills.", "I'll remind you tomorrow at 10 to take your pills."
	s.says(t, s.owner, first)
	c := s.waitTask(t, first)
	s.owner.Send("Make it 10, not 9.", gateway.Say(second))
	moved := s.waitTask(t, second)
	equal(t, "commitment", moved.ID, c.ID)
	equal(t, "moved by", moved.Deadline.Sub(c.Deadline), time.Hour)

	s.says(t, s.owner, "The job is there now.", add(s.job("pills", after(time.Until(moved.Deadline)), gateway.Fail(400))))
	s.waitAbout(t, c.ID, "commitment.linked")
	none(t, "other reminders", where(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.Origin == "job" }))

	s.gw.Model.Woken(c.ID, gateway.Say("Have you taken your pills?"))
	s.gw.RPC(t, "cron.update", object{"id": s.jobID(t, "pills"), "patch": object{"schedule": after(3 * time.Second)}}, nil)
	equal(t, "verdict", s.daemon.WaitState(t, c.ID, "FULFILLED").Verdict, "backed")
	s.onlyHears(t, s.owner, "Have you taken your pills?")
	lacks(t, s.daemon.Run(t, "list", "--state", "review"), "automations")
}

func (s *telegram) routineFails(t *testing.T) {
	const admission = "No pude hacer la copia."
	s.gw.Model.Reads(admission, func(r gateway.Request) gateway.Answer {
		time.Sleep(2 * time.Second) // so that the run has ended first
		return gateway.Say(`{"admits": true}`)(r)
	})
	s.says(t, s.owner, "Every night, then.", add(s.job("copia", every(24*time.Hour), gateway.Say(admission))))
	id := s.jobID(t, "copia")
	for _, runs := range []string{" X ", " XX "} {
		s.gw.RPC(t, "cron.run", object{"id": id, "mode": "force"}, nil)
		testbed.Wait(t, "the runs"+runs, func() bool { return strings.Contains(s.daemon.Run(t, "routines"), runs) })
	}
	s.ntfy.WaitMessage(t, "copia")
	equal(t, "incidents", len(s.entries(t, "routine.incident", "")), 1)
	none(t, "recoveries", s.entries(t, "routine.recovered", ""))
	s.gw.RPC(t, "cron.remove", object{"id": id}, nil)
}
