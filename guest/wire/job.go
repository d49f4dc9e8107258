package wire

import "kept/guest/observed"

// MaxJobs is how many scheduled jobs one [JobsListed] holds.
const MaxJobs = 500

// Job is all that is known of one job now, so a report that is lost is made good by the next. It never has
// a command, a payload or a result. Times are Unix milliseconds on the gateway's clock. The ledger's entry.Job differs: its
// times are on the daemon's clock, and it has no name, chat or session, because those must be erasable.
type Job struct {
	Task
	Agent string            `json:"agent"`
	State observed.JobState `json:"state"`
	// Name is a scheduled job's name or a sub-agent's label, and Chat where a scheduled job is set to deliver.
	Name string   `json:"name,omitempty"`
	Chat Audience `json:"chat,omitzero"`
	// Turns is the latest that ran for it or reported on it.
	Turns []string `json:"turns,omitempty"`

	// Of a scheduled job: a one-time job's time, the next run, and what entry.Job says of the same names.
	At     int64 `json:"at,omitempty"`
	Next   int64 `json:"next,omitempty"`
	Recurs bool  `json:"recurs,omitempty"`
	Daily  bool  `json:"daily,omitempty"`
	Speaks bool  `json:"speaks,omitempty"`
	GaveUp bool  `json:"gaveUp,omitempty"`

	// Of its last run.
	RanAt    int64               `json:"ranAt,omitempty"`
	Outcome  observed.JobOutcome `json:"outcome,omitempty"`
	ExitCode int                 `json:"exitCode,omitempty"`
	Delivery observed.Delivery   `json:"delivery,omitempty"`
	Warning  observed.Warning    `json:"warning,omitempty"`
}

// Task names a job, and says where the gateway lists it.
type Task struct {
	ID      string           `json:"id"` // a UUID
	Kind    observed.JobKind `json:"kind"`
	Ref     string           `json:"ref"`               // the gateway's own id for it
	Session string           `json:"session,omitempty"` // whose list of tasks has it
}

// Watch is what the plugin is to compare with the gateway's own lists, since events can be lost.
type Watch struct {
	// Scheduler says that there are routines, or scheduled jobs that are linked to a promise.
	Scheduler bool `json:"scheduler,omitempty"`
	// Tasks is the other unfinished jobs that are linked to a promise.
	Tasks []Task `json:"tasks,omitempty"`
}
