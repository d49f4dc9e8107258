package wire

import "kept/guest/observed"

// Other names for the types of package observed.
type (
	Outcome = observed.Outcome
	Shown   = observed.Shown
	Digest  = observed.Digest
)

// Other names for its values.
const (
	OK       = observed.OK
	Failed   = observed.Failed
	Running  = observed.Running
	Unknown  = observed.Unknown
	Aborted  = observed.Aborted
	Approved = observed.Approved
	Denied   = observed.Denied
)
