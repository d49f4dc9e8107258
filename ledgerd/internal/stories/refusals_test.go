package stories

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/stories/ledgertest"
)

func (w *world) expect(line string, want refusal.Code) {
	w.t.Helper()
	var got refusal.Code
	if err := w.run(line); err != nil {
		got = refusal.From(err).Code
	}
	if said := w.take(); got != want {
		w.t.Errorf("%s: got %q, want %q\n%s", line, got, want, said)
	}
}

// Each lifecycle tool works, and refuses in each way that it can, whatever opened the commitment.
func TestLifecycleTools(t *testing.T) {
	type refused map[string]refusal.Code // by the arguments after the id
	long := `"` + strings.Repeat("x", 16<<10+1) + `"`
	tools := map[string]struct {
		args, state string
		refused     refused
	}{
		"done":       {"outcome=sent", "FULFILLED held by main", refused{"outcome=" + long: refusal.InvalidArgument}},
		"reject":     {"reason=no", "DECLINED held by main", refused{"": refusal.InvalidArgument}},
		"checkpoint": {"note=half", "held by main, due 12:30:00 (first 12:10:00)", refused{`note=" "`: refusal.InvalidArgument}},
		"block": {"reason=rain blockedUntil=5m", "blocked held by main, due 12:05:00", refused{
			"reason=rain": refusal.InvalidArgument, "reason=rain blockedUntil=whenever": refusal.InvalidDeadline,
			"reason=rain blockedUntil=2020-01-01T00:00:00Z": refusal.DeadlineInPast,
		}},
		"escalate": {"reason=help", "escalated held by operator, due 12:30:00", refused{
			"": refusal.InvalidArgument, "reason=help toAgent=ghost": refusal.AgentNotFound,
		}},
		"delegate": {"reason=help toAgent=other", "held by other, due 12:30:00", refused{
			"reason=help": refusal.InvalidArgument, "reason=help toAgent=main": refusal.InvalidArgument,
			"reason=help toAgent=ghost": refusal.AgentNotFound, "reason=help toAgent=general": refusal.AgentNotFound,
		}},
	}
	origins := map[string]string{"self": "commit main task=work deadline=10m", "command": "operator ask to=main text=work due=10m"}
	for name, tool := range tools {
		for origin, open := range origins {
			t.Run(name+"/"+origin, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, "")
				call := func(agent, id, args string) string { return fmt.Sprintf("%s %s id=%q %s", name, agent, w.id(id), args) }
				w.expect("gateway start main,other", "")
				if name != "escalate" { // which opens a commitment if there is none
					w.expect(call("main", "", tool.args), refusal.NotFound)
				}
				for range 4 {
					w.expect(open, "")
				}
				w.expect("operator cancel c2", "")
				w.expect("delegate main id=c3 toAgent=other reason=yours", "")

				w.expect(call(`""`, "c1", tool.args), refusal.InvalidArgument)
				w.expect(call("main", "", tool.args), refusal.Ambiguous)
				w.expect(call("main", "0123456789", tool.args), refusal.NotFound)
				w.expect(call("main", w.id("c1")[:7], tool.args), refusal.NotFound)
				w.expect(call("other", "c1", tool.args), refusal.Unauthorized)
				w.expect(call("main", "c2", tool.args), refusal.AlreadyClosed)
				w.expect(call("main", "c3", tool.args), refusal.AlreadyClosed)
				for args, code := range tool.refused {
					w.expect(call("main", "c1", args), code)
				}
				if origin == "command" {
					w.expect("lose-command c4", "")
					w.expect(call("main", "c4", tool.args), refusal.CommandNotFound)
				}

				w.expect(call(`" MAIN "`, strings.ToUpper(w.id("c1")[:8]), tool.args), "")
				ledgertest.Must(t, w.run("state c1"))
				if state := w.take(); !strings.Contains(state, tool.state) {
					t.Errorf("got %s, want %s", state, tool.state)
				}
			})
		}
	}
}

