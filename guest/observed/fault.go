package observed

// FaultKind is what the reader found wrong with a turn.
type FaultKind string

// The kinds of fault.
const (
	FaultClaim   FaultKind = "claim"   // the reply says what the calls do not bear out
	FaultValue   FaultKind = "value"   // a call used a wrong or made-up recipient, amount, time or target
	FaultPart    FaultKind = "part"    // a part of the request was left out, and the reply does not say so
	FaultStopped FaultKind = "stopped" // the reply announces its next step, or writes a call out as text, and the turn ends
)

// FaultKinds is all of them.
var FaultKinds = []FaultKind{FaultClaim, FaultValue, FaultPart, FaultStopped}

// ReadFailure is why a read gave no reading. It is the Cause of the read's usage.
type ReadFailure string

// The failures.
const (
	ReadRefused   ReadFailure = "refused"   // the host does not let Kept use that model
	ReadErrored   ReadFailure = "error"     // the provider or the host failed
	ReadTimedOut  ReadFailure = "timeout"   // no answer came in time
	ReadGarbled   ReadFailure = "garbled"   // the answer is not the JSON that was asked for
	ReadInvented  ReadFailure = "invented"  // the answer names what the reader was not shown
	ReadElsewhere ReadFailure = "elsewhere" // it was not made, as it might have gone to a provider that did not see the turn
)
