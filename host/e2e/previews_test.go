package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

const (
	firstPart  = "The trains run every hour on weekdays, and the last one leaves at midnight."
	secondPart = "On Sundays there are only four."
)

// streaming is a way in which OpenClaw shows a turn while it runs.
type streaming struct {
	name   string
	config object // channels.telegram.streaming
	// play has the model hold back its last words until rest returns them.
	play func(rest func() string) []gateway.Step
}

func workThenAnswer(rest func() string) []gateway.Step {
	return []gateway.Step{work, func(gateway.Request) gateway.Answer { return gateway.Answer{Text: rest()} }}
}

func answerInParts(rest func() string) []gateway.Step {
	return []gateway.Step{func(gateway.Request) gateway.Answer { return gateway.Answer{Text: firstPart + "\n\n", Rest: rest} }}
}

var progressDraft = streaming{"progress drafts", object{"mode": "progress"}, workThenAnswer}

// shownWhileRunning plays a turn that cannot end before the chat has been shown something of it. It returns the sends,
// edits and deletions.
func (s *telegram) shownWhileRunning(t *testing.T, chat gateway.TelegramChat, way streaming) string {
	t.Helper()
	calls := func() []gateway.TelegramMessage { return where(s.bot.Calls(), chat.Has) }
	shown := make(chan struct{})
	chat.Send("When do the trains run?", way.play(func() string {
		select {
		case <-shown:
		case <-t.Context().Done():
		}
		return secondPart
	})...)
	testbed.Wait(t, "something of the running turn to be shown", func() bool { return len(calls()) > 0 })
	close(shown)
	chat.WaitMessage(t, secondPart)
	if way.name == progressDraft.name {
		testbed.Wait(t, "the draft to be deleted", func() bool {
			return slices.ContainsFunc(calls(), func(m gateway.TelegramMessage) bool { return m.Method == "deleteMessage" })
		})
	}
	var lines []string
	for _, m := range calls() {
		lines = append(lines, fmt.Sprintf("%s %q", m.Method, m.Text))
	}
	return strings.Join(lines, "\n")
}

func (s *telegram) draftIsShown(t *testing.T) {
	chat := s.ann.In(-5000, 0)
	s.shownWhileRunning(t, chat, progressDraft)
	equal(t, "what stays in the chat", only(t, chat.Received()), secondPart)
	s.waitEntries(t, "reply.delivered", groupSession(chat), 1)
}

func groupSession(chat gateway.TelegramChat) string {
	return fmt.Sprint("agent:main:telegram:group:", chat.Chat)
}
