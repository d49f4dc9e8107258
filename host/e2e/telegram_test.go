package e2e

import (
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// telegram is a stack whose people write through OpenClaw's real Telegram channel.
type telegram struct {
	*stack
	bot             *gateway.Telegram
	owner, ann, bob gateway.TelegramChat
}

func newTelegram(t *testing.T) *telegram {
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	s.gw.Configure(t, object{"agents": object{"entries": object{"main": object{"default": true}, "ops": object{}}}})
	s.start(t)
	return s
}

func (s *telegram) addPeople(t *testing.T) {
	s.bot = s.gw.AddTelegram(t)
	s.owner, s.ann, s.bob = s.bot.Direct(gateway.TelegramOwner), s.bot.Direct(7001001), s.bot.Direct(7002002)
}

// promised has the agent promise a thing in plain words, for a time that the test will bring forward.
func (s *telegram) promised(t *testing.T, chat gateway.TelegramChat, thing string) testbed.Commitment {
	t.Helper()
	sentence := "I'll send you " + thing + " in 8 hours."
	equal(t, "reply", chat.Ask(t, "Please.", gateway.Say(sentence)), sentence)
	return s.waitTask(t, sentence)
}

func (s *stack) waitTask(t *testing.T, task string) testbed.Commitment {
	t.Helper()
	testbed.Wait(t, "a commitment to "+task, func() bool {
		return slices.ContainsFunc(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.Task == task })
	})
	return s.withTask(t, task)
}

// fallDue brings a deadline forward, and scripts the wake-up.
func (s *stack) fallDue(t *testing.T, c testbed.Commitment, steps ...gateway.Step) {
	t.Helper()
	s.gw.Model.Woken(c.ID, steps...)
	s.daemon.Run(t, "extend", c.ID, soon)
}

// onlyHears waits for words in a chat, and requires that they came once and went nowhere else.
func (s *telegram) onlyHears(t *testing.T, chat gateway.TelegramChat, words string) string {
	t.Helper()
	chat.WaitMessage(t, words)
	return only(t, s.saying(words)).Text
}

func (s *telegram) saying(words string) []gateway.TelegramMessage {
	return where(s.bot.Messages(), func(m gateway.TelegramMessage) bool { return strings.Contains(m.Text, words) })
}

func (s *stack) waitAbout(t *testing.T, id, kind string) {
	t.Helper()
	testbed.Wait(t, kind+" of "+id, func() bool { return len(s.about(t, id, kind)) > 0 })
}
