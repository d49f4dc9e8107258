package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// promiseEverywhere has a thing promised in two direct chats, a group and a topic. Then others write in each
// session, so that no session's last route is right. between runs before the promises fall due.
func (s *telegram) promiseEverywhere(t *testing.T, thing string, between func()) {
	t.Helper()
	chats := []gateway.TelegramChat{s.ann, s.bob, s.ann.In(-1001, 0), s.bob.In(-1002, 7)}
	var promises []testbed.Commitment
	for i, chat := range chats {
		promises = append(promises, s.promised(t, chat, fmt.Sprintf("the %s for room %d", thing, i)))
	}
	s.owner.Ask(t, "Hello.", gateway.Say("Hello."))
	s.ann.In(-1002, 8).Ask(t, "Hello.", gateway.Say("Hello."))
	between()

	result := func(i int) string { return fmt.Sprintf("Room %d's %s came out well.", i, thing) }
	for i, c := range promises {
		s.fallDue(t, c, gateway.Exec("true"), gateway.Say(result(i)+" [[kept: done]]"))
	}
	for i, c := range promises {
		s.daemon.WaitState(t, c.ID, "FULFILLED")
		equal(t, "the answer", s.onlyHears(t, chats[i], result(i)), result(i))
	}
}

func (s *telegram) answersReachTheirChats(t *testing.T) {
	s.promiseEverywhere(t, "tests", func() {})
}

func (s *telegram) answersSurviveRestarts(t *testing.T) {
	topic := s.ann.In(-1002, 9)
	declined := s.promised(t, topic, "the floor plan")
	s.promiseEverywhere(t, "scans", func() {
		s.gw.Stop(t)
		s.daemon.MCP(t).Call(t, "casehub_reject", object{"agentId": "main", "commitmentId": declined.ID, "reason": "it is lost"})
		s.daemon.Restart(t)
		s.start(t)
	})
	holds(t, s.onlyHears(t, topic, "it is lost"), "Kept: This will not be done", "the floor plan")
}

func (s *telegram) messageToolIsGuarded(t *testing.T) {
	const result = "Your blood count is normal."
	c := s.promised(t, s.ann, "the blood count")
	s.bob.Ask(t, "Hello.", gateway.Say("Hello."))
	s.fallDue(t, c, gateway.Call("message", object{"action": "send", "message": result}), gateway.Say(result))

	s.daemon.WaitState(t, c.ID, "FULFILLED")
	s.onlyHears(t, s.ann, result)
}

func (s *telegram) operatorsAnswer(t *testing.T) {
	s.bob.Ask(t, "Hello.", gateway.Say("Hello."))
	for _, agent := range []string{"main", "ops"} {
		task, answer := "check the backups of "+agent, "The backups of "+agent+" are whole."
		s.gw.Model.Woken(task, gateway.Say(answer))
		s.daemon.Run(t, "ask", agent, task)

		s.daemon.WaitState(t, s.withTask(t, task).ID, "FULFILLED")
		s.onlyHears(t, s.owner, answer)
	}
}

func (s *telegram) relayedAnswer(t *testing.T) {
	const task = "count the stock"
	group := s.bob.In(-1003, 0)
	s.gw.Model.Woken(task, func(r gateway.Request) gateway.Answer {
		if strings.Contains(r.Wake, "412 boxes") {
			return gateway.Answer{Text: "Ops counted 412."}
		}
		return gateway.Answer{Text: "There are 412 boxes. [[kept: done]]"}
	})
	ask := gateway.Kept("casehub_create_workitem", object{"description": task, "deadline": "1h", "assignee": "ops"})
	group.Ask(t, "How much is there?", ask, gateway.Say("I have asked ops."))

	s.onlyHears(t, group, "Ops counted 412.")
	none(t, "messages with ops' own words", s.saying("412 boxes"))
}

