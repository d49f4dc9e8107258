package dashboard

import (
	"strings"
	"testing"

	"kept/host/testbed"
)

func TestFromSignInToReceipt(t *testing.T) {
	s := newSite(t)
	b := s.signIn(object{})
	b.see("#live", "The ledger is empty")
	b.do("evaluate", "window.neverReloaded = true")

	id := s.commit("refund order 4821")
	b.see("#row-"+id, "refund order 4821")
	s.tool("done", object{"commitmentId": id, "outcome": "sent 184 euros"})
	b.see("#card-"+id, "money leaves the account")
	b.want("document.title", "(1) Overview · Kept")

	b.do("click", "#approve-"+id)
	b.see("dialog", "sent 184 euros")
	b.do("fill", "dialog textarea", "checked with the bank")
	b.confirm()
	b.see("h1", "Nothing is waiting")
	b.want("window.neverReloaded", "true")
	s.WaitState(t, id, "FULFILLED")

	b.do("click", "#menu >> text=Commitments")
	b.do("selectOption", "#choose-show", "fulfilled")
	b.do("click", "#filters button")
	b.do("click", "#row-"+id+" a")
	b.see(".timeline", "operator approved gate")
	b.see(".timeline blockquote", "checked with the bank")
	receipt, command := b.do("download", "text=Download"), strings.Fields(b.do("innerText", "#verify"))
	stranger := testbed.NewDaemon(t, "") // with no ledger and no key of its own
	stranger.Run(t, append([]string{command[1], receipt}, command[3:]...)...)

	b.do("click", "#menu >> text=Agents")
	b.see("#agent-main", "100% of 1 kept")
	b.do("goto", s.URL) // the bare address finds this browser's pages
	b.see("h1", "Nothing is waiting")
	b.wantSelfContained()
}

func TestEveryAct(t *testing.T) {
	s := newSite(t)
	b := s.signIn(object{})
	act := func(name, id, done string, fields ...string) {
		t.Helper()
		b.do("click", "#"+name+"-"+id)
		for i := 0; i < len(fields); i += 2 {
			b.do("fill", "dialog[open] [name="+fields[i]+"]", fields[i+1])
		}
		b.confirm()
		b.see("#toast", done)
	}
	escalated := func(task string) string {
		id := s.commit(task)
		s.tool("escalate", object{"commitmentId": id, "reason": "it needs a password"})
		b.see("#card-"+id, "it needs a password")
		return id
	}

	id := escalated("renew the certificate")
	act("assign", id, "Assigned: ops has it", "to", "ops")
	first := s.Commitment(t, id).Deadline
	b.do("click", "#row-"+id+" a")
	act("extend", id, "Deadline moved", "due", "in 3 days")
	b.do("goto", b.home)
	if c := s.Commitment(t, id); c.Obligor != "ops" || !c.Deadline.After(first.AddDate(0, 0, 2)) {
		t.Errorf("after extend and assign: %+v", c)
	}
	id = escalated("call the bank")
	act("done", id, "Marked as done")
	s.WaitState(t, id, "FULFILLED")

	id = s.commit("refund order 9")
	s.tool("done", object{"commitmentId": id})
	act("deny", id, "Denied", "text", "wrong order")
	b.see("#row-"+id, "Denied")
	b.do("click", "#row-"+id+" a")
	act("cancel", id, "Cancelled")
	act("ask", id, "Asked")
	all := s.Commitments(t)
	asked := 0
	for _, c := range all {
		if c.Task == "refund order 9" && c.Requester == "operator" && c.Obligor == "main" && c.State == "OPEN" {
			asked++
		}
	}
	if asked != 1 || s.Commitment(t, id).State != "CANCELLED" {
		t.Errorf("after cancel and ask: %+v", all)
	}
}

