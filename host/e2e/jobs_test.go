package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// jobSecret is in every job's command or payload.
const jobSecret = "JOBSECRET"

// untilTheEnd is a command that runs for as long as the test's directories are there.
const untilTheEnd = `while [ -d "$HOME" ]; do sleep 1; done`

func after(d time.Duration) object {
	return object{"kind": "at", "at": time.Now().Add(d).UTC().Format(time.RFC3339)}
}

// job is an isolated scheduled job whose runs play steps.
func (s *telegram) job(name string, schedule object, steps ...gateway.Step) object {
	payload := object{"kind": "agentTurn", "message": jobSecret + " " + s.gw.Model.Script(steps...)}
	return object{"name": name, "schedule": schedule, "sessionTarget": "isolated", "payload": payload}
}

func add(job object) gateway.Step {
	return gateway.Call("automations", object{"action": "add", "job": job})
}

func inBackground(command string) gateway.Step {
	return gateway.Call("exec", object{"command": command + " # " + jobSecret, "background": true})
}

// undertakes plays a turn of the owner's that ends in a reply, and returns the commitment that has the task.
func (s *telegram) undertakes(t *testing.T, task, reply string, steps ...gateway.Step) testbed.Commitment {
	t.Helper()
	s.says(t, s.owner, reply, steps...)
	return s.waitTask(t, task)
}

func (s *telegram) promises(t *testing.T, sentence string, steps ...gateway.Step) testbed.Commitment {
	t.Helper()
	return s.undertakes(t, sentence, sentence, steps...)
}

func (s *telegram) says(t *testing.T, chat gateway.TelegramChat, reply string, steps ...gateway.Step) {
	t.Helper()
	chat.Send("Please.", append(steps, gateway.Say(reply))...)
	chat.WaitMessage(t, reply)
}

func (s *telegram) jobID(t *testing.T, name string) string {
	t.Helper()
	var list struct{ Jobs []struct{ ID, Name string } }
	s.gw.RPC(t, "cron.list", object{"includeDisabled": true}, &list)
	return only(t, where(list.Jobs, func(j struct{ ID, Name string }) bool { return j.Name == name })).ID
}

// woken returns the message of a commitment's one wake-up.
func (s *telegram) woken(t *testing.T, c testbed.Commitment) string {
	t.Helper()
	return only(t, where(s.gw.Model.Requests(""), func(r gateway.Request) bool {
		return r.Step == 0 && strings.Contains(r.Wake, c.ID)
	})).Wake
}

// inTurn plays its steps one for each call, whatever the turn.
func inTurn(steps ...gateway.Step) gateway.Step {
	next := make(chan gateway.Step, len(steps))
	for _, step := range steps[:len(steps)-1] {
		next <- step
	}
	return func(r gateway.Request) gateway.Answer {
		select {
		case step := <-next:
			return step(r)
		default:
			return steps[len(steps)-1](r)
		}
	}
}

// noFalseAlarm plays all that must cause no wake-up and no alert.
func (s *telegram) noFalseAlarm(t *testing.T) {
	// When several jobs end together, OpenClaw can take a quarter of a minute to report it.
	s.serveWith(t, strings.Replace(s.settings(), grace, "45s", 1))
	s.says(t, s.owner, "Hello.")
	// This one comes alone, since OpenClaw's CLI locks a database that its running jobs and replies need.
	byShell := s.undertakes(t, "bins", "Set from a shell.", gateway.Call("exec", object{"yieldMs": 60_000, "command": fmt.Sprintf(
		"openclaw cron add --name bins --at 10s --announce --channel telegram --to %d --message '%s'",
		s.ann.Chat, s.gw.Model.Script(gateway.Say("Put the bins out.")),
	)}))
	s.daemon.WaitState(t, byShell.ID, "FULFILLED")

	flaky := s.job("flaky", after(5*time.Second), inTurn(gateway.Hang(), gateway.Say("It worked the second time.")))
	flaky["payload"].(object)["timeoutSeconds"] = 30 // in which the second run ends, even on a busy machine
	retried := s.undertakes(t, "flaky", "Set to try.", add(flaky))
	release := make(chan struct{})
	endLong := sync.OnceFunc(func() { close(release) })
	defer endLong() // OpenClaw holds back heartbeats while a job runs
	long := s.undertakes(t, "long", "Set to dig.", add(s.job("long", after(5*time.Second), gateway.After(release, gateway.Say("Dug up.")))))
	s.says(t, s.owner, "The server is up.", inBackground(untilTheEnd))
	watching := s.promises(t, "I'll let you know when the price drops.", add(s.job("watcher", every(25*time.Second), silence)))
	removeWatcher := sync.OnceFunc(func() { s.gw.RPC(t, "cron.remove", object{"id": s.jobID(t, "watcher")}, nil) })
	defer removeWatcher() // or a failure here would fail the later subtests too

	works := s.undertakes(t, "stretch", "I'll remind you in 15 seconds to stretch.",
		commit("stretch", "in 15 seconds"), add(s.job("stretch job", after(15*time.Second), gateway.Say("Time to stretch."))))
	moved := s.promises(t, "I'll remind you in 2 hours about the tea.", add(s.job("tea", after(2*time.Hour), gateway.Say("Tea is ready."))))
	s.says(t, s.owner, "Moved.", gateway.Call("automations", object{
		"action": "update", "jobId": s.jobID(t, "tea"), "job": object{"schedule": after(10 * time.Second)},
	}))
	removed := s.promises(t, "I'll remind you in 1 hour about the gym.", add(s.job("gym", after(time.Hour))))
	s.says(t, s.owner, "Removed.", gateway.Call("automations", object{"action": "remove", "jobId": s.jobID(t, "gym")}))

	for _, c := range []testbed.Commitment{works, moved, byShell, retried} {
		equal(t, "the verdict of "+c.Task, s.daemon.WaitState(t, c.ID, "FULFILLED").Verdict, "backed")
	}
	endLong() // long after its grace
	s.daemon.WaitState(t, long.ID, "FULFILLED")
	s.daemon.WaitState(t, removed.ID, "CANCELLED")
	s.onlyHears(t, s.owner, "Time to stretch.")
	s.onlyHears(t, s.ann, "Put the bins out.")
	equal(t, "the watcher's promise", s.daemon.Commitment(t, watching.ID).State, "OPEN")
	testbed.Wait(t, "two silent runs of the watcher", func() bool { return strings.Contains(s.daemon.Run(t, "routines"), "..") })
	holds(t, s.daemon.Run(t, "routines"), "watcher", "..")
	removeWatcher()
	s.daemon.WaitState(t, watching.ID, "CANCELLED")

	none(t, "wake-ups", s.entries(t, "wake.sent", ""))
	none(t, "alerts", s.entries(t, "alert.raised", ""))
	s.noAlertAbout(t, s.daemon.Commitments(t))
	none(t, "other commitments", where(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.State == "OPEN" }))
}

