package tracker

import (
	"kept/guest/claim"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// Turn is one run of an agent, from a message to its reply. It stays valid after its end, for late and doubled hooks.
type Turn struct {
	// [Tracker.NewTurn] sets these. ID is also the id of the turn's commitment.
	ID, Run, Agent, Session, Conversation string

	// The adapter sets these as it learns them.
	Trigger  string // what started it, such as [wire.TriggerUser]
	Model    string
	Audience wire.Audience // the chat that it speaks to
	Wake     Wake
	Request  Request
	// Owner says that the host's owner asked for it.
	Owner bool
	// Incognito says that none of its words may be stored.
	Incognito bool
	// GetsMessages says that its briefing has the new messages on the agent's channels.
	GetsMessages bool
	// BriefingStays says that its briefing stays in the session's history, so a later one must say what has closed.
	BriefingStays bool
	// ToAgent says that its reply goes to another agent.
	ToAgent bool
	// Unattended says that it runs on a person's own login with nobody known to be there, so the reader may not use that.
	Unattended bool
	// MayGoBack says that the host can send the model back as the turn ends. A claim that the calls refute then does not
	// wait for the reader.
	MayGoBack bool

	generation    int
	parent        string // the id of the turn that spawned it
	parentPurpose string
	previous      *Turn // in its session; nil once a later turn has begun
	autoCommit    bool  // the setting, when the turn began

	started, ended bool
	outcome        observed.Outcome
	// opened says that the turn asked for its commitment, and committed that the agent opened one itself.
	opened, committed bool
	// reportedAudience is Audience as the daemon last got it.
	reportedAudience wire.Audience
	// cursor is where the agent's cursor moves if the turn ends well.
	cursor *int64

	// Its reply is read together with the message that began it, its calls, and what the conversation owes.
	message    string
	calls      claim.Calls
	callCount  int64
	transcript transcript
	speech     speech
	plan       *plan // nil unless it has written or changed one

	// startedJobs is the jobs that it started or took over. reportsOn is those that it runs for, or whose end it was given.
	startedJobs, reportsOn []*Job
	reportedTo             []wire.Audience
}

// NewTurn names a turn, and reports nothing. run is the host's id for it, which is unique in its session.
func (tr *Tracker) NewTurn(in Session, run string) *Turn {
	return &Turn{
		ID: deriveID(tr.settings.Gateway+tr.settings.Secret, in.Key, run), Run: bounded.ID(run),
		Agent: in.Agent, Session: bounded.ID(in.Key), Conversation: in.Conversation,
		Trigger: wire.TriggerUser, autoCommit: tr.settings.AutoCommit,
	}
}

// TurnSeen makes a turn the latest of its session. Call it once, at the first hook of a turn that is to be recorded.
func (tr *Tracker) TurnSeen(t *Turn) {
	tr.SessionSeen(Session{Agent: t.Agent, Key: t.Session, Conversation: t.Conversation})
	s := tr.session(t.Session)
	if s.latest != nil {
		s.latest.previous = nil
	}
	t.generation, t.previous, s.latest = s.generation, s.latest, t
}

// SpawnedBy makes the turn a sub-agent's run. Its result is for the parent's chat, though nobody there wrote to it.
func (t *Turn) SpawnedBy(parent *Turn) {
	t.Trigger, t.parent, t.parentPurpose, t.Audience = wire.TriggerSubagent, parent.ID, parent.purpose(), parent.Audience
	t.Audience.Person = ""
}

// MessageArrived gives the prompt that the turn answers.
func (t *Turn) MessageArrived(prompt string) {
	t.message = prompt
}

// HasParent reports whether [Turn.SpawnedBy] was called.
func (t *Turn) HasParent() bool { return t.parent != "" }

// Started reports whether the turn's start has been reported.
func (t *Turn) Started() bool { return t.started }

// Ended reports whether [Tracker.TurnEnded] was called.
func (t *Turn) Ended() bool { return t.ended }

// Outcome is empty until the turn has ended.
func (t *Turn) Outcome() observed.Outcome { return t.outcome }

// Event returns an event that names the turn.
func (t *Turn) Event(kind wire.Kind) wire.Event {
	e := wire.Event{Kind: kind, Agent: t.Agent, Conversation: t.Conversation, Turn: t.ID}
	e.Generation, e.Wake = t.generation, t.Wake.ID
	if t.Session != t.Conversation {
		e.Session = t.Session
	}
	return e
}

// boundary is a turn's first or last event. Each describes the turn in full, since it may be the only one to arrive.
func (t *Turn) boundary(kind wire.Kind) wire.Event {
	e := t.Event(kind)
	e.Run, e.Trigger, e.Model, e.Parent = t.Run, t.Trigger, t.Model, t.parent
	e.Watched = kind == wire.TurnStarted && t.autoCommit && t.mayOpen() && t.Trigger != wire.TriggerInternal
	e.Resumes = t.Request.Resumes
	t.addAudience(&e)
	return e
}

// addAudience puts the turn's audience in an event, if it has changed or the event is the turn's last.
func (t *Turn) addAudience(e *wire.Event) {
	if t.Audience != t.reportedAudience || e.Kind == wire.TurnCompleted && t.Audience != (wire.Audience{}) {
		t.reportedAudience = t.Audience
		e.Audience = new(t.Audience)
	}
}

func (t *Turn) mayOpen() bool {
	return !t.opened && !t.committed && !t.ended && t.Trigger != wire.TriggerHeartbeat && t.Trigger != wire.TriggerWake
}
