package wording

import (
	"testing"
	"time"
)

func TestEachSurfaceWritesActsAsItsOwnCommands(t *testing.T) {
	for name, c := range map[string]struct {
		step           Step
		receiver, chat string
	}{
		"no step": {},
		"advice": {
			step:     step("Next: %s, then %s to go on", Act{Show, "c1"}, Act{AskAgain, "c1"}),
			receiver: "Next: ledgerd show c1, then ledgerd ask --again c1 to go on",
			chat:     "Next: /kept show c1, then /kept ask c1 to go on",
		},
		"a choice leaves out what a chat cannot do": {
			step:     choice(Act{Done, "c1"}, Act{Assign, "c1"}, Act{Cancel, "c1"}),
			receiver: "Next: ledgerd done c1, ledgerd assign c1 AGENT or ledgerd cancel c1",
			chat:     "Next: /kept done c1 or /kept cancel c1",
		},
		"a receiver is told that a chat can approve": {
			step:     choice(Act{Approve, "g1"}, Act{Deny, "g1"}),
			receiver: "Next: ledgerd approve g1 or ledgerd deny g1 REASON (in chat, /kept approve g1)",
			chat:     "Next: /kept approve g1 or /kept deny g1 REASON",
		},
		"an id stays as it is, even if it looks like a command or a format": {
			step:     step("Next: mend it, then %s", Act{EnableRoutine, "ledgerd open 100%s"}),
			receiver: "Next: mend it, then openclaw automations enable ledgerd open 100%s",
			chat:     "Next: mend it, then openclaw automations enable ledgerd open 100%s",
		},
	} {
		if got := Receiver.Step(c.step); got != c.receiver {
			t.Errorf("%s: a receiver gets %q, want %q", name, got, c.receiver)
		}
		if got := Chat.Step(c.step); got != c.chat {
			t.Errorf("%s: a chat gets %q, want %q", name, got, c.chat)
		}
	}
}

func TestAReplyNamesKeptOnceInAChat(t *testing.T) {
	now := time.Date(2027, 3, 10, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		Message
		terminal, chat string
	}{
		{Resumed(true), "The pause is over.", "Kept: the pause is over."},
		{Resumed(false), "Kept was not paused.", "Kept was not paused."},
		{Allowed("ops"), "The routines and heartbeats of ops run again.", "Kept: the routines and heartbeats of ops run again."},
		{
			Paused(now.Add(time.Hour), now),
			"Paused until Wed 10 Mar 2027 10:00 UTC (in 1h). To end it sooner: ledgerd resume",
			"Kept: paused until Wed 10 Mar 2027 10:00 UTC (in 1h). To end it sooner: /kept resume",
		},
	} {
		if got := Terminal.Reply(c.Message); got != c.terminal {
			t.Errorf("a terminal gets %q, want %q", got, c.terminal)
		}
		if got := Chat.Reply(c.Message); got != c.chat {
			t.Errorf("a chat gets %q, want %q", got, c.chat)
		}
	}
}
