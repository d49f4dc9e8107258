package observed

// Lack is what a person's request still lacks. The tracker reports it, and the ledger stores it as a cause.
type Lack string

// The lacks.
const (
	NoAnswer    Lack = "no-answer"   // its turn said nothing
	NoResult    Lack = "no-result"   // its turn left the answer to a job, as a parent does that yields to a sub-agent
	Interrupted Lack = "interrupted" // a restart ended its turn
	StepsLeft   Lack = "steps-left"  // its turn worked on a plan, and stopped before the last step
	PartLeft    Lack = "part-left"   // the reader found a part of it that the turn left out
	NoRun       Lack = "no-run"      // a restart came before any turn had taken it
	SendCut     Lack = "send-cut"    // a restart came while its answer was being sent
	SendFailed  Lack = "send-failed" // the send of its answer failed, and Kept is to send it again
)

// The causes of a delivery for a turn that said nothing.
const (
	ToldOfFailure = "told"  // it was the host's own word that the turn failed or has no answer
	SentMedia     = "media" // it was a picture or a sound that a tool had made
)

// Progress is how far an agent's plan has got. The steps' words are never stored.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Unfinished reports whether steps are left.
func (p Progress) Unfinished() bool {
	return p.Done < p.Total
}