func TestUpdatesLeaveThePersonAlone(t *testing.T) {
	s := newSite(t)
	id := s.commit("renew the certificate")
	s.tool("escalate", object{"commitmentId": id, "reason": "it needs a password"})
	b := s.signIn(object{})
	arrive := func(task string) {
		t.Helper()
		b.see("#row-"+s.commit(task), task)
	}

	testbed.Wait(t, "Tab to reach Assign", func() bool {
		b.do("key", "Tab")
		return b.do("evaluate", "document.activeElement.id") == "assign-"+id
	})
	gated := s.commit("refund order 1")
	s.tool("done", object{"commitmentId": gated})
	b.see("#card-"+gated, "refund order 1") // above the card that has the focus
	b.want("document.activeElement.id", "assign-"+id)

	b.do("key", "Enter")
	b.see("dialog", "Assign to another")
	b.do("key", "Tab")
	b.do("keys", "oper")
	arrive("second")
	b.do("keys", "ator\n")
	b.see("dialog #refusal", "is not an agent")
	b.want("document.activeElement.value", "operator")
	b.do("key", "Escape")
	b.want("document.activeElement.id", "assign-"+id)

	b.do("click", "#deny-"+gated)
	b.do("fill", "dialog[open] textarea", "my reasons")
	s.Run(t, "approve", gated)
	b.gone("#card-" + gated)
	b.confirm()
	b.see("dialog #refusal", "already decided")
	b.want("document.querySelector('textarea').value", "my reasons")

	b.do("goto", b.home+"commitments")
	b.do("fill", "#find", id[:4])
	arrive("third")
	b.do("keys", id[4:8]+"\n")
	b.gone("#rows li + li")
	b.see("#rows", "renew the certificate")
}

func TestItOutlastsARestart(t *testing.T) {
	s := newSite(t)
	b := s.signIn(object{})
	s.Kill()
	b.see("#pulse", "Reconnecting")
	s.Start(t)
	s.Run(t, "ask", "main", "water the plants")
	b.see("#rows", "water the plants")
	b.see("#pulse", "Live")
}

func TestItWorksWithoutScript(t *testing.T) {
	s := newSite(t)
	id := s.commit("refund order 7")
	s.tool("done", object{"commitmentId": id})
	b := s.newTab(object{"javaScriptEnabled": false})
	b.do("goto", s.link())
	b.do("click", "#signin button")
	b.do("click", "#approve-"+id)
	b.do("click", "#act button")
	b.see("#subject", "Fulfilled")
}

func TestTextStaysText(t *testing.T) {
	const markup = `refund </title></textarea>"'><img src=x onerror=alert(1)><script>alert(2)</script> {{.}} &amp;`
	text := markup + "\u202egnp.exe " + strings.Repeat("W", 3000)
	const agent = `"><img src=y>`
	s := newSite(t)
	b := s.signIn(object{"viewport": phone})
	call := func(tool string, args object) object {
		args["agentId"] = agent
		return s.agent.Call(t, tool, args)
	}
	id := call("casehub_commit", object{"task": text})["commitmentId"].(string)
	call("casehub_checkpoint", object{"note": text})
	call("casehub_done", object{"outcome": text})

	check := func(shown string) {
		t.Helper()
		b.want("document.querySelectorAll('main img, main script, dialog img, dialog script').length", "0")
		b.want(overflows, "false")
		if body := b.do("innerText", "body"); !strings.Contains(body, shown) || strings.Contains(body, "\u202e") {
			t.Errorf("%s should show %s, and no bidi control:\n%.2000s", b.do("url"), shown, body)
		}
	}
	b.do("click", "#approve-"+id) // on a card that came by a live update
	b.see("dialog", "Approve")
	check(markup + `\u202egnp.exe`)
	for _, page := range []string{"", "commitments", "story?id=" + id, "act?do=ask&id=" + id, "act?do=assign&id=" + id} {
		b.do("goto", b.home+page)
		check(markup + `\u202egnp.exe`)
	}
	b.do("goto", b.home+"agents")
	check(agent)
	b.do("click", "#records a")
	b.see("#row-"+id, "refund")
	b.wantSelfContained()
}
