package observed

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
	JobEnded    JobState = "ended"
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
