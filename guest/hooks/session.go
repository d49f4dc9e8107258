package hooks

import (
	"kept/guest/internal/bounded"
	"kept/guest/tracker"
)

// sessionIDs names a session.
type sessionIDs struct {
	timed
	Agent   string `from:"context.agentId event.agentId" max:"key"`
	Session string `from:"context.sessionKey event.sessionKey" max:"key"`
	// SessionID stays the same across /new, and changes in a compaction.
	SessionID string `from:"event.sessionId context.sessionId" json:"sid" max:"word"`
}

func (in *sessionIDs) agent() string {
	return agentOf(in.Agent, in.Session)
}

// session is what the adapter must know of a session, to tie sends to turns and to keep wake-ups clear of messages.
type session struct {
	latest, previous *turn // in its current generation
	// When a message last came for it, until its turn starts; when a wake-up was let in, until its turn ends; and
	// when a turn last ended.
	admittedAt, wakingAt, endedAt int64
}

func (g *Guest) session(key string) *session {
	s := g.sessions.Get(bounded.ID(key))
	if s == nil {
		s = &session{}
		g.sessions.Put(bounded.ID(key), s)
	}
	return s
}

// forgetTurns is for a new generation.
func (s *session) forgetTurns() {
	s.latest, s.previous, s.endedAt = nil, nil, 0
}

// named returns a hook's session as the tracker names it.
func (g *Guest) named(in *sessionIDs) tracker.Session {
	agent := in.agent()
	return tracker.Session{Agent: agent, Key: in.Session, ID: in.SessionID, Conversation: g.conversation(agent, in.Session)}
}

func (g *Guest) sessionStart(in *sessionIDs) {
	if g.recordsSession(in) && g.tracker.SessionStarted(g.named(in)) {
		g.session(in.Session).forgetTurns()
	}
}

type sessionEnd struct {
	sessionIDs
	Reason string `from:"event.reason" max:"word"`
}

func (g *Guest) sessionEnd(in *sessionEnd) {
	if g.recordsSession(&in.sessionIDs) {
		g.tracker.SessionEnded(g.named(&in.sessionIDs), in.Reason)
	}
}

func (g *Guest) recordsSession(in *sessionIDs) bool {
	if !g.records(in.agent()) {
		return false
	}
	if in.Session == "" {
		g.out.Skipped = "sessionKey"
	}
	return in.Session != ""
}

type subagentSpawn struct {
	timed
	Session string `from:"context.requesterSessionKey" max:"key"`
	Child   string `from:"event.childSessionKey context.childSessionKey" max:"key"`
}

// subagentSpawned links a child's session to the turn that is running in its requester's.
func (g *Guest) subagentSpawned(in *subagentSpawn) {
	if s := g.sessions.Get(bounded.ID(in.Session)); s != nil && s.latest != nil {
		g.adopt(in.Child, s.latest)
	}
}

func (g *Guest) adopt(child string, parent *turn) {
	if child != "" && bounded.ID(child) != parent.Session {
		g.parents.Put(child, parent)
	}
}
