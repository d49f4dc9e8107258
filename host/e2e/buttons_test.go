//go:build matrix

package e2e

import (
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// TestButtons plays a day from the owner's Telegram chat, with one agent. It raises five alerts, as many as are sent at once.
func TestButtons(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	s.daemon.Configure(t, "grace = '"+grace+"'\n[[gate]]\npattern = 'refund'")
	s.daemon.Restart(t)
	s.start(t)
	s.run(t, "the system prompt lists no skill, and one can be called", s.skillsAreUnlisted)
	s.run(t, "only the owner's first press approves", s.pressApproves)
	s.run(t, "a task stays text, and a press after the CLI changes nothing", s.pressAfterTheCLI)
	s.run(t, "a question is answered with no id", s.questionIsAnswered)
	s.run(t, "expired work is asked for again", s.pressAsksAgain)
	s.run(t, "a missed reminder is put off", s.pressPutsOff)
	s.run(t, "a press denies after a restart of both programs", s.pressAfterRestarts)
	for _, m := range s.bot.Calls() {
		t.Logf("%s to %d %v: %.700s", m.Method, m.Chat, m.Labels(), m.Text)
	}
}

func (s *telegram) skillsAreUnlisted(t *testing.T) {
	s.owner.Ask(t, "Hello.", gateway.Say("Hello."))
	body := s.gw.Model.Requests("")[0].Body
	holds(t, body, "kept__casehub_commit {task")
	lacks(t, body, "casehub-")

	s.owner.Ask(t, "/skill casehub-status", gateway.Say("Nothing is open."))
	requests := s.gw.Model.Requests("")
	holds(t, requests[len(requests)-1].Body, "casehub-status")
}

// gated has the agent say that a task is done, and returns the alert that asks for approval.
func (s *telegram) gated(t *testing.T, task, known string) (testbed.Commitment, gateway.TelegramMessage) {
	t.Helper()
	s.owner.Send("Please.", commit(task, "in 8 hours"), done, gateway.Say("It waits for you."))
	alert := s.owner.WaitButtons(t, known)
	equal(t, "buttons", strings.Join(alert.Labels(), ", "), "Approve, Deny")
	s.waitEntries(t, "turn.completed", "", len(s.entries(t, "turn.started", "")))
	return s.withTask(t, task), alert
}

// shows presses a button as the owner, and requires that the message then shows these words, and no buttons.
func (s *telegram) shows(t *testing.T, m gateway.TelegramMessage, label string, words ...string) string {
	t.Helper()
	result := s.owner.Press(t, m, label)
	equal(t, "the result took the message's place", result.Replaces(m), true)
	holds(t, result.Text, words...)
	return result.Text
}

func (s *telegram) pressApproves(t *testing.T) {
	c, alert := s.gated(t, "refund order 1", "refund order 1")
	lacks(t, alert.Text, "main", c.ID[:8], "/kept", "ledgerd")

	refusal := s.ann.Press(t, alert, "Approve")
	equal(t, "the refusal is for Ann alone", s.ann.Has(refusal), true)
	holds(t, refusal.Text, "only the owner")
	lacks(t, refusal.Text, "refund")
	equal(t, "after her press", s.daemon.Commitment(t, c.ID).State, "OPEN")

	s.shows(t, alert, "Approve", "Approved", "refund order 1")
	s.shows(t, alert, "Deny", "Already approved")
	only(t, s.about(t, c.ID, "gate.approved"))
	none(t, "denials", s.about(t, c.ID, "gate.denied"))
	equal(t, "state", s.daemon.Commitment(t, c.ID).State, "FULFILLED")
}

func (s *telegram) pressAfterTheCLI(t *testing.T) {
	const marked = `refund **all** _now_ ~~x~~ ||y|| ` + "`z`" + ` <b>w</b> [here](http://x.test) @everyone /reset "q" `
	c, alert := s.gated(t, marked+strings.Repeat("long ", 800)+"end", "everyone")
	holds(t, strings.ReplaceAll(alert.Text, "\u200b", ""), "**all** _now_ ~~x~~ ||y|| `z` <b>w</b> [here](", `\"q\"`, "Tap Approve")
	lacks(t, alert.Text, "<b>", "<i>", "<s>", "<code>", "spoiler", "<a href", "@everyone", "/reset")

	s.daemon.Run(t, "approve", c.ID)
	lacks(t, s.shows(t, alert, "Approve", "Already approved", "**all**"), "@everyone", "/reset")
	only(t, s.about(t, c.ID, "gate.approved"))
}

func (s *telegram) questionIsAnswered(t *testing.T) {
	s.owner.Send("Dinner.", commit("book a table", "in 8 hours"), gateway.Kept("casehub_escalate", object{"reason": "Italian or Thai?"}), gateway.Say("I have asked."))
	alert, c := s.owner.WaitButtons(t, "Italian or Thai?"), s.withTask(t, "book a table")
	s.owner.WaitMessage(t, "I have asked.")
	holds(t, s.daemon.Run(t, "show", c.ID), "clock stopped")
	holds(t, s.owner.Press(t, alert, "Answer").Text, "/kept answer YOUR ANSWER")

	prompts := make(chan string, 8)
	s.gw.Model.Woken(c.ID, gateway.Exec("true"), func(r gateway.Request) gateway.Answer {
		prompts <- r.Prompt
		return gateway.Answer{Text: "The table is yours at eight."}
	})
	holds(t, s.owner.Ask(t, "/kept answer 2 at the Thai place"), "Answered", "2 at the Thai place")
	s.onlyHears(t, s.owner, "The table is yours at eight.")
	holds(t, <-prompts, "Italian or Thai?", "2 at the Thai place")
	s.daemon.WaitState(t, c.ID, "FULFILLED")
}

func (s *telegram) pressAsksAgain(t *testing.T) {
	s.owner.Ask(t, "Please.", commit("send the invoice", "in 8 hours"), gateway.Say("Noted."))
	s.fallDue(t, s.waitTask(t, "send the invoice"), silence)
	alert := s.owner.WaitButtons(t, "send the invoice")
	equal(t, "buttons", strings.Join(alert.Labels(), ", "), "Ask again, Dismiss")

	s.gw.Model.Woken("New work from operator", gateway.Say("Here is the invoice."))
	s.shows(t, alert, "Ask again", "Asked again")
	s.onlyHears(t, s.owner, "Here is the invoice.")
	s.shows(t, alert, "Ask again", "Already asked for again")
	equal(t, "commitments", len(s.withTasks(t, "send the invoice")), 2)
}

func (s *telegram) withTasks(t *testing.T, task string) []testbed.Commitment {
	t.Helper()
	return where(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.Task == task })
}

