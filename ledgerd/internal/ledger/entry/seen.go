package entry

// Seen is what the recorder saw of a session, a turn or a tool call. The plugin's events have fields of the
// same names, which may change with the transport; these do not.
type Seen struct {
	Session    string `json:"session,omitempty"` // the sessionKey, where it is not the conversation
	Generation int    `json:"generation,omitempty"`
	Derived    bool   `json:"derived,omitempty"` // no hook reported it; it follows from another

	// Of a turn.
	Run     string `json:"run,omitempty"`
	Trigger string `json:"trigger,omitempty"`
	Model   string `json:"model,omitempty"`
	Parent  string `json:"parent,omitempty"` // the turn that spawned this sub-agent run
	Wake    string `json:"wake,omitempty"`   // the wake-up that started it
	Shown   *Shown `json:"shown,omitempty"`
	Replied bool   `json:"replied,omitempty"` // it ended with something said to the person
	// Watched says that its work will be a commitment, so that it is missed even if it hangs before any tool.
	Watched bool `json:"watched,omitempty"`
	// Followed says that it ran for a routine, or for a job on which a promise rests.
	Followed bool `json:"followed,omitempty"`
	// JobRunning is release 0.1.0's word that its reply promises later work, and that it left a job to do it.
	JobRunning bool `json:"backed,omitempty"`

	// Of a tool call.
	Tool      string `json:"tool,omitempty"`
	Call      string `json:"call,omitempty"`
	Work      bool   `json:"work,omitempty"`
	TimeoutMs int64  `json:"timeoutMs,omitempty"` // the time-out that the call states
	ExitCode  *int   `json:"exitCode,omitempty"`
	Effect    string `json:"effect,omitempty"` // see package effect; before format 3, "other" also meant unknown

	Outcome    Outcome `json:"outcome,omitempty"`
	DurationMs int64   `json:"durationMs,omitempty"`
	// MACs are keyed by what they cover: prompt, injected, arguments, result.
	MACs map[string]MAC `json:"digests,omitempty"`

	Count int `json:"count,omitempty"` // of a gap
	// Cause is why it happened: a fixed word, or the reason that the operator gave a gate.
	Cause string `json:"cause,omitempty"`
}

// Shown is what a turn's prompt was given.
type Shown struct {
	Commitments []string `json:"commitments,omitempty"`
	Messages    []int64  `json:"messages,omitempty"`
	Chars       int      `json:"chars,omitempty"`
	Skipped     bool     `json:"skipped,omitempty"` // the daemon did not answer in time
}

// MAC identifies a text to whoever holds both the text and the plugin's key.
type MAC struct {
	MAC  string `json:"mac"`
	Size int    `json:"size"`
	// Partial says that the text was too large, and that the MAC covers only its beginning.
	Partial bool `json:"partial,omitempty"`
}

// Outcome is how a tool call, a turn, a delivery or a held tool call ended.
type Outcome string

// The outcomes that the rules tell apart.
const (
	OutcomeOK      Outcome = "ok"
	OutcomeFailed  Outcome = "failed"
	OutcomeRunning Outcome = "running" // a command went to the background, or a sub-agent was spawned
	OutcomeAborted Outcome = "aborted"
)
