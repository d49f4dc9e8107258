package entry

import "time"

// Job is work that runs outside any person's turn, as its gateway last reported it. Its command, its payload
// and its result are no part of the ledger.
type Job struct {
	ID    string   `json:"id"`
	Kind  JobKind  `json:"kind"`
	State JobState `json:"state"`
	// Ref is what the gateway calls it.
	Ref string `json:"ref,omitempty"`

	// Of a scheduled job. A one-time job was set for At. Next is its next run, which may be a retry.
	At   time.Time `json:"at,omitzero"`
	Next time.Time `json:"next,omitzero"`
	// Recurs says that it is a routine, and Daily that it runs once a day at most.
	Recurs bool `json:"recurs,omitempty"`
	Daily  bool `json:"daily,omitempty"`
	// Speaks says that it is to deliver into a chat.
	Speaks bool `json:"speaks,omitempty"`
	// GaveUp says that OpenClaw itself disabled it.
	GaveUp bool `json:"gaveUp,omitempty"`

	// Of its last run.
	RanAt    time.Time  `json:"ranAt,omitzero"`
	Outcome  JobOutcome `json:"outcome,omitempty"`
	ExitCode int        `json:"exitCode,omitempty"`
	Delivery Delivery   `json:"delivery,omitempty"`
	Warning  Warning    `json:"warning,omitempty"`

	// Heard, in an entry about a commitment, says that its audience was told how the job ended.
	Heard bool `json:"heard,omitempty"`
}

// JobKind is how a job runs.
type JobKind string

// The kinds of job.
const (
	JobScheduled JobKind = "scheduled"
	JobCommand   JobKind = "command"
	JobSubagent  JobKind = "subagent"
	JobMedia     JobKind = "media"
	JobAgent     JobKind = "agent" // a message to another agent, whose answer is awaited
)

// JobState is where a job stands.
type JobState string

// The states of a job. Only a scheduled one has all of them.
const (
	JobDue      JobState = "due"
	JobRunning  JobState = "running"
	JobOver     JobState = "ended"
	JobDisabled JobState = "disabled"
	JobRemoved  JobState = "removed"
)

// JobOutcome is how a run ended.
type JobOutcome string

// The outcomes of a run.
const (
	JobOK      JobOutcome = "ok"
	JobFailed  JobOutcome = "failed"
	JobSkipped JobOutcome = "skipped"
	JobHeld    JobOutcome = "held"    // its agent's budget was spent
	JobStopped JobOutcome = "stopped" // somebody killed it
	JobLost    JobOutcome = "lost"    // the gateway restarted under it
	JobUnseen  JobOutcome = "unknown" // it has left the gateway's list, and its end was not reported
)

// Delivery is what became of a scheduled run's words. It is empty if OpenClaw was not asked to send them.
type Delivery string

// The deliveries.
const (
	Delivered   Delivery = "delivered"
	Silent      Delivery = "silent"
	Undelivered Delivery = "failed"
)

// Warning is whom OpenClaw itself has told that a run failed.
type Warning string

// The warnings.
const (
	WarningSending Warning = "sending"
	WarnedChat     Warning = "chat"
	WarnedOwner    Warning = "owner"
)

// Pending reports whether the job is running, or is going to.
func (j Job) Pending() bool {
	return j.State == JobDue || j.State == JobRunning
}

// Broke reports whether its last run went wrong.
func (j Job) Broke() bool {
	return j.Outcome == JobFailed || j.Outcome == JobLost
}

// Retrying reports whether OpenClaw is about to try a daily routine's failed run again.
func (j Job) Retrying() bool {
	return j.Daily && j.State == JobDue && j.Broke() && j.Next.Before(j.RanAt.Add(time.Hour))
}

var jobNouns = map[JobKind]string{
	JobScheduled: "scheduled job", JobCommand: "background command", JobSubagent: "sub-agent",
	JobMedia: "media generation", JobAgent: "request to another agent",
}

// Noun says in words what it is.
func (j Job) Noun() string {
	if j.Recurs {
		return "routine"
	}
	return jobNouns[j.Kind]
}
