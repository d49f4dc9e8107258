// Package job follows jobs through their entries, and holds the rules of routines. It does no I/O. What a job
// means for a promise is in package commitment.
package job

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// MaxRuns is how many of its runs a routine remembers.
const MaxRuns = 14

// Job is one job: the result of applying its entries. Copies share its slices, which are never changed in place.
type Job struct {
	entry.Job
	Agent   string `json:"agent"`
	Gateway string `json:"gateway"`
	Boot    string `json:"boot"`           // in which it was last reported
	Turn    string `json:"turn,omitempty"` // that started it
	// Turns is the latest turns that ran for it or reported on it. Commitments is those that are linked to it.
	Turns       []string `json:"turns,omitempty"`
	Commitments []string `json:"commitments,omitempty"`

	First int64 `json:"first"` // its first and last entries
	Last  int64 `json:"last"`
	// ObservedAt is when the gateway last reported a change, on its own clock.
	ObservedAt int64 `json:"observedAt,omitempty"`

	// Faulted says that its present or last run admitted failure, or had a fault.
	Faulted bool `json:"faulted,omitempty"`

	// The rest is for routines only. Spoke says that a turn of the present run has sent a message to a chat.
	Spoke    bool      `json:"spoke,omitempty"`
	Runs     []Run     `json:"runs,omitempty"` // oldest first
	Incident Incident  `json:"incident,omitzero"`
	CheckAt  time.Time `json:"checkAt,omitzero"` // when the watchdog must next check it
}

// Run is one time at which a routine was to run.
type Run struct {
	At     time.Time `json:"at"`
	Result Result    `json:"result"`
}

// Result is the one word for a run. It is also the cause of an incident.
type Result string

// The results. A routine that delivers nothing by design is OK.
const (
	Delivered   Result = "delivered"
	OK          Result = "ok"
	Silent      Result = "silent"
	Skipped     Result = "skipped"
	Held        Result = "held" // stopped by its agent's budget
	Failed      Result = "failed"
	Undelivered Result = "undelivered"
	Missed      Result = "missed"
	// Disabled is the cause of an incident only: OpenClaw has given up on the routine.
	Disabled Result = "disabled"
)

// Incident is a stretch of trouble with a routine.
type Incident struct {
	Cause Result    `json:"cause"`
	Since time.Time `json:"since"`
	// LastRun is when the routine had last run as the incident began. Since may be much later, if the daemon was down.
	LastRun time.Time `json:"lastRun,omitzero"`
	// Alerted says that Kept told a person, who is then also told of its end.
	Alerted bool `json:"alerted,omitempty"`
}

// Apply returns the job as it is after e. The zero Job takes an [entry.JobAdded].
func (j Job) Apply(e *entry.Entry) Job {
	if j.ID == "" {
		j = Job{Agent: e.Actor, Gateway: e.Gateway, First: e.Seq}
	}
	j.Last = e.Seq
	if e.JobTurns != nil {
		j.Turns = e.JobTurns
	}
	switch e.Kind {
	case entry.JobAdded, entry.JobChanged, entry.JobEnded:
		newRun := j.State != observed.JobRunning && (e.Job.State == observed.JobRunning || e.Kind == entry.JobEnded)
		j.Job, j.CheckAt, j.Faulted = *e.Job, e.Until, j.Faulted && !newRun
		j.Turn, j.Boot, j.ObservedAt = cmp.Or(j.Turn, e.Turn), cmp.Or(e.Boot, j.Boot), max(j.ObservedAt, e.ObservedAt)
		if j.Recurs && e.Kind != entry.JobChanged && j.Outcome != "" {
			j.addRun(Run{At: j.RanAt, Result: j.result()})
		}
		j.Spoke = j.Spoke && j.State == observed.JobRunning
	case entry.JobReported:
		j.Spoke = j.State == observed.JobRunning
	case entry.JobFaulted:
		j.Faulted = true
		if last := j.back(0); j.State != observed.JobRunning && (last == Delivered || last == OK || last == Silent) {
			j.Runs = slices.Clone(j.Runs)
			j.Runs[len(j.Runs)-1].Result = Failed
		}
	case entry.RoutineMissed:
		j.addRun(Run{At: j.Next, Result: Missed})
		j.CheckAt = time.Time{}
	case entry.RoutineIncident:
		j.Incident = Incident{Cause: Result(e.Cause), Since: e.At, LastRun: j.RanAt}
	case entry.RoutineRecovered:
		j.Incident = Incident{}
	case entry.AlertRaised:
		j.Incident.Alerted = j.Incident.Cause != ""
	default:
	}
	return j
}

func (j *Job) addRun(run Run) {
	j.Runs = append(slices.Clone(j.Runs[max(0, len(j.Runs)-MaxRuns+1):]), run)
}

func (j *Job) result() Result {
	switch {
	case j.Broke() || j.Faulted:
		return Failed
	case j.Outcome == observed.JobHeld:
		return Held
	case j.Outcome == observed.JobSkipped:
		return Skipped
	case j.Delivery == observed.Delivered || j.Spoke:
		return Delivered
	case j.Delivery == observed.Undelivered:
		return Undelivered
	case j.Delivery == observed.Silent:
		return Silent
	}
	return OK
}