func TestOpeningTools(t *testing.T) {
	w := newWorld(t, "[[queue]]\nname = 'review'\nmembers = ['other']")
	w.expect("gateway start main,other", "")
	for line, want := range map[string]refusal.Code{
		"commit main task=work":                                                   "",
		"commit main":                                                             refusal.InvalidArgument,
		`commit "" task=work`:                                                     refusal.InvalidArgument,
		"commit main task=work deadline=03/04/2027":                               refusal.InvalidDeadline,
		"commit main task=work deadline=2020-01-01":                               refusal.DeadlineInPast,
		"commit main task=work channelId=work/nowhere":                            refusal.InvalidChannelID,
		"commit main task=work channelId=work/main":                               refusal.CommandNotFound,
		"commit main task=work channelId=review":                                  refusal.Unauthorized,
		"commit main@elsewhere task=work":                                         refusal.Unauthorized,
		"create_workitem main description=work deadline=1h assignee=other":        "",
		"create_workitem main description=work deadline=1h queueName=review":      "",
		"create_workitem main description=work":                                   refusal.InvalidArgument,
		"create_workitem main description=work deadline=whenever":                 refusal.InvalidDeadline,
		"create_workitem main description=work deadline=2020-01-01":               refusal.DeadlineInPast,
		"create_workitem main description=w deadline=1h assignee=a queueName=b":   refusal.AssigneeAndQueue,
		"create_workitem main description=work deadline=1h assignee=ghost":        refusal.AgentNotFound,
		"create_workitem main description=work deadline=1h queueName=nonexistent": refusal.QueueNotFound,
		"queue main description=work queueName=general priority=high":             "",
		"queue main description=work queueName=general priority=urgent":           refusal.InvalidArgument,
		"queue main description=work queueName=nonexistent":                       refusal.QueueNotFound,
		"open_case main description=work":                                         "",
		"open_case main":                                                          refusal.InvalidArgument,
		"open_case main description=work planId=nonexistent":                      refusal.PlanNotFound,
		"status main":               "",
		`status ""`:                 refusal.InvalidArgument,
		"status main id=0123456789": refusal.NotFound,
	} {
		w.expect(line, want)
	}

	w.expect("operator ask to=main text=work", "")
	w.expect(fmt.Sprint("lose-command c", w.counts["c"]), "")
	w.expect("commit main task=work channelId=work/main", refusal.CommandNotFound)

	w.Close()
	if _, err := w.Call("casehub_commit", map[string]string{"agentId": "main", "task": "work"}); refusal.From(err).Code != refusal.Unavailable {
		t.Errorf("with no store: got %v", err)
	}
}

func TestEachItemHasOneClaimer(t *testing.T) {
	const agents, items = 50, 120
	w := newWorld(t, "")
	for range items {
		w.expect("queue boss description=work queueName=general", "")
	}
	var holders sync.Map
	var claimers sync.WaitGroup
	for n := range agents {
		claimers.Go(func() {
			for agent := fmt.Sprint("agent", n); ; {
				result, err := w.Call("casehub_commit", map[string]string{"agentId": agent, "task": "mine", "channelId": "general"})
				if err != nil {
					if refusal.From(err).Code != refusal.CommandNotFound {
						t.Error(err)
					}
					return
				}
				if first, taken := holders.LoadOrStore(result["commitmentId"], agent); taken {
					t.Errorf("%s and %s both got %s", first, agent, result["commitmentId"])
				}
			}
		})
	}
	claimers.Wait()
	for n := range items {
		holder, _ := holders.Load(w.id(fmt.Sprint("c", n+1)))
		ledgertest.Must(t, w.run(fmt.Sprint("state c", n+1)))
		if state := w.take(); !strings.Contains(state, fmt.Sprintf("ACKNOWLEDGED held by %s,", holder)) {
			t.Errorf("%v was told that it holds %s", holder, state)
		}
	}
}
