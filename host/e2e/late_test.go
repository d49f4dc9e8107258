package e2e

import (
	"strings"
	"testing"

	"kept/host/testbed"
)

// A wrong alert may come a whole grace after its cause, when the subtest is over. So each check of alerts is made
// twice: at once, and in checkAgain. The subtests of a gateway thus share one wait.
func (s *stack) nowAndLater(t *testing.T, check func(*testing.T)) {
	t.Helper()
	check(t)
	s.later = append(s.later, check)
}

// checkAgain lets one more deadline pass. When its alert has arrived, so has that of every earlier deadline.
func (s *stack) checkAgain(t *testing.T) {
	t.Helper()
	if t.Failed() || len(s.later) == 0 {
		return
	}
	const task = "be the last to expire"
	s.gw.Model.Woken(task, silence)
	s.daemon.MCP(t).Call(t, "casehub_commit", object{"agentId": "main", "task": task, "deadline": soon})
	s.ntfy.WaitMessage(t, task)
	for _, check := range s.later {
		check(t)
	}
	s.later = nil
}

// alerts requires that a commitment has had these alerts, and gets no more.
func (s *stack) alerts(t *testing.T, id string, want ...string) {
	t.Helper()
	what := "alerts in " + t.Name()
	s.nowAndLater(t, func(t *testing.T) {
		t.Helper()
		var got []string
		for _, e := range s.about(t, id, "alert.raised") {
			got = append(got, e.Alert)
		}
		equal(t, what, strings.Join(got, " "), strings.Join(want, " "))
	})
}

func (s *stack) noAlert(t *testing.T, id string) {
	t.Helper()
	s.alerts(t, id)
}

func (s *stack) noAlertAbout(t *testing.T, commitments []testbed.Commitment) {
	t.Helper()
	for _, c := range commitments {
		s.noAlert(t, c.ID)
	}
}

// messages requires that ntfy has had so many messages with the words, and gets no more.
func (s *stack) messages(t *testing.T, words string, want int) {
	t.Helper()
	what := "messages with " + words + " in " + t.Name()
	s.nowAndLater(t, func(t *testing.T) {
		t.Helper()
		equal(t, what, len(s.ntfy.Messages(t, words)), want)
	})
}
