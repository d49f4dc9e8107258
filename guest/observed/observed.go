// Package observed defines what a gateway reports and the ledger stores in the same words.
//
// It is a part of the ledger's format (docs/reference/format.md), which the transport borrows. So a key or a value here never
// changes, and a field that is added here is stored for ever: the golden test of package entry fails until that is
// intended. What only has to reach the daemon belongs in wire.Event.
package observed

import "kept/guest/effect"

// Seen is what the recorder saw of a session, a turn or a tool call. It contains no free text.
type Seen struct {
	Session    string `json:"session,omitempty"` // the sessionKey, where it is not the conversation
	Generation int    `json:"generation,omitempty"`
	Derived    bool   `json:"derived,omitempty"` // no hook reported it; it follows from another

	// Of a turn. Trigger is also on the event that opens the turn's commitment, and Wake on each of its events.
	Run     string `json:"run,omitempty"`
	Trigger string `json:"trigger,omitempty"`
	Model   string `json:"model,omitempty"`
	Parent  string `json:"parent,omitempty"` // the turn that spawned this sub-agent run
	Wake    string `json:"wake,omitempty"`   // the id of the wake-up that started it
	Shown   *Shown `json:"shown,omitempty"`
	Replied bool   `json:"replied,omitempty"` // it ended with something said to the person
	// Rereading says that the reader has been asked. What follows from the turn's end waits for that reading, or its failure.
	Rereading bool `json:"rereading,omitempty"`
	// Watched says that its work will be a commitment, so that it is missed even if it hangs before any tool.
	Watched bool `json:"watched,omitempty"`
	// Followed says that it ran for a routine, or for a job that a commitment depends on. Only the daemon sets it.
	Followed bool `json:"followed,omitempty"`
	// Backed says that its reply promises later work for which no commitment is to be opened.
	Backed bool `json:"backed,omitempty"`

	// Of a tool call.
	Tool      string        `json:"tool,omitempty"`
	Call      string        `json:"call,omitempty"`
	Work      bool          `json:"work,omitempty"`
	TimeoutMs int64         `json:"timeoutMs,omitempty"` // the time-out that the call states
	ExitCode  *int          `json:"exitCode,omitempty"`
	Effect    effect.Effect `json:"effect,omitempty"` // before format 3, "other" also meant unknown
	// EditsSource says that it changed the project's source code. Only Claude Code and Codex report that.
	EditsSource bool `json:"editsSource,omitempty"`

	Outcome    Outcome `json:"outcome,omitempty"`
	DurationMs int64   `json:"durationMs,omitempty"`
	// Digests are keyed by what they cover: prompt, injected, arguments, result.
	Digests map[string]Digest `json:"digests,omitempty"`

	Count int `json:"count,omitempty"` // how many events a gap stands for
	// Cause is why it happened: a fixed word, or the reason that the operator gave a gate.
	Cause string `json:"cause,omitempty"`
}

// Shown is what a turn's prompt was given.
type Shown struct {
	Commitments []string `json:"commitments,omitempty"`
	Messages    []int64  `json:"messages,omitempty"` // by windowSeq
	Chars       int      `json:"chars,omitempty"`
	Skipped     bool     `json:"skipped,omitempty"` // the daemon did not answer in time
}

// Digest identifies a text to whoever has both the text and the plugin's key.
type Digest struct {
	MAC  string `json:"mac"`
	Size int    `json:"size"`
	// Partial says that the text was too large, and that MAC covers only its beginning.
	Partial bool `json:"partial,omitempty"`
}

// Outcome is how a tool call, a turn, a delivery or a gated action ended.
type Outcome string

// The outcomes. A tool call is OK, Failed, Running or Unknown; a turn OK, Failed or Aborted; a delivery
// OK or Failed; a gated action Approved or Denied.
const (
	OK       Outcome = "ok"
	Failed   Outcome = "failed"
	Running  Outcome = "running" // a command went to the background, or a sub-agent was spawned
	Unknown  Outcome = "unknown"
	Aborted  Outcome = "aborted"
	Approved Outcome = "approved"
	Denied   Outcome = "denied"
)
