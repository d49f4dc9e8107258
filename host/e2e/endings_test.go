package e2e

import (
	"strings"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// ending is a promised thing, the reply to its wake-up, and what must follow.
type ending struct {
	thing, reply string
	heard        string // what the chat gets from the wake-up
	kind, state  string
}

// Each way in which a wake-up can end.
func (s *telegram) eachEnding(t *testing.T) {
	s.playEndings(t, -2000, []ending{
		{"the forecast", "Sun all day.\n\n[[kept: done]]", "Sun all day.", "commitment.fulfilled", "FULFILLED"},
		{"the address", "I gave it before. [[kept: earlier]]", "", "commitment.fulfilled", "FULFILLED"},
		{"any outage", "**[[Kept: nothing]]**", "", "commitment.fulfilled", "FULFILLED"},
		{"the quote", "They said never mind. [kept: withdrawn]", "", "commitment.cancelled", "CANCELLED"},
		{"the scan", "The scanner is broken. [[kept: failed]]", "The scanner is broken.", "commitment.failed", "FAILED"},
		{"the photo", "Sorry, I couldn't get the photo.", "Sorry, I couldn't get the photo.", "commitment.failed", "FAILED"},
		{"the report", "One more chapter. [[kept: later 2h]]", "One more chapter.", "wake.ended", "OPEN"},
		{"the tickets", "Which day? [[kept: waiting]]", "Which day?", "commitment.waiting", "OPEN"},
		{"the slides", "NO_REPLY", "", "alert.raised", "EXPIRED"},
	})
}

// playEndings has each thing promised in a group of its own.
func (s *telegram) playEndings(t *testing.T, firstGroup int, endings []ending) {
	chat := func(i int) gateway.TelegramChat { return s.ann.In(int64(firstGroup-i), 0) }
	promises := map[string]testbed.Commitment{}
	for i, ending := range endings {
		promises[ending.thing] = s.promised(t, chat(i), ending.thing)
		chat(i).Ask(t, "Thanks.", gateway.Say("It is 4 Mill Lane."))
		s.fallDue(t, promises[ending.thing], gateway.Say(ending.reply))
	}
	for i, ending := range endings {
		id := promises[ending.thing].ID
		s.waitAbout(t, id, ending.kind)
		equal(t, ending.thing, s.daemon.Commitment(t, id).State, ending.state)
		equal(t, "heard of "+ending.thing, strings.Join(chat(i).Received()[2:], "|"), ending.heard)
		if ending.state != "EXPIRED" {
			s.noAlert(t, id)
		}
	}
	left := time.Until(s.daemon.Commitment(t, promises["the report"].ID).Deadline)
	equal(t, "time left for the report", left.Round(time.Hour), 2*time.Hour)
	s.ntfy.WaitMessage(t, "the slides")
}

func (s *telegram) questionWaits(t *testing.T) {
	const question = "Which hotel in Rome?"
	s.owner.Ask(t, "Book a hotel.", gateway.Kept("casehub_escalate", object{"reason": question}), gateway.Say(question))
	s.ntfy.WaitMessage(t, question)
	c := s.withTask(t, question)

	s.owner.Ask(t, "The Hassler.", gateway.Exec("true"), gateway.Kept("casehub_done", object{"commitmentId": c.ID}), gateway.Say("Booked."))
	requests := s.gw.Model.Requests(mainSession)
	holds(t, requests[len(requests)-1].Prompt, c.ID, question)
	equal(t, "holder", s.daemon.WaitState(t, c.ID, "FULFILLED").Obligor, "main")

	c = s.promised(t, s.bob, "the cake order")
	s.fallDue(t, c, gateway.Kept("casehub_block", object{"reason": "Lemon or plum?", "blockedUntil": "reply"}), silence)
	holds(t, s.onlyHears(t, s.bob, "Lemon or plum?"), "Your answer is needed")
	s.ann.Ask(t, "Hello.", gateway.Say("Hello."))
	holds(t, s.daemon.Run(t, "show", c.ID), "waiting", "Lemon or plum?")
	s.bob.Ask(t, "Plum.", gateway.Say("Plum it is."))
	s.waitAbout(t, c.ID, "commitment.resumed")
}

func (s *telegram) quietExits(t *testing.T) {
	topic := s.bob.In(-1002, 7)
	rejected, blocked := s.promised(t, s.ann, "the passport"), s.promised(t, topic, "the fence paint")
	s.bob.Ask(t, "Hello.", gateway.Say("Hello."))
	s.fallDue(t, rejected, gateway.Kept("casehub_reject", object{"commitmentId": rejected.ID, "reason": "it needs a visit"}), silence)
	s.fallDue(t, blocked, gateway.Kept("casehub_block", object{"reason": "it is too cold", "blockedUntil": "in 180 days"}), silence)

	holds(t, s.onlyHears(t, s.ann, "it needs a visit"), "will not be done", "the passport")
	holds(t, s.onlyHears(t, topic, "it is too cold"), "Put off", "the fence paint")
}

func (s *telegram) blockedBot(t *testing.T) {
	chat := s.bot.Direct(7004004)
	c := s.promised(t, chat, "the seating plan")
	chat.Block(true)
	s.fallDue(t, c, gateway.Say("You sit by the window. [[kept: done]]"))

	s.daemon.WaitState(t, c.ID, "EXPIRED")
	s.ntfy.WaitMessage(t, "the seating plan")
	s.alerts(t, c.ID, "undelivered")
}
