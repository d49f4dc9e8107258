package e2e

import (
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// With excerpts, work is named by its request, found again after /new, and erased.
func (s *telegram) recallsTheDay(t *testing.T) {
	s.ann.Ask(t, "Please descale the Kettle.", work, gateway.Say("It is clean as new."))
	var found []struct{ ID, Task, Reply string }
	search := func() int {
		s.daemon.JSON(t, &found, "list", "--search", "kettle CLEAN")
		return len(found)
	}
	testbed.Wait(t, "the turn to be found", func() bool { return search() == 1 })
	equal(t, "its name begins as the message does", strings.HasPrefix(found[0].Task, "Please descale the Kettle."), true)
	holds(t, s.daemon.Run(t, "show", found[0].ID), "It is clean as new.")

	s.owner.Ask(t, "/new")
	recall := func(chat gateway.TelegramChat) string {
		answer := func(r gateway.Request) gateway.Answer {
			return gateway.Answer{Text: map[bool]string{true: "I know.", false: "No idea."}[strings.Contains(r.Results[0], "clean as new")]}
		}
		return chat.Ask(t, "What was that?", gateway.Kept("casehub_recall", object{"query": "kettle", "since": "last week"}), answer)
	}
	equal(t, "in her own chat", recall(s.ann), "I know.")
	equal(t, "in a group", recall(s.group(40)), "No idea.")
	equal(t, "asked by another", recall(s.bob), "No idea.")

	s.daemon.Run(t, "erase", "--yes", found[0].ID)
	equal(t, "found after erasing", search(), 0)
	lacks(t, s.backupText(t), "Kettle", "clean as new")
}
