// Package tracker follows what agents do and say, and reports it to the daemon as events. It knows no host. An adapter,
// such as package hooks for OpenClaw, turns its host's hooks into these calls:
//
//	a session began or ended   SessionStarted, SessionEnded
//	a message arrived          NewTurn, TurnSeen, MessageArrived, and those of request.go if the host admits messages
//	a turn started             ContextQuery, TurnStarted
//	a call was requested       NewCall, CallRequested, and the gates in gate.go
//	a call ended               CallEnded
//	something was said         Said
//	a plan changed             PlanChanged
//	a job changed              JobStarted, JobChanged, JobEnded
//	a turn ended               TurnEnded, and then perhaps ReaderAnswered and AnswerSent
//
// The adapter stores each [Turn] and [Call], since only it knows which of them a hook is about. It calls
// [Tracker.SetTime] before each hook, and [Tracker.Flush] after it.
//
// A Tracker is a deterministic state machine that does no I/O. Its memory is bounded. Losing that memory loses no
// commitment, because a turn's id follows from the host's ids alone. It is not safe for concurrent use.
package tracker

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"time"

	"kept/guest/internal/bounded"
	"kept/guest/risk"
	"kept/guest/setting"
	"kept/guest/wire"
)

// Settings are the operator's choices, which docs/reference/settings.md describes, and the identity of the host.
type Settings struct {
	Gateway string // the host's id
	// Secret goes into a turn's id, so that nobody can test guesses at the session's key, which may contain a phone number.
	Secret string
	// Recording is false if gates are to work and nothing is to be recorded.
	Recording bool

	AutoCommit, CatchPromises, ChallengeClaims, Excerpts, Reader bool

	ReadsPerDay  int
	ReaderModel  string
	ExcludeTools []string
	Gates        []risk.Rule

	// TrimPrompt removes what the host puts before a person's words in a prompt. It is nil if the host puts nothing there.
	TrimPrompt func(prompt string) string
}

// Memory is what must outlast a tracker. The host stores it.
type Memory struct {
	Cursors     map[string]int64 `json:"cursors,omitempty"`     // by agent
	Generations map[string]int   `json:"generations,omitempty"` // by session
	Reads       map[string]int   `json:"reads,omitempty"`       // the latest day's counts, which replace those before
}

// Tracker is the state of one host's sessions and jobs.
type Tracker struct {
	settings Settings
	excluded []*regexp.Regexp
	gates    gates

	cursors  map[string]int64
	sessions bounded.Map[string, *session]
	jobs     bounded.Map[string, *Job] // by Ref
	budgets  budgets
	requests []*remembered // oldest first

	// For the reader: the operator's zone, the day's counts, the agents whose budget stops it, and the turns whose calls are held.
	zone         *time.Location
	reads        day
	budgetWarned map[string]bool
	transcribed  []*Turn

	now int64 // Unix milliseconds
	out Output
}

// Output is what the tracker has produced since the last [Tracker.Flush].
type Output struct {
	Events []wire.Event
	// Remember is to be merged into the stored [Memory]. It is nil if that has not changed.
	Remember *Memory
}

// New returns a tracker with no settings.
func New() *Tracker {
	return &Tracker{cursors: map[string]int64{}, zone: time.UTC, budgetWarned: map[string]bool{}}
}

// Configure changes the settings. Running turns go on. Only a new tracker needs the stored memory.
func (tr *Tracker) Configure(s Settings, stored Memory) error {
	compiled, err := compileGates(s.Gates)
	if err != nil {
		return err
	}
	tr.settings, tr.gates, tr.excluded = s, compiled, setting.ExcludedTools(s.ExcludeTools)
	maps.Copy(tr.cursors, stored.Cursors)
	if tr.reads == nil {
		tr.reads = stored.Reads
	}
	for key, generation := range stored.Generations {
		tr.sessions.Put(key, &session{generation: generation})
	}
	return nil
}

// SetTime gives the time of the calls that follow, in Unix milliseconds.
func (tr *Tracker) SetTime(now int64) {
	tr.now = now
}

// Flush returns the output, and starts a new one.
func (tr *Tracker) Flush() Output {
	out := tr.out
	tr.out = Output{}
	return out
}

// Report adds an event to the output. An adapter calls it for what only its host knows, such as a list of scheduled jobs.
func (tr *Tracker) Report(e wire.Event) {
	e.At = tr.now
	tr.out.Events = append(tr.out.Events, e)
}

func (tr *Tracker) remember() *Memory {
	if tr.out.Remember == nil {
		tr.out.Remember = &Memory{}
	}
	return tr.out.Remember
}

// deriveID returns a version 8 UUID. The same names always give the same id, so opening a commitment needs no answer
// from the daemon and can be repeated.
func deriveID(host, scope, name string) string {
	sum := sha256.Sum256([]byte(host + "\x00" + scope + "\x00" + name))
	sum[6] = sum[6]&0x0f | 0x80
	sum[8] = sum[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
