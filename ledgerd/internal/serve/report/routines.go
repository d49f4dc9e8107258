package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

// Routine is a recurring scheduled job.
type Routine struct {
	ID      string `json:"id"` // OpenClaw's
	Name    string `json:"name"`
	Agent   string `json:"agent"`
	Gateway string `json:"gateway"`
	// Status is ok, running, disabled or ignored or, during an incident, its cause.
	Status      string        `json:"status"`
	Incident    *job.Incident `json:"incident,omitempty"`
	MustDeliver bool          `json:"mustDeliver,omitempty"`
	Next        time.Time     `json:"next,omitzero"`
	Runs        []job.Run     `json:"runs"` // oldest first
}

// Routines returns every routine: those in trouble first, and then by name.
func Routines(s writer.Snapshot) []Routine {
	routines := []Routine{}
	for j := range s.Jobs(view.Routines) {
		s.Isolate(j.ID, func() { routines = append(routines, routineOf(s, j)) })
	}
	rank := func(r Routine) int {
		if r.Incident != nil {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(routines, func(a, b Routine) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return routines
}

func routineOf(s writer.Snapshot, j *job.Job) Routine {
	policy := work.Policy(s, j)
	r := Routine{
		ID: j.Ref, Name: audience.OfJob(s.State, j.ID).Name, Agent: j.Agent, Gateway: j.Gateway,
		Status: string(j.State), MustDeliver: policy.MustDeliver, Next: j.Next, Runs: append([]job.Run{}, j.Runs...),
	}
	switch {
	case policy.Ignore:
		r.Status = "ignored"
	case j.InTrouble() && j.Incident.Cause == job.Disabled && !j.GaveUp: // it was enabled again, and has yet to run well
		r.Status, r.Incident = string(job.Failed), &j.Incident
	case j.InTrouble():
		r.Status, r.Incident = string(j.Incident.Cause), &j.Incident
	case j.State == observed.JobDue:
		r.Status = "ok"
	}
	return r
}