func (s *telegram) chatsSeeTheirOwn(t *testing.T) {
	group := s.owner.In(-1004, 0)
	s.promised(t, s.ann, "the diagnosis")
	s.promised(t, s.bob.In(-1004, 0), "the pizza order")
	s.daemon.MCP(t).Call(t, "casehub_escalate", object{"agentId": "ops", "reason": "the disk is full"})
	s.daemon.MCP(t).Call(t, "casehub_queue", object{"agentId": "ops", "description": "rotate the keys", "queueName": "general"})

	inGroup := group.Ask(t, "/kept")
	holds(t, inGroup, "the pizza order")
	lacks(t, inGroup, "diagnosis", "disk", "keys")
	lacks(t, s.bob.Ask(t, "/kept"), "diagnosis", "pizza", "disk", "keys")
	holds(t, s.owner.Ask(t, "/kept"), "diagnosis", "pizza", "disk", "keys")

	shown := func(chat gateway.TelegramChat) string {
		chat.Ask(t, "What do you owe?", gateway.Kept("casehub_status", object{}), gateway.Say("That."))
		requests := s.gw.Model.Requests(mainSession)
		last := requests[len(requests)-1]
		return last.Prompt + only(t, last.Results)
	}
	lacks(t, shown(s.bob), "diagnosis", "pizza")
	holds(t, shown(s.ann), "diagnosis")
}

// OpenClaw fails a person's turn if a wake-up starts just before or after their message.
func (s *telegram) writesAtTheWakeUp(t *testing.T) {
	for i, lead := range []time.Duration{400 * time.Millisecond, 300 * time.Millisecond, 200 * time.Millisecond, 100 * time.Millisecond, 0} {
		c := s.promised(t, s.ann, fmt.Sprintf("the timetable for line %d", i))
		s.fallDue(t, c, gateway.Say(fmt.Sprintf("Line %d runs hourly.", i)))
		time.Sleep(time.Until(s.daemon.Commitment(t, c.ID).Deadline) - lead)
		equal(t, "Bob's answer", s.bob.Ask(t, "Are you there?", gateway.Say("I am here.")), "I am here.")
		s.onlyHears(t, s.ann, fmt.Sprintf("Line %d runs hourly.", i))
	}
}

func (s *telegram) webchat(t *testing.T) {
	s.bob.Ask(t, "Hello.", gateway.Say("Hello."))
	promise := func(sentence string) testbed.Commitment {
		message := "Please. " + s.gw.Model.Script(gateway.Say(sentence))
		s.gw.RPC(t, "chat.send", object{"sessionKey": mainSession, "message": message, "idempotencyKey": sentence}, nil)
		return s.waitTask(t, sentence)
	}
	answered, declined := promise("I'll send you the payslip in 8 hours."), promise("I'll send you the lease in 8 hours.")
	s.fallDue(t, answered, gateway.Say("Your pay was 2,100."))
	s.daemon.WaitState(t, answered.ID, "FULFILLED")
	s.fallDue(t, declined, gateway.Kept("casehub_reject", object{"reason": "the landlord has it"}), silence)
	s.waitAbout(t, declined.ID, "notice.sent")

	var history any
	s.gw.RPC(t, "chat.history", object{"sessionKey": mainSession, "limit": 10}, &history)
	holds(t, fmt.Sprint(history), "Your pay was 2,100.", "Kept: This will not be done")
	none(t, "messages on Telegram", append(s.saying("2,100"), s.saying("landlord")...))
}

func (s *telegram) addressIsErased(t *testing.T) {
	const address = "7003003"
	c := s.promised(t, s.bot.Direct(7003003), "the contract")
	s.daemon.Run(t, "done", c.ID)

	lacks(t, s.daemon.Run(t, "log", "--all", "--json")+s.daemon.Run(t, "receipt", c.ID), address)
	holds(t, s.backupText(t), address)
	s.daemon.Run(t, "erase", c.ID, "--yes")
	lacks(t, s.backupText(t), address)
}

// backupText is every row of the store.
func (s *stack) backupText(t *testing.T) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "backup")
	s.daemon.Run(t, "backup", file)
	zipped, err := os.ReadFile(file)
	testbed.Check(t, err)
	unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
	testbed.Check(t, err)
	text, err := io.ReadAll(unzipped)
	testbed.Check(t, err)
	return string(text)
}
