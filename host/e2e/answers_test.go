package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

const (
	sharedGroup = -5100   // is in the main session, with the direct chats
	loner       = 7005005 // has a session of their own
)

// setUpAnswers gives the agent a model to fall back on, gives two chats other sessions, and has
// OpenClaw log when it steers a message.
func (s *telegram) setUpAnswers(t *testing.T) {
	spare := object{
		"baseUrl": s.gw.Model.URL, "apiKey": "none", "api": "openai-completions",
		"models": []object{{"id": "spare", "name": "spare", "contextWindow": 200_000, "maxTokens": 4096}},
	}
	s.gw.Configure(t, object{
		"logging": object{"level": "debug", "consoleLevel": "info"},
		"models":  object{"providers": object{"second": spare}},
		"agents":  object{"defaults": object{"model": object{"fallbacks": []string{"second/spare"}}}},
		"bindings": []object{{
			"agentId": "main", "session": object{"groupScope": "main"},
			"match": object{"channel": "telegram", "peer": object{"kind": "group", "id": strconv.Itoa(sharedGroup)}},
		}, {
			"agentId": "main", "session": object{"dmScope": "per-channel-peer"},
			"match": object{"channel": "telegram", "peer": object{"kind": "direct", "id": strconv.Itoa(loner)}},
		}},
	})
}

// steer has a second message taken into the run that answers the first.
func (s *telegram) steer(t *testing.T, chat gateway.TelegramChat, first, second string) {
	t.Helper()
	taken := make(chan struct{})
	chat.Send("One thing.", gateway.After(taken, gateway.Say(first)))
	testbed.Wait(t, "the model to be asked", func() bool { return len(s.gw.Model.Requests(groupSession(chat))) > 0 })
	chat.Send("And another.", gateway.Say(second))
	testbed.Wait(t, "OpenClaw to steer the second message", func() bool {
		log, _ := os.ReadFile(filepath.Join(s.gw.Home, "gateway.log")) // it may be empty yet
		return strings.Contains(string(log), groupSession(chat)+" source=followup-queue-steer")
	})
	close(taken)
	chat.WaitMessage(t, first)
	s.waitEntries(t, "reply.delivered", groupSession(chat), 1)
	equal(t, "runs", len(s.entries(t, "turn.started", groupSession(chat))), 1)
}

func (s *telegram) eachAnswerIsRead(t *testing.T) {
	const promise = "I'll send you the seating chart in 8 hours."
	chat := s.ann.In(-5001, 0)
	s.steer(t, chat, promise, "It is noon.")
	chat.WaitMessage(t, "It is noon.")
	s.waitTask(t, promise)
	equal(t, "delivery", only(t, s.entries(t, "reply.delivered", groupSession(chat))).Outcome, "ok")
}

func (s *telegram) secondAnswerIsLost(t *testing.T) {
	chat := s.ann.In(-5002, 0)
	s.bot.Refuse("quarter past")
	s.steer(t, chat, "It is Thursday.", "It is a quarter past.")
	s.replyIsUndelivered(t, groupSession(chat))
}

func (s *telegram) noticeIsNoAnswer(t *testing.T) {
	chat := s.bot.Direct(loner) // a group gets no such notice
	s.bot.Refuse("spare answer")
	chat.Send("Hello.", func(r gateway.Request) gateway.Answer {
		if !strings.Contains(r.Body, `"model":"spare"`) {
			return gateway.Answer{Status: http.StatusNotFound}
		}
		return gateway.Answer{Text: "This is the spare answer."}
	})
	s.replyIsUndelivered(t, "agent:main:telegram:direct:"+strconv.Itoa(loner))
	holds(t, chat.Received()[0], "Model Fallback")
}

func (s *telegram) replyIsUndelivered(t *testing.T, session string) {
	t.Helper()
	s.waitEntries(t, "alert.raised", session, 1)
	equal(t, "alert", only(t, s.entries(t, "alert.raised", session)).Alert, "undelivered")
	for _, try := range s.entries(t, "reply.delivered", session) { // OpenClaw's, and perhaps Kept's
		equal(t, "delivery", try.Outcome, "failed")
	}
}

// The owner in a group sees no more than the group does, though its session is that of the direct chats.
func (s *telegram) groupInTheMainSession(t *testing.T) {
	group := s.owner.In(sharedGroup, 0)
	private := []testbed.Commitment{s.promised(t, s.ann, "the biopsy date"), s.promised(t, s.owner, "the divorce papers")}
	own := s.promised(t, group, "the picnic list")
	equal(t, "the group's session", own.Conversation, private[0].Conversation)

	listed := group.Ask(t, "/kept")
	holds(t, listed, "picnic")
	lacks(t, listed, "biopsy", "divorce")
	holds(t, s.owner.Ask(t, "/kept"), "biopsy", "divorce", "picnic")

	look := []gateway.Step{gateway.Kept("casehub_status", object{}), gateway.Kept("casehub_recall", object{"query": "send"})}
	shownOnlyItsOwn := func() {
		t.Helper()
		requests := s.gw.Model.Requests(mainSession)
		last := requests[len(requests)-1]
		for _, shown := range append([]string{last.Prompt}, last.Results[0], last.Results[1]) {
			holds(t, shown, "picnic")
			lacks(t, shown, "biopsy", "divorce")
		}
	}
	group.Ask(t, "What do you owe?", slices.Concat(look, []gateway.Step{gateway.Say("That.")})...)
	shownOnlyItsOwn()

	s.ann.Ask(t, "Hello.", gateway.Say("Hello."))
	s.fallDue(t, own, slices.Concat(look, []gateway.Step{gateway.Say("Bring plums. [[kept: done]]")})...)
	equal(t, "the answer", s.onlyHears(t, group, "Bring plums."), "Bring plums.")
	shownOnlyItsOwn()
	s.daemon.WaitState(t, own.ID, "FULFILLED")
}

// A model copies what it sees, and webchat shows the same history.
func (s *telegram) tagsLeaveNoExample(t *testing.T) {
	chat := s.ann.In(-5003, 0)
	c := s.promised(t, chat, "the tide table")
	s.fallDue(t, c, gateway.Say("High tide is at six. [[kept: done]]"))
	s.daemon.WaitState(t, c.ID, "FULFILLED")

	chat.Ask(t, "Thanks.", gateway.Say("You are welcome."))
	requests := s.gw.Model.Requests(groupSession(chat))
	holds(t, requests[len(requests)-1].Body, `High tide is at six."`)
}
