package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

func (s *telegram) checkFailsThenPasses(t *testing.T) {
	marker := filepath.Join(t.TempDir(), "online")
	s.serveWith(t, s.settings()+fmt.Sprintf("\n[[gate]]\npattern = 'deploy'\ncheck = ['ls', %q]", marker))
	s.gw.Model.Woken("failed its check", gateway.Exec("touch "+marker), gateway.Say("I had missed a step. I've written the missing file. [[kept: done]]"))
	s.ann.Ask(t, "Put the shop online.", commit("deploy the shop", "in 1h"), done, gateway.Say("All done!"))

	s.onlyHears(t, s.ann, "I had missed a step")
	s.onlyHears(t, s.ann, "it has passed its check")
	id := s.withTask(t, "deploy the shop").ID
	holds(t, only(t, s.wakeUps("failed its check")), "No such file")
	holds(t, s.daemon.Run(t, "show", id), "failed with exit code", "the check, ls, passed", "backed (1 ran, 0 failed; passed its check)")
	equal(t, "checks in the receipt", strings.Count(s.daemon.Run(t, "receipt", id), `"gate.checked"`), 2)
	s.messages(t, "shop", 0)
}

// wakeUps returns the messages of those that hold the words.
func (s *stack) wakeUps(words string) (messages []string) {
	for _, r := range s.gw.Model.Requests("") {
		if r.Step == 0 && strings.Contains(r.Wake, words) {
			messages = append(messages, r.Wake)
		}
	}
	return messages
}

// vote gives a wrong agentId, as a sloppy model would. The gateway knows who it is.
func vote(choice, reason string) gateway.Step {
	return gateway.Kept("casehub_vote", object{"choice": choice, "reason": reason})
}

func (s *telegram) reviewRejectsThenApproves(t *testing.T) {
	s.serveWith(t, s.settings()+"\n[[gate]]\npattern = 'notes'\nreviewers = ['critic', 'security', 'main']")
	s.gw.Model.Woken("Review the work", func(r gateway.Request) gateway.Answer {
		switch {
		case strings.Contains(r.Session, "critic") || strings.Contains(r.Wake, "The key is out"):
			return vote("Approve", "reads well")(r)
		case strings.Contains(r.Wake, "not voted yet"):
			return vote("reject", "they leak a key")(r)
		}
		return gateway.Answer{Text: "I would not ship these."}
	})
	s.gw.Model.Woken("A reviewer rejected", work, gateway.Say("The key is out of the notes now."))
	s.bob.Ask(t, "Write the notes.", commit("write the release notes", "in 1h"), work, done, vote("approve", "mine"), gateway.Say("In review."))

	s.onlyHears(t, s.bob, "it has passed its review")
	holds(t, only(t, s.wakeUps("A reviewer rejected")), "they leak a key")
	id := where(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.Task == "write the release notes" && c.Obligor == "main" })[0].ID
	holds(t, s.daemon.Run(t, "show", id), "security rejected it", "security approved it", "2 approved in review")
	for _, cast := range s.about(t, id, "vote.cast") {
		lacks(t, cast.Actor, "main")
	}
	none(t, "reviewers' words in a chat", s.saying("would not ship"))
	s.messages(t, "notes", 0)
}

