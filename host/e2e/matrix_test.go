//go:build matrix

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"kept/host/testbed"
)

// Beside each subtest stands what proves its rule in `make test`. A bare NAME.txt is a story, in
// ledgerd/internal/stories/testdata.

// TestEverydayWork runs what needs neither a restart of the gateway nor a fault in it, with two agents.
func TestEverydayWork(t *testing.T) {
	t.Parallel()
	s := newStack(t, nil)
	s.gw.Configure(t, object{"agents": object{"entries": object{"main": object{"default": true}, "helper": object{}}}})
	s.start(t)
	defer s.checkAgain(t)

	s.run(t, "a checkpoint survives a failed turn and a reset", s.checkpointSurvives)    // absences.txt
	s.run(t, "a private promise stays out of a group", s.privateStaysPrivate)            // finding.txt
	s.run(t, "heartbeats add nothing", s.idleHeartbeats)                                 // traces/heartbeats.txt
	s.run(t, "a spoken promise is kept when woken", s.spokenPromiseKept)                 // spoken.txt
	s.run(t, "a spoken promise whose wake-up fails is one alert", s.spokenPromiseBroken) // spoken.txt

	s.run(t, "asked, delegated and answered", s.delegationChain)                    // handoffs.txt
	s.run(t, "a turn's end leaves alone only what it did hand off", s.turnHandsOff) // turns.txt
	s.run(t, "handed-over work is listed, not offered", s.handedOver)               // handed-over.txt
	s.run(t, "a silent delegate is named", s.silentDelegate)                        // handoffs.txt

	s.run(t, "a hung turn expires and a busy one does not", s.hungTurn)              // hung-turn.txt
	s.run(t, "a frozen gateway and a hung receiver delay no alert", s.frozenGateway) // absences.txt, TestAlertsWaitForEachReceiverAlone
	s.run(t, "the chat command", s.chatCommand)                                      // chat.txt, TestOnlyTheOperatorDecidesAGate
	s.run(t, "Kept's tools are no work in any tool mode", s.toolModes)               // traces/not-work.txt

	// This leaves a command running, and OpenClaw would put off any later reload of a channel until it ends.
	s.run(t, "verdicts", s.verdicts) // verdicts.txt
}

// TestRecorder puts the plugin through outages, faults and restarts.
func TestRecorder(t *testing.T) {
	t.Parallel()
	s := newRecorderStack(t)

	// A guest that has loaded is never read again, so the gateway's first start is made without one.
	guest := filepath.Join(s.plugin, "guest.wasm")
	testbed.Check(t, os.Rename(guest, guest+".away"))
	s.start(t)
	defer s.checkAgain(t)
	s.run(t, "without its guest", s.missingGuest) // faults.test.js
	testbed.Check(t, os.Rename(guest+".away", guest))
	s.reloadWith(t, object{"gates": gates, "queueCapacity": 256})

	s.run(t, "faults fail no turn", s.recorderFaults)                                 // faults.test.js
	s.run(t, "a killed worker and a full spool fail no turn", s.workerAndSpoolFaults) // faults.test.js
	s.run(t, "without conversation access", s.noConversationAccess)                   // traces/no-access.txt, hookless_test.go
	s.run(t, "an outage of the daemon loses nothing", s.outage)                       // overload.test.js, backlog_test.go
	s.run(t, "both are killed in mid-tool", s.killedInMidTool)                        // turns.txt
	s.run(t, "the tools work without hooks", s.noHooks)                               // hookless_test.go, TestMCPorter
}

func TestTelegram(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	defer s.checkAgain(t)
	s.run(t, "what did nothing backs nothing", s.nothingBacksNothing)                                  // effects.txt
	s.run(t, "each answer reaches its own chat after both programs restart", s.answersSurviveRestarts) // audience.txt
	s.run(t, "an agent that asked another tells the person", s.relayedAnswer)                          // audience.txt
	s.run(t, "a chat is shown its own words", s.chatsSeeTheirOwn)                                      // audience.txt
	s.run(t, "each ending", s.eachEnding)                                                              // endings.txt
	s.run(t, "a question waits for its answer", s.questionWaits)                                       // waiting.txt
	s.run(t, "a quiet exit gets a line", s.quietExits)                                                 // quiet-exits.txt
	s.run(t, "a person who writes at the wake-up is answered", s.writesAtTheWakeUp)                    // traces/wake-ups.txt
	s.run(t, "an address is in no entry, and is erased", s.addressIsErased)                            // audience.txt
	s.noTagWasSent(t)
}

// TestWords has a sloppy model talk to people on Telegram, and uses neither a tag nor one of Kept's tools.
func TestWords(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	defer s.checkAgain(t)
	s.run(t, "work that is starting is due in a minute", s.startingWork) // plain-endings.txt
	s.run(t, "habits and conditions promise nothing", s.noPromises)      // guest/promise/when_test.go
	s.run(t, "a false claim is challenged, and erased", s.falseClaims)   // claims.txt
	s.run(t, "a look and an admission", s.honestReplies)                 // claims.txt
	s.run(t, "each ending from plain words", s.plainEndings)             // plain-endings.txt
	s.run(t, "the starting work was woken", func(t *testing.T) { s.onlyHears(t, s.group(0), "312 rows") })

	s.reloadWith(t, object{"excerpts": true})
	s.run(t, "past work is recalled in its own chat", s.recallsTheDay) // day.txt
}

func TestOversight(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	agents := object{"main": object{"default": true}}
	for _, name := range []string{"critic", "security", "ops", "sales", "mute"} {
		agents[name] = object{}
	}
	s.gw.Configure(t, object{"agents": object{"entries": agents}})
	s.start(t)
	defer s.checkAgain(t)
	s.run(t, "a check fails, and then passes", s.checkFailsThenPasses)             // checks.txt
	s.run(t, "a reviewer rejects, and then approves", s.reviewRejectsThenApproves) // reviews.txt
	s.run(t, "a broadcast wakes its asker once", s.broadcastWakesOnce)             // broadcasts.txt
	s.run(t, "a budget holds routines alone", s.budgetHoldsRoutines)               // spending.txt
	s.run(t, "the owner pauses from the chat", s.ownerPauses)                      // pause.txt
}

// TestJobs runs alone. Its jobs are seconds apart, and a gateway that shares two cores runs them later than their grace.
func TestJobs(t *testing.T) {
	s := newJobStack(t)
	s.start(t)
	defer s.checkAgain(t)
	s.run(t, "a job that works raises no alarm", s.noFalseAlarm)              // scheduled-jobs.txt
	s.run(t, "a reminder whose job fails is rescued", s.remindersAreRescued)  // scheduled-jobs.txt
	s.run(t, "a command's end reaches the person", s.commandsAreFollowed)     // running-jobs.txt
	s.run(t, "a job delivers while the daemon is down", s.deliveredUnwatched) // absences.txt
	s.run(t, "a model that hangs before any tool", s.hangsAtOnce)             // running-jobs.txt
	s.run(t, "the gateway is killed under its jobs", s.killedUnderJobs)       // running-jobs.txt
	s.run(t, "a frozen gateway's routines are one message", s.frozenRoutines) // routines.txt
	s.run(t, "no job's text is on the disk", s.jobsLeaveNoText)
}
