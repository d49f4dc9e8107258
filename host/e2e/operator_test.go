package e2e

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// installed is the ledgerd that `ledgerd connect` has put into OpenClaw.
func (s *stack) installed() string {
	return filepath.Join(s.gw.StateDir, "extensions/kept/bin/ledgerd")
}

// resultOf has the agent make one call in a turn on Telegram, and returns what the call gave it.
func resultOf(t *testing.T, chat gateway.TelegramChat, call gateway.Step) string {
	t.Helper()
	results, reply := make(chan string, 8), "That is all, "+rand.Text()
	chat.Send("Please.", call, func(r gateway.Request) gateway.Answer {
		results <- strings.Join(r.Results, "\n")
		return gateway.Answer{Text: reply}
	})
	chat.WaitMessage(t, reply)
	return <-results
}

// remindOnFriday returns what the scheduler's tool answered, and whether the gateway then has the job.
func (s *telegram) remindOnFriday(t *testing.T) (result string, scheduled bool) {
	t.Helper()
	name := "Friday " + rand.Text()
	result = resultOf(t, s.owner, gateway.Call("automations", object{"action": "add", "job": object{
		"name":     name,
		"schedule": object{"kind": "at", "at": time.Now().Add(72 * time.Hour).Format(time.RFC3339)},
		"payload":  object{"kind": "agentTurn", "message": "Remind them."},
	}}))
	var jobs any
	s.gw.RPC(t, "cron.list", object{}, &jobs)
	return result, strings.Contains(fmt.Sprint(jobs), name)
}

func (s *telegram) schedulesAReminder(t *testing.T) {
	if result, scheduled := s.remindOnFriday(t); !scheduled {
		t.Fatalf("the reminder was not scheduled: %s", result)
	}
}

// agentIsNotTheOperator needs the daemon that `ledgerd connect` has started.
func (s *telegram) agentIsNotTheOperator(t *testing.T) {
	s.daemon.Configure(t, "[[gate]]\npattern = 'refund'")
	s.daemon.Run(t, "stop")
	s.daemon.Run(t, "start")
	chat := s.gw.Direct("refunding")
	held := s.promise(t, chat, "give the refund", "in 8 hours")
	s.turn(t, chat, done)
	before := s.daemon.Commitment(t, held.ID)

	for _, command := range []string{"approve " + held.ID, "list --all"} {
		result := resultOf(t, s.ann, gateway.Exec(s.installed()+" "+command))
		holds(t, result, "is for the operator", "OPENCLAW_SHELL=exec", "/kept")
		lacks(t, result, held.Task)
	}
	holds(t, resultOf(t, s.ann, gateway.Exec(s.installed()+" status")), "healthy")
	equal(t, "the held work", s.daemon.Commitment(t, held.ID), before)

	testbed.Output(t, s.gw.Command(s.installed(), "approve", held.ID))
	s.daemon.WaitState(t, held.ID, "FULFILLED")
}