func (s *telegram) remindersAreRescued(t *testing.T) {
	const soon = 12 * time.Second
	s.gw.Model.Woken("喝水", gateway.Say("该喝水了。"))
	chinese := s.undertakes(t, "喝水", "好的，稍后提醒你。", add(s.job("喝水", after(soon), gateway.Fail(400))))
	s.daemon.WaitState(t, chinese.ID, "FULFILLED")
	s.onlyHears(t, s.owner, "该喝水了。")
	holds(t, s.woken(t, chinese), `Its scheduled job "喝水" failed.`)
	equal(t, "origin", chinese.Origin, "job")

	s.gw.Model.Woken("oven", silence)
	silent := s.promises(t, "I'll remind you about the oven.", add(s.job("oven", after(soon), silence)))
	s.ntfy.WaitMessage(t, `Its scheduled job "oven" ran and said nothing.`)
	equal(t, "state", s.daemon.Commitment(t, silent.ID).State, "EXPIRED")

	s.gw.Model.Woken("the train", gateway.Say("Leave for the train."))
	disabled := s.promises(t, "I'll remind you in 14 seconds about the train.", add(s.job("train", after(14*time.Second))))
	s.gw.RPC(t, "cron.update", object{"id": s.jobID(t, "train"), "patch": object{"enabled": false}}, nil)
	s.daemon.WaitState(t, disabled.ID, "FULFILLED")
	holds(t, s.woken(t, disabled), `"train" was disabled`)

	s.gw.Model.Woken("call Mum", gateway.Say("Call Mum now."))
	off := s.promises(t, "I'll remind you in 5 seconds to call Mum.", add(s.job("late call", after(8*time.Hour))))
	s.daemon.WaitState(t, off.ID, "FULFILLED")
	s.onlyHears(t, s.owner, "Call Mum now.")

	event := object{"kind": "systemEvent", "text": "Reminder " + s.gw.Model.Script(gateway.Say("Feed the cat."))}
	inMain := s.promises(t, "I'll remind you about the cat.",
		add(object{"name": "cat", "schedule": after(soon), "sessionTarget": "main", "payload": event}))
	s.daemon.WaitState(t, inMain.ID, "FULFILLED")
	s.onlyHears(t, s.owner, "Feed the cat.")
	none(t, "wake-ups for a job of the main session", s.about(t, inMain.ID, "wake.sent"))
}

