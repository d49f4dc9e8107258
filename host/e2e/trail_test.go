package e2e

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

func (s *stack) subagentLinked(t *testing.T) {
	chat := s.gw.Direct("parent")
	s.gw.Model.Unprompted(chat.Session, silence)
	child := s.gw.Model.Script(gateway.Exec("true"), gateway.Say("The child is done."))
	chat.Ask(t, "Work.", gateway.Call("sessions_spawn", object{"task": child}), gateway.Say("It is under way."))

	byChild := func(e testbed.Entry) bool { return e.Trigger == "subagent" }
	testbed.Wait(t, "the child's turn to end", func() bool { return len(where(s.entries(t, "turn.completed", chat.Session), byChild)) > 0 })
	started := only(t, where(s.entries(t, "turn.started", chat.Session), byChild))
	var link struct{ Parent, Session string }
	testbed.Check(t, json.Unmarshal([]byte(started.Line), &link))
	equal(t, "the child's parent", link.Parent, s.entries(t, "turn.started", chat.Session)[0].Turn)
	holds(t, link.Session, ":subagent:")
	equal(t, "the child's commitment", s.daemon.Commitment(t, started.Turn).State, "FULFILLED")
}

func (s *stack) digestsMatch(t *testing.T) {
	chat := s.gw.Direct("disputed")
	s.promise(t, chat, "keep the receipts", "in 8 hours")
	s.turn(t, chat, gateway.Exec("echo $((6*7))"))
	request := s.lastRequest(t, chat)
	last := func(kind string) string {
		all := s.entries(t, kind, chat.Session)
		return strconv.FormatUint(all[len(all)-1].Seq, 10)
	}
	equal(t, "model", s.entries(t, "turn.started", chat.Session)[1].Model, "scripted/model")

	for _, test := range []struct{ kind, what, real, wrong string }{
		{"turn.started", "prompt", "Go ahead. " + request.Cue, "Go away. " + request.Cue},
		{"tool.requested", "arguments", `{ "command": "echo $((6*7))" }`, `{"command": "echo 42"}`},
		{"tool.completed", "result", only(t, request.Results), "43"},
	} {
		match := func(text string) (string, bool) {
			cmd := s.daemon.Command(t, "match", last(test.kind))
			cmd.Stdin = strings.NewReader(text)
			out, err := cmd.CombinedOutput()
			return string(out), err == nil
		}
		said, matched := match(test.real)
		holds(t, said, "Yes: this is the "+test.what)
		equal(t, "the real "+test.what+" exits 0", matched, true)
		said, matched = match(test.wrong)
		holds(t, said, "No: ")
		equal(t, "a wrong "+test.what+" exits 0", matched, false)
	}
}