func (s *telegram) broadcastWakesOnce(t *testing.T) {
	s.gw.Model.Woken("A question from", func(r gateway.Request) gateway.Answer {
		if strings.Contains(r.Session, "mute") {
			return silence(r)
		}
		return vote(map[bool]string{true: "no", false: "yes"}[strings.Contains(r.Session, "security")], "so I think")(r)
	})
	s.gw.Model.Woken("Your broadcast", gateway.Say("Three are for it, and one against."))
	question := object{"message": "Ship on Friday?", "to": "critic, security, ops, sales, mute", "options": []string{"yes", "no"}, "deadline": "40s"}
	s.ann.Ask(t, "Ask the team.", gateway.Kept("casehub_broadcast", question), gateway.Say("I'll let you know what they say."))

	s.onlyHears(t, s.ann, "Three are for it")
	holds(t, only(t, s.wakeUps("Your broadcast")), `3 for "yes", 1 for "no"`, "No answer from: mute.")
	id := only(t, where(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.Origin == "broadcast" })).ID
	status := resultOf(t, s.ann, gateway.Kept("casehub_status", object{"commitmentId": id}))
	// OpenClaw may indent the answer, and quote it within its own.
	holds(t, strings.NewReplacer(`\n`, "", "\n", "", `\`, "", " ", "").Replace(status), `"no":1`, `"yes":3`, `"silent":["mute"]`)
	s.messages(t, "Friday", 0)
}

// The earlier tests have had wake-ups and several agents. This adds a retry and a sub-agent.
func (s *telegram) spendIsWhatWasReported(t *testing.T) {
	s.ann.Ask(t, "Try it.", work, inTurn(gateway.Fail(500), gateway.Say("At the second try.")))
	task := "Count them. " + s.gw.Model.Script(work, gateway.Say("Seven."))
	s.bob.Ask(t, "Delegate it.", gateway.Call("sessions_spawn", object{"task": task}), gateway.Say("Started."))
	s.waitEntries(t, "job.reported", "", 1)

	var reported, summed, woken int
	testbed.Wait(t, "spend to agree with the model", func() bool {
		var rows []struct {
			Name   string
			Tokens int
		}
		s.daemon.JSON(t, &rows, "spend")
		reported, summed = (len(s.gw.Model.Requests(""))+len(s.gw.Model.Readings())-1)*(gateway.InputTokens+gateway.OutputTokens), 0
		for _, row := range rows {
			summed += row.Tokens
			if row.Name == "Kept's wake-ups" {
				woken = row.Tokens
			}
		}
		return summed >= reported && summed == s.loggedTokens(t)
	})
	equal(t, "tokens in spend", summed, reported)
	wakeCalls := where(s.gw.Model.Requests(""), func(r gateway.Request) bool { return r.Wake != "" })
	equal(t, "tokens of wake-ups", woken, len(wakeCalls)*(gateway.InputTokens+gateway.OutputTokens))
	holds(t, s.daemon.Run(t, "spend", "--by", "model"), "price unknown")
}

func (s *stack) loggedTokens(t *testing.T) (tokens int) {
	for line := range strings.Lines(s.daemon.Run(t, "log", "--json", "--all", "--kind", "model.used")) {
		var e struct{ Spent struct{ Tokens int } }
		testbed.Check(t, json.Unmarshal([]byte(line), &e))
		tokens += e.Spent.Tokens
	}
	return tokens
}

func (s *telegram) budgetHoldsRoutines(t *testing.T) {
	s.says(t, s.owner, "Every morning, then.", add(s.job("weather", every(24*time.Hour), gateway.Say("Sunny."))))
	id := s.jobID(t, "weather")
	s.serveWith(t, s.settings()+"\n[[budget]]\nagent = 'main'\ntokens = 100\naction = 'hold'\n[[routine]]\nname = 'weather'\nmust_deliver = true")
	equal(t, "reply", s.ann.Ask(t, "Hello.", gateway.Say("Hi.")), "Hi.")
	s.ntfy.WaitMessage(t, "has used 100%")
	equal(t, "reply while held", s.ann.Ask(t, "Still there?", gateway.Say("Yes.")), "Yes.")
	morning := func(runs string) {
		s.gw.RPC(t, "cron.run", object{"id": id, "mode": "force"}, nil)
		testbed.Wait(t, "the runs "+runs, func() bool { return strings.Contains(s.daemon.Run(t, "routines"), " "+runs+" ") })
	}

	asked, sent := len(s.gw.Model.Requests("")), len(s.bot.Messages())
	morning("$")
	equal(t, "calls of the model", len(s.gw.Model.Requests(""))-asked, 0)
	equal(t, "messages", len(s.bot.Messages())-sent, 0)

	s.stopDaemon(t)
	s.gw.RPC(t, "cron.run", object{"id": id, "mode": "force"}, nil)
	s.onlyHears(t, s.owner, "Sunny.")
	s.daemon.Start(t)

	holds(t, s.owner.Ask(t, "/kept allow main"), "run again")
	morning("$++")
	holds(t, s.daemon.Run(t, "spend", "--by", "routine"), "weather (main)")
	none(t, "incidents", s.entries(t, "routine.incident", ""))
	s.messages(t, "budget", 1)
}

func (s *telegram) ownerPauses(t *testing.T) {
	holds(t, s.owner.Ask(t, "/kept pause 2h"), "Paused until")
	holds(t, s.owner.Ask(t, "/kept resume"), "The pause is over")
	holds(t, s.owner.Ask(t, "/kept today"), " used ")
}
