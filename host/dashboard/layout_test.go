package dashboard

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/host/testbed"
)

var (
	smallPhone = object{"width": 320, "height": 568}
	phone      = object{"width": 390, "height": 844}
	desktop    = object{"width": 1280, "height": 900}
)

const (
	overflows = "[...document.querySelectorAll('html, #menu, dialog')].some(e => e.scrollWidth > e.clientWidth)"
	isDark    = "getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)[0] < 128"
)

// record sends the turns of a busy gateway, each of which is a commitment, and a gap after each thousand.
func (s *site) record(thousands int) {
	var seq uint64
	for thousand := range thousands {
		batch := wire.Batch{Protocol: wire.Protocol, Gateway: "a1b2c3d4e5f60718", Boot: "boot", SentAt: time.Now().UnixMilli()}
		add := func(e wire.Event) {
			seq++
			e.Seq = seq
			batch.Events = append(batch.Events, e)
		}
		for i := range 1000 {
			turn, agent, outcome := uuid.NewString(), []string{"main", "ops", "billing"}[i%3], observed.OK
			if i%20 == 7 {
				outcome = observed.Failed
			}
			request := fmt.Sprintf("%s %d", []string{"Check the disk of server", "Sort the photos of week", "Draft a reply to ticket"}[i%3], seq)
			if thousand == 1 && i >= 300 && i < 306 { // twice for each agent
				request = "Feed the Axolotl"
			}
			add(wire.Event{Kind: wire.TurnStarted, Agent: agent, Turn: turn, Seen: wire.Seen{Trigger: wire.TriggerUser}})
			add(wire.Event{Kind: wire.ToolRequested, Agent: agent, Turn: turn, Opens: true, Request: request, Seen: wire.Seen{Tool: "exec", Call: "1", Work: true}})
			if i%10 > 0 {
				add(wire.Event{Kind: wire.ToolCompleted, Agent: agent, Turn: turn, Seen: wire.Seen{Tool: "exec", Call: "1", Work: true, Outcome: outcome}})
				add(wire.Event{Kind: wire.TurnCompleted, Agent: agent, Turn: turn, Seen: wire.Seen{Outcome: observed.OK}})
			}
		}
		if thousand == 0 {
			for _, routine := range routineRuns() {
				add(wire.Event{Kind: wire.JobChanged, Jobs: []wire.Job{routine}})
			}
		}
		add(wire.Event{Kind: wire.Gap, Seen: wire.Seen{Count: 12, Cause: "queue_full"}})
		s.send(batch)
	}
}

func (s *site) send(batch wire.Batch) {
	s.t.Helper()
	body, err := json.Marshal(batch)
	testbed.Check(s.t, err)
	if status, answer := testbed.Do(s.t, s.Request(s.t, s.AgentToken(s.t), http.MethodPost, wire.BatchPath, string(body))); status != http.StatusOK {
		s.t.Fatalf("%d %s", status, answer)
	}
}

// report sends the events of one short life of a gateway.
func (s *site) report(events ...wire.Event) {
	s.t.Helper()
	for i := range events {
		events[i].Seq = uint64(i + 1)
	}
	s.send(wire.Batch{Protocol: wire.Protocol, Gateway: "0f1e2d3c4b5a6978", Boot: uuid.NewString(), SentAt: time.Now().UnixMilli(), Events: events})
}

// routineRuns is two weeks of three daily routines, of which one has just failed.
func routineRuns() (runs []wire.Job) {
	for i, name := range []string{"Morning briefing", "<b>Backup</b> of the photo library to the disk in the cellar", "Price watcher"} {
		id := uuid.NewString()
		for day := -14; day < 0; day++ {
			at := time.Now().AddDate(0, 0, day).Add(22 * time.Hour)
			run := wire.Job{
				Task: wire.Task{ID: id, Kind: observed.JobScheduled, Ref: id}, Agent: "main", Name: name, State: observed.JobDue, Recurs: true, Daily: true,
				RanAt: at.UnixMilli(), Next: at.AddDate(0, 0, 1).UnixMilli(), Outcome: "ok", Delivery: []observed.Delivery{"delivered", "", "silent"}[i],
			}
			if i == 0 && day == -1 {
				run.Outcome = "failed"
			}
			runs = append(runs, run)
		}
	}
	return runs
}

// TestLayout leaves its screenshots in the directory that KEPT_SHOTS names.
func TestLayout(t *testing.T) {
	s := newSite(t)
	b := s.signIn(object{})
	shots := os.Getenv("KEPT_SHOTS")
	pages := map[string]string{"overview": "", "commitments": "commitments?show=all&origin=any", "routines": "routines", "agents": "agents", "spending": "spending", "health": "health"}
	look := func(ledger string) {
		for name, page := range pages {
			b.do("goto", b.home+page)
			for size, viewport := range map[string]object{"320": smallPhone, "390": phone, "1280": desktop} {
				b.do("setViewportSize", viewport)
				for _, scheme := range []string{"light", "dark"} {
					b.do("emulateMedia", object{"colorScheme": scheme})
					b.want(overflows, "false")
					b.want(isDark, fmt.Sprint(scheme == "dark"))
					if shots != "" {
						b.do("screenshot", object{"path": filepath.Join(shots, fmt.Sprintf("%s-%s-%s-%s.png", ledger, name, size, scheme)), "fullPage": size != "320"})
					}
				}
			}
		}
	}
	look("empty")

	s.record(10)
	id := s.commit("refund order 4821")
	s.tool("done", object{"commitmentId": id, "outcome": "sent 184 euros"})
	s.spend()
	question := s.commit("Book a table for Friday")
	s.tool("escalate", object{"commitmentId": question, "reason": "Italian or Thai?"})
	approved := s.commit("refund order 17")
	s.tool("done", object{"commitmentId": approved, "outcome": "sent 20 euros"})
	s.Run(t, "deny", approved, "wrong account")
	s.Run(t, "extend", approved, "2h")
	s.tool("done", object{"commitmentId": approved, "outcome": "sent 20 euros to the right account"})
	s.Run(t, "approve", approved)
	pages["closed"], pages["answer"] = "story?id="+approved, "act?do=answer&id="+question
	pages["story"], pages["act"] = "story?id="+id, "act?do=approve&id="+id
	look("full")

	b.do("goto", b.home)
	b.see("#review", "the last work tool, exec, failed")
	b.do("goto", b.home+"commitments?show=all")
	b.want("document.querySelectorAll('#rows li').length", "3")
	b.do("goto", b.home+"commitments?show=all&origin=any")
	b.want("document.querySelectorAll('#rows li').length", "50")
	b.do("goto", b.home+"routines")
	b.see("#routines > li:first-child", "Failed")
	b.see("#routines", "<b>Backup</b>")
	b.want("document.querySelector('#routines .runs').textContent", "✓✓✓✓✓✓✓✓✓✓✓✓✓✕")
	b.do("goto", b.home+"health")
	b.see("#gaps", "10 gaps")
	b.wantSelfContained()
}
