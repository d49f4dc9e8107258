package e2e

import (
	"net/http"
	"regexp"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// TestMainJob holds an agent to its word in a gateway with default settings. `make test-older` runs it
// on the oldest supported OpenClaw.
func TestMainJob(t *testing.T) {
	t.Parallel()
	s := newStack(t, nil)
	s.detectRaces(t)
	s.start(t)
	defer s.checkAgain(t)
	s.run(t, "five tools are one commitment", s.fiveTools)
	s.run(t, "a turn without work opens none", s.noWork)
	s.run(t, "overlapping turns get one each", s.overlappingTurns)
	s.run(t, "a failed model call fails the turn once", s.failedTurn)
	s.run(t, "an aborted turn is cancelled", s.abortedTurn)
	s.run(t, "a commitment outlives the session and the daemon", s.commitmentComesBack)
	s.run(t, "the woken agent closes it without its id", s.wokenAgentCloses)
	s.run(t, "an ignored wake-up is one alert", s.ignoredWakeUp)
	s.run(t, "turns succeed without the daemon", s.daemonAway)
	s.run(t, "the alert comes though the gateway was killed", s.killedGateway)
}

func (s *stack) fiveTools(t *testing.T) {
	chat := s.gw.Direct("five")
	reply := s.turn(t, chat,
		gateway.Call("write", object{"path": "note.txt", "content": "hello"}),
		gateway.Call("read", object{"path": "note.txt"}),
		gateway.Exec("echo 3"), gateway.Exec("echo 4"), gateway.Exec("echo 5"),
		gateway.Say("All five ran."))

	equal(t, "reply", reply, "All five ran.")
	c := only(t, s.commitments(t, chat))
	equal(t, "commitment", c.Origin+" "+c.State+" "+c.Obligor, "turn FULFILLED main")
	equal(t, "tools recorded", len(s.entries(t, "tool.completed", chat.Session)), 5)
}

func (s *stack) noWork(t *testing.T) {
	chat := s.gw.Direct("idle")
	s.turn(t, chat, gateway.Say("Hello."))
	s.turn(t, chat, gateway.Kept("casehub_status", object{}))

	holds(t, only(t, s.lastRequest(t, chat).Results), "count")
	none(t, "commitments", s.commitments(t, chat))
}

func (s *stack) overlappingTurns(t *testing.T) {
	chats := []gateway.Chat{s.gw.Direct("overlap1"), s.gw.Direct("overlap2"), s.gw.Direct("overlap3")}
	allOpen := make(chan struct{})
	for _, chat := range chats {
		chat.Send(t, "Work.", gateway.Exec("true"), gateway.After(allOpen, gateway.Exec("true")))
	}
	for _, chat := range chats {
		s.waitEntries(t, "tool.completed", chat.Session, 1)
		equal(t, "state in mid-turn", only(t, s.commitments(t, chat)).State, "OPEN")
	}
	close(allOpen)
	for _, chat := range chats {
		s.waitEntries(t, "turn.completed", chat.Session, 1)
		equal(t, "state", only(t, s.commitments(t, chat)).State, "FULFILLED")
	}
}

func (s *stack) failedTurn(t *testing.T) {
	chat := s.gw.Direct("failing")
	// OpenClaw tries again after the first error, and ends each attempt as if it were the turn.
	failures := make(chan int, 1)
	failures <- http.StatusInternalServerError
	s.turn(t, chat, gateway.Exec("true"), func(gateway.Request) gateway.Answer {
		select {
		case status := <-failures:
			return gateway.Answer{Status: status}
		default:
			return gateway.Answer{Status: http.StatusBadRequest}
		}
	})

	c := only(t, s.commitments(t, chat))
	equal(t, "state", c.State, "FAILED")
	only(t, s.about(t, c.ID, "commitment.failed"))
	equal(t, "outcome", only(t, s.entries(t, "turn.completed", chat.Session)).Outcome, "failed")
}

func (s *stack) abortedTurn(t *testing.T) {
	chat := s.gw.Direct("aborting")
	chat.From = gateway.Owner // only the owner may stop a turn
	chat.Send(t, "Work.", gateway.Exec("true"), gateway.Hang())
	testbed.Wait(t, "the model to hang", func() bool { return len(s.gw.Model.Requests(chat.Session)) == 2 })
	chat.Ask(t, "/stop")

	s.waitEntries(t, "turn.completed", chat.Session, 1)
	c := only(t, s.commitments(t, chat))
	equal(t, "state", c.State, "CANCELLED")
	s.noAlert(t, c.ID)
}

// commitAsTold knows nothing of Kept but what the system prompt says.
func commitAsTold(args object) gateway.Step {
	return func(r gateway.Request) gateway.Answer {
		names := regexp.MustCompile(`\w*casehub_commit`).FindAllString(r.System, -1)
		if names == nil {
			return gateway.Answer{Text: "My prompt names no such tool."}
		}
		return gateway.Call(names[len(names)-1], args)(r)
	}
}

func (s *stack) commitmentComesBack(t *testing.T) {
	const task = "renew the domain"
	chat := s.gw.Direct("returning")
	s.turn(t, chat, commitAsTold(object{"agentId": "assistant", "task": task, "deadline": "in 8 hours"}))

	c := only(t, s.commitments(t, chat))
	equal(t, "commitment", c.Task+", "+c.State+", "+c.Obligor, task+", OPEN, main")
	equal(t, "identity", only(t, s.about(t, c.ID, "commitment.opened")).Identity, "gateway")

	chat.Ask(t, "/new")
	holds(t, s.nextPrompt(t, chat), task, c.ID[:8])
	s.daemon.Restart(t)
	holds(t, s.nextPrompt(t, chat), task, c.ID[:8])
}

func (s *stack) wokenAgentCloses(t *testing.T) {
	const task = "send the invoice"
	chat := s.gw.Direct("diligent")
	s.gw.Model.Unprompted(chat.Session, done, gateway.Say("The invoice is sent."))
	c := s.promise(t, chat, task, soon)

	chat.WaitMessage(t, "The invoice is sent.")
	equal(t, "state", s.daemon.Commitment(t, c.ID).State, "FULFILLED")
	holds(t, only(t, s.unprompted(chat.Session)), task)
	s.noAlert(t, c.ID)
}

func (s *stack) ignoredWakeUp(t *testing.T) {
	const task = "book the flight"
	chat := s.gw.Direct("negligent")
	s.gw.Model.Unprompted(chat.Session, silence)
	c := s.promise(t, chat, task, "in 8 hours")
	chat.Ask(t, "/new")
	s.daemon.Run(t, "extend", c.ID, soon) // in place of the eight hours

	holds(t, s.ntfy.WaitMessage(t, task), "Not done", "late")
	equal(t, "state", s.daemon.Commitment(t, c.ID).State, "EXPIRED")
	holds(t, only(t, s.unprompted(chat.Session)), task)
	equal(t, "the wake-up", only(t, s.about(t, c.ID, "wake.ended")).Outcome, "ok")

	s.turn(t, chat, gateway.Kept("casehub_done", object{"commitmentId": c.ID}))
	holds(t, only(t, s.lastRequest(t, chat).Results), "resolvedLate")
	testbed.Wait(t, "word of the late done", func() bool { return len(s.ntfy.Messages(t, task)) > 1 })
	s.alerts(t, c.ID, "expired", "resolved-late")
	s.messages(t, task, 2)
}

func (s *stack) daemonAway(t *testing.T) {
	works := func(chat gateway.Chat) {
		for range 2 {
			equal(t, "reply", chat.Ask(t, "Work.", gateway.Exec("echo ran"), gateway.Say("Done.")), "Done.")
			holds(t, only(t, s.lastRequest(t, chat).Results), "ran")
		}
	}
	s.stopDaemon(t)
	works(s.gw.Direct("absent"))
	release := testbed.Hang(t, s.daemon.Addr)
	works(s.gw.Direct("hung"))
	release()

	s.daemon.Start(t)
	s.waitEntries(t, "turn.completed", s.gw.Direct("hung").Session, 2)
}

// killedGateway leaves the gateway dead.
func (s *stack) killedGateway(t *testing.T) {
	const task = "pay the rent"
	chat := s.gw.Direct("orphan")
	s.gw.Model.Unprompted(chat.Session, silence)
	c := s.promise(t, chat, task, "in 5 seconds")
	s.gw.Kill()

	s.ntfy.WaitMessage(t, task)
	equal(t, "state", s.daemon.Commitment(t, c.ID).State, "EXPIRED")
	s.alerts(t, c.ID, "expired")
}
