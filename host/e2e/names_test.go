package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// chatOrPerson finds a part of a session's key, and the ids of Ann and Bob.
var chatOrPerson = regexp.MustCompile(`(telegram|filechat|subagent|cron):|\b(7001001|7002002)\b`)

// exportNamesNobody comes after other tests, and looks at all that OpenClaw has given the ledger in them.
func (s *telegram) exportNamesNobody(t *testing.T) {
	namesNobody(t, s.daemon.Run(t, "export"))
	namesNobody(t, s.daemon.Run(t, "export", "--csv"))
	holds(t, s.daemon.Run(t, "export"), `"~`)
}

func namesNobody(t *testing.T, handedOut string) {
	t.Helper()
	for line := range strings.Lines(handedOut) {
		if found := chatOrPerson.FindString(line); found != "" {
			t.Errorf("%s is handed out in %s", found, line)
		}
	}
}
