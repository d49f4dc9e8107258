package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

const mainSession, helperSession = "agent:main:main", "agent:helper:main"

// delegate hands what the last tool call answered with to the agent "helper".
func delegate(r gateway.Request) gateway.Answer {
	id := uuidPattern.FindString(r.Results[len(r.Results)-1])
	return gateway.Kept("casehub_delegate", object{"commitmentId": id, "toAgent": "helper", "reason": "it knows the books"})(r)
}

func (s *stack) delegationChain(t *testing.T) {
	const task = "total the receipts"
	s.gw.Model.Unprompted(mainSession,
		gateway.Kept("casehub_commit", object{"task": task, "channelId": "work/main"}), delegate, gateway.Say("Handed on."))
	s.gw.Model.Unprompted(helperSession, gateway.Say("They come to 1,280."))
	s.daemon.Run(t, "ask", "main", task)

	c := s.daemon.WaitState(t, s.withTask(t, task).ID, "FULFILLED")
	var chain []string
	for _, e := range s.about(t, c.ID, "") {
		if step, ok := strings.CutPrefix(e.Kind, "commitment."); ok {
			chain = append(chain, e.Actor+" "+step)
		}
	}
	equal(t, "chain", strings.Join(chain, ", "), "operator opened, main acknowledged, main delegated, helper fulfilled")
	holds(t, only(t, s.about(t, c.ID, "commitment.fulfilled")).Line, `"DONE"`)
	holds(t, s.daemon.Run(t, "show", c.ID), "They come to 1,280.")
}

func (s *stack) handedOver(t *testing.T) {
	chat := s.gw.Direct("manager")
	s.gw.Model.Unprompted(helperSession, silence)
	var tasks []string
	var steps []gateway.Step
	for n := range 6 {
		tasks = append(tasks, fmt.Sprintf("audit branch %d", n))
		steps = append(steps, commit(tasks[n], "in 8 hours"), delegate)
	}
	s.turn(t, chat, steps...)
	for _, task := range tasks[:2] {
		s.daemon.MCP(t).Call(t, "casehub_done", object{"agentId": "helper", "commitmentId": s.withTask(t, task).ID})
	}
	chat.Ask(t, "/new")

	prompt := s.nextPrompt(t, chat)
	lacks(t, prompt, tasks[:2]...)
	for _, task := range tasks[2:] {
		lines := where(slices.Collect(strings.Lines(prompt)), func(line string) bool { return strings.Contains(line, task) })
		holds(t, only(t, lines), "helper")
	}
	none(t, "work still offered here", where(s.commitments(t, chat), func(c testbed.Commitment) bool { return c.Obligor == "main" }))
}

func (s *stack) silentDelegate(t *testing.T) {
	const task = "file the tax return"
	s.serveWith(t, s.settings()+"\nttl = '2s'")
	s.gw.Model.Unprompted(helperSession, silence)
	s.turn(t, s.gw.Direct("trusting"), commit(task, "in 5 seconds"), delegate)

	holds(t, s.ntfy.WaitMessage(t, task), "main", "helper")
	equal(t, "holder", s.withTask(t, task).Obligor, "helper")
}

func (s *stack) turnHandsOff(t *testing.T) {
	s.gw.Model.Unprompted(helperSession, silence)
	for _, test := range []struct{ name, tool, to, want string }{
		{"escalating", "casehub_escalate", "helper", "opened escalated: OPEN with helper"},
		{"delegating", "casehub_delegate", "helper", "opened delegated: OPEN with helper"},
		{"misdirected", "casehub_delegate", "nobody", "opened fulfilled: FULFILLED with main"},
	} {
		chat := s.gw.Direct(test.name)
		s.turn(t, chat, gateway.Exec("true"), gateway.Kept(test.tool, object{"toAgent": test.to, "reason": "it is beyond me"}))

		c := s.daemon.Commitment(t, only(t, s.entries(t, "turn.completed", chat.Session)).Turn)
		var steps []string
		for _, e := range s.about(t, c.ID, "") {
			if step, ok := strings.CutPrefix(e.Kind, "commitment."); ok {
				steps = append(steps, step)
			}
		}
		equal(t, test.name, fmt.Sprintf("%s: %s with %s", strings.Join(steps, " "), c.State, c.Obligor), test.want)
	}
}
