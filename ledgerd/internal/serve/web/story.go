package web

import (
	"net/http"
	"net/url"
	"strings"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

type story struct {
	row
	Why, Cost string
	Steps     []step
	Cut       bool
	// Vouched says who stands behind the done, if that is a person.
	Vouched string
}

var vouching = map[string]string{
	entry.CauseApproval: "You approved this.", entry.CauseOperator: "You marked this done.", entry.CauseMember: "Someone in the chat marked this done.",
}

// step is an entry on a timeline.
type step struct {
	report.Line
	Day   string // set on a day's first step
	Time  moment
	Tone  string
	Minor bool // what the recorder saw, as against what happened to the commitment
}

var stepTones = map[entry.Kind]string{
	entry.Opened: "live", entry.Adopted: "live", entry.Fulfilled: "good", entry.GateApproved: "good",
	entry.GateOpened: "ask", entry.GateReferred: "ask", entry.Escalated: "ask", entry.Blocked: "warn", entry.GateDenied: "warn",
	entry.Overdue: "bad", entry.Expired: "bad", entry.Failed: "bad",
}

func storyPage(s writer.Snapshot, query url.Values) (page, error) {
	told, err := report.Tell(s, strings.TrimSpace(query.Get("id")))
	if err != nil {
		return page{}, err
	}
	st := story{row: row{told.Commitment, clockOf(s)}, Why: told.Why, Cost: told.Cost(), Cut: told.Cut}
	var lastDay string
	for _, line := range told.Steps {
		at := line.At.In(s.Config.Location)
		next := step{Line: line, Time: st.Clock.moment(at, at.Format("15:04:05")), Tone: toneOf(&line.Entry), Minor: line.Commitment == ""}
		if day := at.Format("Monday 2 January 2006"); day != lastDay {
			next.Day, lastDay = day, day
		}
		if line.Kind == entry.Fulfilled {
			st.Vouched = vouching[line.Cause]
		}
		if line.Content == told.Task {
			next.Content = "" // it is the page's heading
		}
		st.Steps = append(st.Steps, next)
	}
	return page{Title: display.Cut(excerpt(told.Task), 60), Section: "commitments", Body: st}, nil
}

func toneOf(e *entry.Entry) string {
	switch {
	case e.Outcome == observed.Failed || e.Cause == entry.Reject:
		return "bad"
	case e.Kind == entry.Fulfilled && e.Evidence.Verdict == entry.Doubtful:
		return "warn"
	case (e.Kind == entry.ToolCompleted || e.Kind == entry.GateChecked) && e.Outcome == observed.OK, e.Cause == entry.Approve:
		return "good"
	}
	return stepTones[e.Kind]
}

// ClosedByPerson reports whether a person marked it done, which leaves no agent's word to check.
func (st story) ClosedByPerson() bool {
	return st.Vouched != "" && st.Vouched != vouching[entry.CauseApproval]
}

// Long reports whether the task is more than a heading can hold.
func (st story) Long() bool {
	return excerpt(st.Task) != lines(st.Task)
}

func (d *Dashboard) receipt(w http.ResponseWriter, r *http.Request) error {
	id, err := writer.Read(r.Context(), d.Writer, func(s writer.Snapshot) (string, error) {
		c, err := work.Find(s, r.FormValue("id"))
		if err != nil {
			return "", err
		}
		return c.ID, nil
	})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return d.Receipt(r.Context(), w, id)
}