func (s *telegram) pressPutsOff(t *testing.T) {
	const promise = "I'll remind you to take your pills in 8 hours."
	s.owner.Ask(t, "Remind me.", gateway.Say(promise))
	s.fallDue(t, s.waitTask(t, promise), silence)
	notice := s.owner.WaitButtons(t, "Missed reminder")
	equal(t, "buttons", strings.Join(notice.Labels(), ", "), "Done, Later")

	s.shows(t, notice, "Later", "Moved to", "pills")
	s.shows(t, notice, "Later", "Already moved")
	again := only(t, where(s.withTasks(t, promise), func(c testbed.Commitment) bool { return c.State == "OPEN" }))
	s.fallDue(t, again, gateway.Say("Time for your pills."))
	s.onlyHears(t, s.owner, "Time for your pills.")
}

func (s *telegram) pressAfterRestarts(t *testing.T) {
	c, alert := s.gated(t, "refund order 3", "refund order 3")
	s.gw.Stop(t)
	s.daemon.Restart(t)
	s.start(t)

	s.gw.Model.Woken(c.ID, gateway.Say("I will look at it again. [[kept: later 2h]]"))
	s.shows(t, alert, "Deny", "Denied")
	s.onlyHears(t, s.owner, "I will look at it again.")
	s.shows(t, alert, "Approve", "Already sent back")
	only(t, s.about(t, c.ID, "gate.denied"))
	equal(t, "state", s.daemon.Commitment(t, c.ID).State, "OPEN")
}