func (s *telegram) commandsAreFollowed(t *testing.T) {
	s.gw.Model.Unprompted(mainSession, silence)
	s.gw.Model.Woken("the build", gateway.Say("The build passed."))
	s.gw.Model.Woken("the tests", gateway.Say("The tests failed."))
	quiet := s.promises(t, "I'll tell you when the build is done.", inBackground("sleep 3"))
	equal(t, "verdict", s.daemon.WaitState(t, quiet.ID, "FULFILLED").Verdict, "unknown")
	holds(t, s.woken(t, quiet), "succeeded with exit code 0")
	failed := s.promises(t, "I'll tell you when the tests are done.", inBackground("sleep 3; exit 3"))
	s.daemon.WaitState(t, failed.ID, "FULFILLED")
	holds(t, s.woken(t, failed), "failed with exit code 3")

	s.gw.Model.Unprompted(mainSession, gateway.Say("Here is the video."))
	defer s.gw.Model.Unprompted(mainSession)
	video := s.promised(t, s.owner, "the video")
	s.fallDue(t, video, inBackground("sleep 20; echo rendered"), gateway.Say("It is not ready yet, I'll ping you."))
	s.waitAbout(t, video.ID, "commitment.carried")
	s.daemon.WaitState(t, video.ID, "FULFILLED")
	s.onlyHears(t, s.owner, "Here is the video.")
	only(t, s.about(t, video.ID, "wake.started"))
}

func (s *telegram) tasksAreFollowed(t *testing.T) {
	spawn := func(label string, step gateway.Step) gateway.Step {
		return gateway.Call("sessions_spawn", object{"label": label, "task": jobSecret + " " + s.gw.Model.Script(gateway.Exec("sleep 3"), step)})
	}
	s.gw.Model.Unprompted(mainSession, gateway.Say("There are two flights."))
	defer s.gw.Model.Unprompted(mainSession)
	flights := s.promises(t, "I'll report back on the flights.", spawn("flights", gateway.Say("Two flights.")))
	equal(t, "verdict", s.daemon.WaitState(t, flights.ID, "FULFILLED").Verdict, "backed")
	hotels := s.promises(t, "I'll report back on the hotels.", spawn("hotels", gateway.Fail(400)))
	s.daemon.WaitState(t, hotels.ID, "FAILED")

	picture := s.promises(t, "I'll send the picture when it is ready.", gateway.Call("image_generate", object{"prompt": jobSecret}))
	s.daemon.WaitState(t, picture.ID, "FULFILLED")
	s.owner.WaitMessage(t, gateway.TelegramPhoto)
	for _, c := range []testbed.Commitment{flights, hotels, picture} {
		none(t, "wake-ups for "+c.Task, s.about(t, c.ID, "wake.started"))
	}

	s.gw.Model.Unprompted(mainSession, gateway.Say("REPLY_SKIP"))
	s.gw.Model.Unprompted("agent:ops:main", gateway.Say("ANNOUNCE_SKIP"))
	s.gw.Model.Woken("what ops says", gateway.Say("Ops will not count it."))
	asked := s.promises(t, "I'll let you know what ops says.", gateway.Call("sessions_send", object{
		"agentId": "ops", "timeoutSeconds": 0, "message": "Count the stock. " + s.gw.Model.Script(gateway.Say("No.")),
	}))
	s.daemon.WaitState(t, asked.ID, "FULFILLED")
	s.onlyHears(t, s.owner, "Ops will not count it.")
}

func (s *telegram) deliveredUnwatched(t *testing.T) {
	c := s.promises(t, "I'll remind you in 8 seconds about the soup.", add(s.job("soup", after(8*time.Second), gateway.Say("Stir the soup."))))
	s.waitAbout(t, c.ID, "commitment.carried")
	s.stopDaemon(t)
	s.owner.WaitMessage(t, "Stir the soup.")
	time.Sleep(time.Until(c.Deadline.Add(16 * time.Second))) // past its grace
	s.daemon.Start(t)

	s.daemon.WaitState(t, c.ID, "FULFILLED")
	none(t, "wake-ups", s.about(t, c.ID, "wake.sent"))
}

func (s *telegram) hangsAtOnce(t *testing.T) {
	s.serveWith(t, s.settings()+"\nturn_ttl = \"5s\"")
	release := make(chan struct{})
	s.bob.In(-1005, 0).Send("Hello?", gateway.After(release, gateway.Say("Here at last.")))
	holds(t, s.ntfy.WaitMessage(t, "Stopped part-way"), "has been silent for")
	close(release)
	s.ntfy.WaitMessage(t, "Done after all")
}

func (s *telegram) killedUnderJobs(t *testing.T) {
	s.gw.Model.Unprompted(mainSession, silence)
	defer s.gw.Model.Unprompted(mainSession)
	s.gw.Model.Woken("Its ", gateway.Say("A restart stopped that. [[kept: failed]]"))
	defer s.gw.Model.Woken("Its ")
	command := s.promises(t, "I'll tell you when the backup is done.", inBackground(untilTheEnd))
	child := s.promises(t, "I'll report back on the survey.",
		gateway.Call("sessions_spawn", object{"task": s.gw.Model.Script(gateway.Hang())}))
	s.waitAbout(t, child.ID, "commitment.carried")
	s.gw.Kill()
	s.start(t)

	for _, c := range []testbed.Commitment{command, child} {
		s.daemon.WaitState(t, c.ID, "FAILED")
		holds(t, s.woken(t, c), "cut off by a restart")
	}
}

func (s *telegram) jobsLeaveNoText(t *testing.T) {
	lacks(t, s.backupText(t), jobSecret)
}
