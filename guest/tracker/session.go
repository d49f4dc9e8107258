package tracker

import (
	"cmp"

	"kept/guest/claim"
	"kept/guest/internal/bounded"
	"kept/guest/wire"
)

// Session names one history of messages between an agent and its model.
type Session struct {
	Agent string
	// Key stays the same when the history is cleared. Each history under one key is a generation.
	Key string
	// ID is the host's id for the current history, if it gives one. It cannot number generations, because a host may
	// leave it the same when it clears the history.
	ID string
	// Conversation is the daemon's name for the work that this session belongs to. Several sessions may share one.
	Conversation string
}

// session is the latest generation of one key.
type session struct {
	generation int
	live       bool
	ended      bool // this tracker saw it end
	id         string
	briefed    bool     // a prompt has listed the agent's other commitments
	shown      []string // the commitments that its history mentions, if briefings stay there
	latest     *Turn
	memory     claim.Memory
	history    history
	plan       *plan
	jobs       []*Job // the latest that its turns started
}

func (tr *Tracker) session(key string) *session {
	s := tr.sessions.Get(bounded.ID(key))
	if s == nil {
		s = &session{}
		tr.sessions.Put(bounded.ID(key), s)
	}
	return s
}

// SessionStarted takes the host's word that a session has begun. It reports whether that is a new generation.
func (tr *Tracker) SessionStarted(named Session) (isNew bool) {
	s := tr.session(named.Key)
	if s.live && s.replacedBy(named.ID) {
		s.live = false
		tr.Report(named.event(wire.SessionEnded, s, true))
	}
	return tr.ensureStarted(named, true)
}

// SessionSeen starts a session that is in use, if its start was missed. It reports whether that is a new generation.
func (tr *Tracker) SessionSeen(named Session) (isNew bool) {
	return tr.ensureStarted(named, false)
}

// SessionEnded ignores an end that comes twice, or after the next generation has started.
func (tr *Tracker) SessionEnded(named Session, cause string) {
	s := tr.session(named.Key)
	if s.ended || s.replacedBy(named.ID) {
		return
	}
	tr.SessionSeen(named)
	s.live, s.ended = false, true
	e := named.event(wire.SessionEnded, s, false)
	e.Cause = bounded.ID(cause)
	tr.Report(e)
}

func (s *session) replacedBy(id string) bool {
	return s.id != "" && id != "" && s.id != id
}

func (tr *Tracker) ensureStarted(named Session, announced bool) (isNew bool) {
	s := tr.session(named.Key)
	if s.live {
		s.id = cmp.Or(named.ID, s.id) // a compaction may change it
		return false
	}
	*s = session{generation: s.generation + 1, live: true, id: named.ID, jobs: s.jobs}
	tr.Report(named.event(wire.SessionStarted, s, !announced))
	tr.remember().Generations = map[string]int{bounded.ID(named.Key): s.generation}
	return true
}

func (named Session) event(kind wire.Kind, s *session, derived bool) wire.Event {
	e := wire.Event{Kind: kind, Agent: named.Agent, Conversation: named.Conversation}
	e.Generation, e.Derived = s.generation, derived
	if key := bounded.ID(named.Key); key != e.Conversation {
		e.Session = key
	}
	return e
}
