package entry

import (
	"time"

	"kept/guest/observed"
)

// Job is work that runs outside any person's turn, as its gateway last reported it. Its command, its payload
// and its result are no part of the ledger.
type Job struct {
	ID    string            `json:"id"`
	Kind  observed.JobKind  `json:"kind"`
	State observed.JobState `json:"state"`
	// Ref is what the gateway calls it.
	Ref string `json:"ref,omitempty"`

	// Of a scheduled job. A one-time job was set for At. Next is its next run, which may be a retry.
	At   time.Time `json:"at,omitzero"`
	Next time.Time `json:"next,omitzero"`
	// Recurs says that it is a routine, and Daily that it runs once a day at most.
	Recurs bool `json:"recurs,omitempty"`
	Daily  bool `json:"daily,omitempty"`
	// Speaks says that it is set to deliver a message to a chat.
	Speaks bool `json:"speaks,omitempty"`
	// GaveUp says that OpenClaw itself disabled it.
	GaveUp bool `json:"gaveUp,omitempty"`

	// Of its last run.
	RanAt    time.Time           `json:"ranAt,omitzero"`
	Outcome  observed.JobOutcome `json:"outcome,omitempty"`
	ExitCode int                 `json:"exitCode,omitempty"`
	Delivery observed.Delivery   `json:"delivery,omitempty"`
	Warning  observed.Warning    `json:"warning,omitempty"`

	// Heard, in an entry about a commitment, says that its audience was told how the job ended. Only the daemon sets it.
	Heard bool `json:"heard,omitempty"`
}

// Pending reports whether the job is running, or is going to.
func (j Job) Pending() bool {
	return j.State == observed.JobDue || j.State == observed.JobRunning
}

// Broke reports whether its last run went wrong.
func (j Job) Broke() bool {
	return j.Outcome == observed.JobFailed || j.Outcome == observed.JobLost
}

// Retrying reports whether OpenClaw is about to try a daily routine's failed run again.
func (j Job) Retrying() bool {
	return j.Daily && j.State == observed.JobDue && j.Broke() && j.Next.Before(j.RanAt.Add(time.Hour))
}

var jobNouns = map[observed.JobKind]string{
	observed.JobScheduled: "scheduled job", observed.JobCommand: "background command", observed.JobSubagent: "sub-agent",
	observed.JobMedia: "media generation", observed.JobAgent: "request to another agent",
}

// Noun says in words what it is.
func (j Job) Noun() string {
	if j.Recurs {
		return "routine"
	}
	return jobNouns[j.Kind]
}
