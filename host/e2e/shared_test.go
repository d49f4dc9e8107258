package e2e

import (
	"strings"
	"testing"

	"kept/host/testbed"
)

// TestChats proves who hears what through OpenClaw's Telegram channel.
func TestChats(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	s.gw.Configure(t, object{"agents": object{"entries": object{"main": object{"default": true}, "ops": object{}}}})
	s.setUpAnswers(t)
	s.setUpRefunds(t)
	s.start(t)
	defer s.checkAgain(t)
	s.run(t, "each answer reaches its own chat", s.answersReachTheirChats)
	s.run(t, "the message tool cannot reach whoever wrote last", s.messageToolIsGuarded)
	s.run(t, "a group in the main session sees only its own", s.groupInTheMainSession)
	s.run(t, "a reminder's time is read and told", s.reminderTime)
	s.run(t, "a result that cannot be sent is not kept", s.blockedBot)
	s.run(t, "webchat is its own audience", s.webchat)

	s.run(t, "a draft of progress is shown", s.draftIsShown)
	s.run(t, "each answer of a run is read", s.eachAnswerIsRead)
	s.run(t, "a second answer that is lost is alerted", s.secondAnswerIsLost)
	s.run(t, "OpenClaw's notice is no answer", s.noticeIsNoAnswer)
	s.run(t, "a tag leaves no example in the history", s.tagsLeaveNoExample)

	s.run(t, "a challenge only looks", s.challengeOnlyLooks)
	s.run(t, "the data directory is closed", s.dataDirectoryIsClosed)
	s.run(t, "the export names no chat and no person", s.exportNamesNobody)
	s.noTagWasSent(t)
}

func (s *telegram) noTagWasSent(t *testing.T) {
	t.Helper()
	for _, m := range s.bot.Messages() {
		lacks(t, strings.ToLower(m.Text), "[kept:", "no_reply")
	}
}

// TestBackgroundWork proves what OpenClaw reports of the work that outlasts a turn, and of its cost.
func TestBackgroundWork(t *testing.T) {
	t.Parallel()
	s := newJobStack(t)
	s.detectRaces(t)
	s.start(t)
	defer s.checkAgain(t)
	s.run(t, "the operator's answer goes to the owner", s.operatorsAnswer)
	s.run(t, "spend is what the model reported", s.spendIsWhatWasReported)
	s.run(t, "a sub-agent's result, a picture and another agent's answer reach the person", s.tasksAreFollowed)
	s.run(t, "a routine's incident is one alert and one notice", s.routineIncident)
	s.run(t, "no job's text is on the disk", s.jobsLeaveNoText)
	s.run(t, "the export names no chat and no person", s.exportNamesNobody)
}

// newJobStack prepares a gateway that can run every kind of job, and does not start it.
func newJobStack(t *testing.T) *telegram {
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	s.gw.AddPainter(t)
	s.gw.Configure(t, object{
		"agents": object{"entries": object{"main": object{"default": true}, "ops": object{}}},
		"tools":  object{"agentToAgent": object{"enabled": true}, "sessions": object{"visibility": "all"}},
	})
	return s
}

// TestPlugin proves how OpenClaw loads the plugin, calls its hooks, and reloads it.
func TestPlugin(t *testing.T) {
	t.Parallel()
	s := newRecorderStack(t)
	s.start(t)
	defer s.checkAgain(t)
	s.run(t, "all skills are eligible", s.skillsEligible)
	s.run(t, "a sub-agent's run is linked to its parent's", s.subagentLinked)
	s.run(t, "match tells what an entry saw", s.digestsMatch)
	s.run(t, "an undelivered reply is alerted", s.undeliveredReply)
	s.run(t, "alerts reach the owner's chat", s.chatAlerts)
	s.run(t, "gates hold while the daemon is down", s.gatesWithoutDaemon)
	s.run(t, "no conversation is written anywhere", s.nothingLeaks)
	s.run(t, "a reload loses and doubles nothing", s.reload)
}

// newRecorderStack prepares a gateway that has gates and the command /workers, and does not start it.
func newRecorderStack(t *testing.T) *stack {
	s := newStack(t, object{"debug": true, "gates": gates})
	// With its address given, the plugin leaves the daemon down when a test has stopped it.
	s.gw.Configure(t, pluginEntry(object{"config": object{"baseUrl": s.daemon.URL}}))
	s.gw.AddPlugin(t, "workers", testbed.Root(t, "host/e2e/testdata/workers"), object{})
	return s
}
