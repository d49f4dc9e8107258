package dashboard

import (
	"fmt"
	"syscall"
	"testing"
	"time"
)

var touch = object{"viewport": phone, "hasTouch": true, "isMobile": true}

// expired returns a commitment that has expired.
func (s *site) expired(task string) string {
	s.t.Helper()
	id := s.tool("commit", object{"task": task, "deadline": "1s"})["commitmentId"].(string)
	s.WaitState(s.t, id, "EXPIRED")
	return id
}

func TestFindOneAndEmptyTheInbox(t *testing.T) {
	s := newSite(t)
	s.record(10)
	s.agent.Call(t, "casehub_status", object{"agentId": "ops"}) // as no ping has named it
	for _, options := range []object{touch, {"viewport": desktop}} {
		b := s.signIn(options)
		b.do("click", "#menu >> text=Commitments")
		b.do("selectOption", "#choose-agent", "ops")
		b.do("click", "#dates summary")
		b.do("fill", "#since", time.Now().AddDate(0, 0, -7).Format(time.DateOnly))
		b.do("fill", "#find", "AXOLOTL")
		b.do("key", "Enter")
		b.see("#nothing", "Nothing here has those words")
		b.do("click", "#wider")
		b.see("#rows", "Feed the Axolotl")
		b.want("[...document.querySelectorAll('#rows .holder')].map(e => e.textContent).join()", "ops,ops")

		b.do("selectOption", "#choose-show", "fulfilled")
		b.do("click", "#filters button")
		b.do("waitForURL", "**show=fulfilled**")
		b.want("document.getElementById('choose-agent').value", "ops")
	}

	b := s.signIn(touch)
	b.see("h1", "500 commitments need you")
	b.do("click", "#dismiss-all")
	b.see("dialog", "Dismiss all")
	unseen := s.expired("water the plants")
	b.confirm()
	b.see("h1", "1 commitment needs you")
	b.do("click", "#dismiss-"+unseen)
	b.confirm()
	b.see("h1", "1 routine needs you") // which dismissing does not mend
}

func TestAskAgain(t *testing.T) {
	const task = "compare:\ta\u200fb\nand c"
	s := newSite(t)
	id := s.expired(task)
	b := s.signIn(object{})
	b.do("click", "#ask-"+id)
	b.see("dialog", "Ask for this again")
	// The first answer is lost.
	b.do("evaluate", "(f => fetch(f.action, {method: 'POST', body: new URLSearchParams(new FormData(f))}).then(() => {}))(document.forms.act)")
	b.confirm()
	b.gone("#card-" + id)
	all := s.Commitments(t)
	if len(all) != 2 || all[0].Task != task {
		t.Fatalf("after asking again: %+v", all)
	}
	b.do("goto", b.home+"story?id="+id)
	b.do("click", "#repeated-by")
	b.see("#repeats", id[:8])
}

func TestCardsSayWhoSaidWhat(t *testing.T) {
	s := newSite(t)
	escalated := s.tool("commit", object{"task": "book a hotel", "deadline": "1s"})["commitmentId"].(string)
	s.tool("escalate", object{"commitmentId": escalated, "reason": "Which city?"})
	denied := s.commit("refund order 9")
	s.tool("done", object{"commitmentId": denied})
	s.Run(t, "deny", denied, "wrong account")
	s.Run(t, "extend", denied, "1s")
	s.WaitState(t, denied, "EXPIRED")

	b := s.signIn(object{})
	b.see("#card-"+escalated+" blockquote", "Which city?")
	b.see("#card-"+denied+" .why", "Your note")
}

func TestForms(t *testing.T) {
	s := newSite(t)
	id := s.commit("refund order 7")
	s.tool("done", object{"commitmentId": id, "outcome": fmt.Sprintf("%03000d", 1)})
	b := s.signIn(touch)

	// The second tap comes as soon as the form is there, and lands on its button.
	b.do("evaluate", `new MutationObserver(() => document.querySelector('dialog[open] button')?.dispatchEvent(
		new MouseEvent('click', {bubbles: true, cancelable: true, detail: 2}))).observe(document.getElementById('dialog'), {attributes: true})`)
	b.do("tap", "#approve-"+id)
	b.see("dialog", "Approve and close")
	b.want("document.activeElement.id + ' ' + document.forms.act.ariaBusy", "act-title null")

	s.Signal(syscall.SIGSTOP)
	b.confirm()
	b.see("dialog #refusal", "Waiting for the daemon")
	s.Signal(syscall.SIGCONT)
	b.see("#toast", "Approved")

	id = s.commit("call the bank")
	b.do("goto", b.home+"story?id="+id)
	b.do("click", "#extend-"+id)
	b.do("fill", "dialog[open] [name=due]", "2001-01-01")
	b.confirm()
	b.see("dialog #refusal", "has already passed")
	b.do("fill", "dialog[open] [name=due]", "tomorrow 9am")
	b.see("#understood", "09:00")
	b.confirm()
	b.see("#toast", "09:00")

	b.do("goto", b.home)
	b.do("click", "#pause")
	b.do("fill", "dialog[open] [name=due]", "2d")
	b.confirm()
	b.do("click", "#resume")
	b.confirm()
	b.gone("#paused")
}

func TestPagesRepeatNoRow(t *testing.T) {
	s := newSite(t)
	oldest := s.commit("the oldest")
	for range 50 {
		s.commit("a chore")
	}
	b := s.signIn(object{})
	b.do("goto", b.home+"commitments")
	b.see("#row-"+s.commit("a new one"), "a new one")
	b.do("click", "#older")
	b.see("#row-"+oldest, "the oldest")
	b.want("document.querySelectorAll('#rows li').length", "1")
}

func TestChartsCanBeCompared(t *testing.T) {
	s := newSite(t)
	for agent, count := range map[string]int{"main": 1, "ops": 13} {
		for range count {
			s.agent.Call(t, "casehub_commit", object{"agentId": agent, "task": "a chore"})
			s.agent.Call(t, "casehub_done", object{"agentId": agent})
		}
	}
	b := s.signIn(touch)
	b.do("goto", b.home+"agents?days=7")
	b.want("[...document.querySelectorAll('.scale span:first-child')].map(e => e.textContent).join()", "16,16")
	b.do("tap", "#agent-ops .chart g")
	b.see("#agent-ops .readout", "13 kept")
	b.do("tap", "#agent-ops .days summary")
	b.want("(e => e.scrollWidth > e.clientWidth)(document.querySelector('#agent-ops .scroll'))", "false")
}

func TestSigningOut(t *testing.T) {
	s := newSite(t)
	other, b := s.signIn(object{}), s.signIn(object{})
	first := b.home
	b.do("goto", s.link(), object{"waitUntil": "commit"})
	b.see("#pulse", "Live")
	b.do("click", "#menu >> text=Health")
	b.see("h1", "Health")
	b.do("evaluate", "fetch('signout', {method: 'POST'}).then(() => {})") // as another tab would
	b.want(fmt.Sprintf("fetch(%q).then(r => r.status)", first), "401")

	b.do("click", "text=Sign out everywhere")
	b.see("#refusal", "Nobody was signed out")
	other.want("fetch('.').then(r => r.status)", "200")
}
