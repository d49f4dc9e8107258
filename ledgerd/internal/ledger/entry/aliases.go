package entry

import "kept/guest/observed"

// Other names for the types of package observed.
type (
	Outcome    = observed.Outcome
	JobKind    = observed.JobKind
	JobState   = observed.JobState
	JobOutcome = observed.JobOutcome
	Delivery   = observed.Delivery
	Warning    = observed.Warning
)

// Other names for its values.
const (
	OutcomeOK      = observed.OK
	OutcomeFailed  = observed.Failed
	OutcomeRunning = observed.Running
	OutcomeAborted = observed.Aborted
	JobScheduled   = observed.JobScheduled
	JobCommand     = observed.JobCommand
	JobSubagent    = observed.JobSubagent
	JobMedia       = observed.JobMedia
	JobAgent       = observed.JobAgent
	JobDue         = observed.JobDue
	JobRunning     = observed.JobRunning
	JobOver        = observed.JobEnded
	JobDisabled    = observed.JobDisabled
	JobRemoved     = observed.JobRemoved
	JobOK          = observed.JobOK
	JobFailed      = observed.JobFailed
	JobSkipped     = observed.JobSkipped
	JobHeld        = observed.JobHeld
	JobStopped     = observed.JobStopped
	JobLost        = observed.JobLost
	JobUnseen      = observed.JobUnseen
	Delivered      = observed.Delivered
	Silent         = observed.Silent
	Undelivered    = observed.Undelivered
	WarningSending = observed.WarningSending
	WarnedChat     = observed.WarnedChat
	WarnedOwner    = observed.WarnedOwner
)
