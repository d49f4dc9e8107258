package stories

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/wording"
)

// inspections are the commands that only read.
var inspections = map[string]func(w *world, s writer.Snapshot, subject string, args map[string]string){
	"prompt":    (*world).showPrompt,   // AGENT [in= first=yes since=]: what its next prompt is given; or TURN: what it was given
	"message":   (*world).showMessage,  // WAKE-UP: its text
	"state":     (*world).showState,    // ID
	"address":   (*world).showAddress,  // ID: its audience, which must be in no entry
	"story":     (*world).showStory,    // ID: its jobs, and how its verdict came about
	"promises":  (*world).showPromises, // those that have changed since this was last asked
	"routines":  (*world).showRoutines,
	"incidents": (*world).showIncidents, // how many routines are in trouble, and each that is not ok
	"report":    (*world).showReport,    // the last day's
	"search":    (*world).showSearch,    // WORDS [agent= origin= state=]
	"spend":     (*world).showSpend,     // BY [since=]
	"inbox":     (*world).showInbox,
	"score":     (*world).showScore, // each holder's record
	"running":   (*world).showRunning,
	"tally":     (*world).showTally,
}

func (w *world) showPrompt(s writer.Snapshot, subject string, args map[string]string) {
	if t := w.turns[subject]; t != nil {
		w.say("| %s", strings.ReplaceAll(t.injected, "\n", "\n| "))
		return
	}
	since, _ := strconv.ParseInt(args["since"], 10, 64)
	ctx := report.Context(s, subject, wire.ContextQuery{Conversation: cmp.Or(args["in"], party.Main(subject)), First: args["first"] != "", Since: since})
	for i, items := range [][]wire.Item{ctx.Owed, ctx.Awaited, ctx.Elsewhere} {
		for _, item := range items {
			w.say("%s", strings.Join(strings.Fields(fmt.Sprint([]string{"owed", "awaited", "elsewhere"}[i], " ", item.ID, " ", item.Holder, " ", item.Status, " ", item.Task, " ", item.Checkpoint)), " "))
		}
	}
	for _, m := range ctx.Messages {
		w.say("message %d %s from %s about %s: %q", m.WindowSeq, m.MessageType, m.SenderID, m.CorrelationID, m.Content)
	}
	w.say("cursor %d, evicted %v, reset %v", ctx.Cursor, ctx.Evicted, ctx.CursorReset)
}

func (w *world) showMessage(_ writer.Snapshot, subject string, _ map[string]string) {
	w.say("| %s", strings.ReplaceAll(w.wakes[subject].Message, "\n", "\n| "))
}

func (w *world) showState(s writer.Snapshot, subject string, _ map[string]string) {
	story, err := report.Tell(s, subject)
	ledgertest.Must(w.t, err)
	w.say("%s", strings.Join(strings.Fields(fmt.Sprintf("%s %s %s held by %s, due %s (first %s), late %v. %s %s", story.ID, story.State, story.Status,
		story.Obligor, story.Deadline.Format(time.RFC3339), story.FirstDeadline.Format(time.RFC3339), story.Late, story.Verdict, story.Why)), " "))
}

func (w *world) showAddress(s writer.Snapshot, subject string, _ map[string]string) {
	w.sayJSON(audience.Of(s.State, s.Commitment(subject)).Chat)
	for e := range s.Entries(ledger.After(0)) {
		if stored, _ := e.Encode(); regexp.MustCompile(`\b(ann|bob)\b`).Match(stored) {
			w.t.Errorf("an entry holds a person's address: %s", stored)
		}
	}
}

func (w *world) showStory(s writer.Snapshot, subject string, _ map[string]string) {
	story, err := report.Tell(s, subject)
	ledgertest.Must(w.t, err)
	for _, step := range story.Steps {
		w.say("| %s", step.Says)
	}
}

func (w *world) showPromises(s writer.Snapshot, _ string, _ map[string]string) {
	for c := range s.In(view.All) {
		if c.Last > w.promisesSeen && !c.Kind().IsTurn() {
			w.say("%s %s: %s", c.ID, strings.TrimSpace(fmt.Sprint(c.State(), " ", c.Status(), c.End.Cause)), s.Words(c.Terms.Task))
		}
	}
	w.promisesSeen = s.Tree().Size
}

func (w *world) showRoutines(s writer.Snapshot, _ string, _ map[string]string) {
	for _, r := range report.Routines(s) {
		var results []job.Result
		for _, run := range r.Runs {
			results = append(results, run.Result)
		}
		w.say("%s of %s: %s %v", r.Name, r.Agent, r.Status, results)
	}
}

func (w *world) showReport(s writer.Snapshot, _ string, _ map[string]string) {
	w.say("%s", strings.Join(report.Day(s, s.Now.AddDate(0, 0, -1)).Lines(), "\n"))
}

func (w *world) showSearch(s writer.Snapshot, subject string, args map[string]string) {
	found, err := report.List(s, report.Filter{Search: subject, Agent: args["agent"], Origin: args["origin"], State: args["state"]})
	ledgertest.Must(w.t, err)
	w.say("%q finds %d", subject, len(found.Commitments))
	for _, r := range found.Commitments {
		w.say("  %s %s", r.ID, r.Task)
	}
}

func (w *world) showSpend(s writer.Snapshot, subject string, args map[string]string) {
	since, _ := time.Parse(time.DateOnly, args["since"])
	rows, err := report.Spending(s, since, subject)
	ledgertest.Must(w.t, err)
	for _, row := range rows {
		w.say("%s: %s", row.Name, wording.Usage(row.Usage))
	}
}

func (w *world) showInbox(s writer.Snapshot, _ string, _ map[string]string) {
	status := report.Health(s, report.Daemon{}, w.outbox.Status(s), nil)
	w.say("%d wait, and %d are to review", status.Attention, status.Review)
}

func (w *world) showScore(s writer.Snapshot, _ string, _ map[string]string) {
	for _, t := range s.Tallies(ledgertest.Start.In(s.Config.Location)) {
		w.sayJSON(t)
	}
}

func (w *world) showTally(s writer.Snapshot, _ string, _ map[string]string) {
	status := report.Health(s, report.Daemon{}, w.outbox.Status(s), nil)
	w.say("%d live, closed %v, %d alerts raised", status.Live, status.Closed, s.AlertCount())
}

func (w *world) showIncidents(s writer.Snapshot, _ string, _ map[string]string) {
	w.say("%d in trouble", s.Len(view.Incidents))
	for _, r := range report.Routines(s) {
		if r.Status != "ok" && r.Status != "ignored" {
			w.say("%s: %s", r.Name, r.Status)
		}
	}
}
