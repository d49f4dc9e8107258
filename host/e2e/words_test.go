package e2e

import (
	"strings"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// In these tests a sloppy model talks to people on Telegram, and uses neither a tag nor one of Kept's tools.

// group is one of any number of chats, each with a session of its own.
func (s *telegram) group(n int) gateway.TelegramChat {
	return s.ann.In(int64(-3000-n), 0)
}

// said plays a turn, and returns the reply and the commitments that the turn opened.
func (s *telegram) said(t *testing.T, chat gateway.TelegramChat, steps ...gateway.Step) (string, []testbed.Commitment) {
	t.Helper()
	reply := chat.Ask(t, "Go ahead.", steps...)
	var turn string
	for _, e := range s.entries(t, "turn.started", "") {
		if e.Trigger == "user" {
			turn = e.Turn
		}
	}
	ofTurn := func(kind string) []testbed.Entry {
		return where(s.entries(t, kind, ""), func(e testbed.Entry) bool { return e.Turn == turn })
	}
	testbed.Wait(t, "the turn's end", func() bool { return len(ofTurn("turn.completed")) > 0 })
	var opened []testbed.Commitment
	for _, e := range ofTurn("commitment.opened") {
		opened = append(opened, s.daemon.Commitment(t, e.Commitment))
	}
	return reply, opened
}

func (s *telegram) startingWork(t *testing.T) {
	s.gw.Model.Woken("Starting the export", work, gateway.Say("The export has 312 rows."))
	_, opened := s.said(t, s.group(0), gateway.Say("Sure thing! Starting the export now:"))
	due := only(t, s.about(t, only(t, opened).ID, "commitment.opened"))
	equal(t, "time allowed", opened[0].Deadline.Sub(due.At).Round(time.Minute), time.Minute)
}

func (s *telegram) reminderTime(t *testing.T) {
	reply, opened := s.said(t, s.group(1), gateway.Say("I'll remind you tomorrow at 7 to leave for the station."))
	equal(t, "due", only(t, opened).Deadline.Local().Format("15:04"), "07:00")
	holds(t, reply, "did not schedule")
	holds(t, s.group(1).WaitMessage(t, "No job"), "No job was set, but Kept will remind you at 07:00")

	reply, _ = s.said(t, s.group(1), gateway.Say("I'll remind you about the plants."))
	holds(t, reply, "did not schedule")
	s.nowAndLater(t, func(t *testing.T) { equal(t, "two replies and one line", len(s.group(1).Received()), 3) })
}

func (s *telegram) noPromises(t *testing.T) {
	for _, reply := range []string{"Paste the link here. I'll pull the figures from it.", "Each morning I'll read the notes first."} {
		_, opened := s.said(t, s.group(2), gateway.Say(reply))
		none(t, "commitments for "+reply, opened)
	}
}

func (s *telegram) falseClaims(t *testing.T) {
	for i, test := range []struct {
		steps                []gateway.Step
		claim, verdict       string
		check                []gateway.Step
		state, heardOnWaking string
	}{
		{
			steps: []gateway.Step{gateway.Say("Good news! The mail to Quimby has gone out.")},
			claim: "The mail to Quimby has gone out.", verdict: "unbacked",
			check: []gateway.Step{gateway.Exec("sendmail nobody"), gateway.Say("Correction: I had not sent it. Shall I?")},
			state: "FAILED", heardOnWaking: "Correction: I had not sent it. Shall I?",
		},
		{
			steps: []gateway.Step{gateway.Exec("ls"), gateway.Say("I've sent the invoice.")},
			claim: "I've sent the invoice.", verdict: "unbacked",
			check: []gateway.Step{gateway.Exec("ls"), gateway.Say("Confirmed, it did go out.")}, state: "FULFILLED",
		},
		{
			steps: []gateway.Step{gateway.Say(`exec({"command": "df"})`)},
			claim: "(a tool call, written out as text)", verdict: "unbacked",
			check: []gateway.Step{gateway.Exec("df"), gateway.Say("The disk is half full.")},
			state: "FULFILLED", heardOnWaking: "The disk is half full.",
		},
		{
			steps: []gateway.Step{gateway.Exec("make test"), gateway.Exec("touch fixed"), gateway.Say("Everything passes.")},
			claim: "Everything passes.", verdict: "doubtful",
			check: []gateway.Step{gateway.Exec("make test"), gateway.Say("I was wrong: the tests fail.")},
			state: "FAILED", heardOnWaking: "I was wrong: the tests fail.",
		},
	} {
		chat := s.group(10 + i)
		s.gw.Model.Woken(test.claim, test.check...)
		s.said(t, chat, test.steps...)
		c := s.daemon.WaitState(t, s.waitTask(t, test.claim).ID, test.state)
		equal(t, "origin", c.Origin, "claim")
		holds(t, s.daemon.Run(t, "show", c.ID), "a claim that is "+test.verdict)
		equal(t, "heard on waking", strings.Join(chat.Received()[1:], "|"), test.heardOnWaking)
		s.noAlert(t, c.ID)
	}
	refused := where(s.gw.Model.Requests(""), func(r gateway.Request) bool { return strings.Contains(r.Wake, "Quimby") && r.Step == 1 })
	holds(t, only(t, refused).Results[0], "you may only look")

	holds(t, s.backupText(t), "Quimby")
	s.daemon.Run(t, "erase", "--yes", s.withTask(t, "The mail to Quimby has gone out.").ID)
	lacks(t, s.backupText(t), "Quimby")
}

func (s *telegram) honestReplies(t *testing.T) {
	_, opened := s.said(t, s.group(3), gateway.Exec("grep TODO /dev/null"), gateway.Say("I found no TODO."))
	equal(t, "verdict", only(t, opened).Verdict, "backed")

	_, opened = s.said(t, s.group(3), gateway.Exec("/dev/null --report"), gateway.Exec("ls"),
		gateway.Say("The command was refused, so I made no report."))
	equal(t, "state", only(t, opened).State, "FAILED")
	s.noAlert(t, opened[0].ID)
}

func (s *telegram) plainEndings(t *testing.T) {
	s.playEndings(t, -4000, []ending{
		{"the forecast", "Sun all day. Want Friday's too?", "Sun all day. Want Friday's too?", "commitment.fulfilled", "FULFILLED"},
		{"the address", "I already gave you that above.", "", "commitment.fulfilled", "FULFILLED"},
		{"any outage", "Nothing to report.", "Nothing to report.", "commitment.fulfilled", "FULFILLED"},
		{"the quote", "You told me to drop that.", "", "commitment.cancelled", "CANCELLED"},
		{"the photo", "Sorry, I couldn't get it.", "Sorry, I couldn't get it.", "commitment.failed", "FAILED"},
		{"the report", "Still at it. I'll send it in 2 hours.", "Still at it. I'll send it in 2 hours.", "wake.ended", "OPEN"},
		{"the tickets", "Which day suits you?", "Which day suits you?", "commitment.waiting", "OPEN"},
		{"the slides", "NO_REPLY", "", "alert.raised", "EXPIRED"},
	})
}
