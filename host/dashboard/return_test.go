package dashboard

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/host/testbed"
)

func TestAnAlertLeadsToItsPage(t *testing.T) {
	ntfy := testbed.StartNtfy(t)
	s := newSite(t, fmt.Sprintf("alert = [%q]", ntfy.URL), `public_url = "https://kept.example.org/"`)
	id := s.commit("refund [order](https://elsewhere.example) <b>7</b> /kept @all " + strings.Repeat("x", 4000))
	s.tool("done", object{"commitmentId": id})
	alert := ntfy.WaitMessage(t, "refund")
	link := regexp.MustCompile(`(?m)^https://kept\.example\.org(/\S*)$`).FindStringSubmatch(alert)
	if link == nil || strings.Contains(link[1], "refund") {
		t.Fatalf("the alert has no plain link on a line of its own:\n%s", alert)
	}
	// The tap comes from another site, so the browser sends no cookie with it.
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href=%q>Open</a>`, s.URL+link[1])
	}))
	defer chat.Close()
	b := s.newTab(touch)
	tap := func() {
		b.do("goto", strings.Replace(chat.URL, "127.0.0.1", "localhost", 1))
		b.do("click", "a")
	}

	tap()
	b.see("main", "bring you to the page that you came for")
	b.do("goto", s.link(), object{"waitUntil": "commit"})
	b.see("#task-"+id, "refund [order]")
	tap()
	b.see("#task-"+id, "refund [order]")
}

func TestGoingBackInTheList(t *testing.T) {
	s := newSite(t)
	var ids []string
	for range 60 {
		ids = append(ids, s.commit("a chore"))
	}
	s.Run(t, "cancel", ids[0])
	const agree = "document.getElementById('choose-show').value + ' ' + document.querySelectorAll('#rows li').length"
	b := s.signIn(object{"viewport": smallPhone, "hasTouch": true, "isMobile": true})
	b.do("goto", b.home+"commitments")
	b.want("document.querySelector('#rows li').getBoundingClientRect().bottom < innerHeight", "true")

	b.do("selectOption", "#choose-show", "cancelled")
	b.see("#rows", "Cancelled")
	b.do("evaluate", "history.back()")
	b.see("#row-"+ids[59], "a chore")
	b.want(agree, "live 50")

	b.do("fill", "#find", "nothing like it")
	b.do("key", "Enter")
	b.see("#nothing", "Nothing here")
	b.do("goBack")
	b.want(agree+" + ' ' + document.getElementById('find').value", "live 50 ")

	// The first page still ends where the second begins, though some of its rows have gone meanwhile.
	b.do("click", "#older")
	b.see("#row-"+ids[1], "a chore")
	s.Run(t, "cancel", ids[58])
	s.Run(t, "cancel", ids[59])
	b.do("goBack")
	b.want("document.querySelector('#rows li:last-child').id", "row-"+ids[10])

	b.do("fill", "#find", "("+ids[0][:8]+")")
	b.do("key", "Enter")
	b.see("#row-"+ids[0], "Cancelled")
}

func TestADoubleTapIsOneAct(t *testing.T) {
	s := newSite(t)
	id := s.commit("refund order 7")
	s.tool("done", object{"commitmentId": id})
	b := s.signIn(touch)
	// Once the dialog has gone, a link lies under the finger.
	b.do("evaluate", `document.body.insertAdjacentHTML('beforeend', '<a id="under" href="health">x</a>');
		under.style.cssText = 'position: fixed; inset: 0'; under.hidden = true;
		dialog.addEventListener('click', (first) => new MutationObserver(() => {
			under.hidden = false;
			const second = new MouseEvent('click', {bubbles: true, cancelable: true, detail: 2, clientX: first.x + 3, clientY: first.y});
			Object.defineProperty(second, 'timeStamp', {value: first.timeStamp + 200});
			window.followed = under.dispatchEvent(second);
		}).observe(dialog, {attributes: true}), {once: true}); 0`)
	b.do("tap", "#approve-"+id)
	b.see("dialog", "Approve and close")
	b.do("waitForTimeout", 700) // as a person reads the form
	b.do("tap", "dialog[open] button")
	b.see("#toast", "Approved")
	b.want("window.followed", "false")
}

func TestAQuestionIsAnsweredWithTheFirstButton(t *testing.T) {
	s := newSite(t)
	id := s.tool("commit", object{"task": "book a table", "deadline": "1s"})["commitmentId"].(string)
	s.tool("escalate", object{"commitmentId": id, "reason": "Italian or Thai?"})
	b := s.signIn(touch)
	b.see("#card-"+id, "clock stopped")
	b.want("/due |expires/.test(document.querySelector('#card-"+id+" .meta').innerText)", "false")
	b.do("tap", "#card-"+id+" .button")
	b.see("dialog", "Italian or Thai?")
	b.do("fill", "dialog[open] textarea", "Thai")
	b.confirm()
	b.see("#toast", "Answered")
	if c := s.Commitment(t, id); c.Obligor != "main" || c.State == "FULFILLED" {
		t.Errorf("after the answer: %+v", c)
	}

	late := s.expired("refund order 9")
	s.tool("done", object{"commitmentId": late})
	b.do("click", "#deny-"+late)
	b.confirm()
	b.see("#rows li:has-text('refund order 9')", "due in")
}

func TestRoutinesAndTheHeartbeatAreShownAsTheyAre(t *testing.T) {
	monitor := httptest.NewServer(http.NotFoundHandler())
	defer monitor.Close()
	s := newSite(t, fmt.Sprintf("heartbeat = %q", monitor.URL+"/secret"), fmt.Sprintf("alert = [%q]", testbed.StartNtfy(t).URL))
	ids := map[string]string{"recovered": uuid.NewString(), "switched off": uuid.NewString()}
	run := func(name string, hoursAgo int, outcome observed.JobOutcome, state observed.JobState) wire.Event {
		at := time.Now().Add(-time.Duration(hoursAgo) * time.Hour)
		return wire.Event{Kind: wire.JobChanged, Jobs: []wire.Job{{
			Task: wire.Task{ID: ids[name], Kind: observed.JobScheduled, Ref: ids[name]}, Agent: "main", Name: name, State: state, Recurs: true, Daily: true,
			RanAt: at.UnixMilli(), Next: at.AddDate(0, 0, 1).UnixMilli(), Outcome: outcome,
		}}}
	}
	// They arrive together, as from a spool once the daemon is back.
	s.report(run("recovered", 26, "failed", observed.JobDue), run("recovered", 2, "ok", observed.JobDue),
		run("switched off", 2, "failed", observed.JobDue), run("switched off", 2, "failed", observed.JobDisabled))

	b := s.signIn(touch)
	b.see("h1", "Nothing is waiting")
	b.do("goto", b.home+"routines")
	b.want("[...document.querySelectorAll('#routines .badge')].map(e => e.textContent).join()", "OK,Disabled")
	b.do("tap", ".history summary")
	b.see(".history li", time.Now().Add(-26*time.Hour).Format("2 Jan"))

	b.do("goto", b.home+"health")
	b.see("#problems", "does not reach its monitor: the monitor answered 404")
	b.want("/secret|No problems/.test(document.body.innerText)", "false")
}
