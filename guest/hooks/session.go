package hooks

import (
	"cmp"

	"kept/guest/claim"
	"kept/guest/wire"
)

// session is the latest generation of one sessionKey. OpenClaw's sessionId cannot number generations,
// because it stays the same across /new.
type session struct {
	generation int
	live       bool
	ended      bool // by a hook that this guest saw
	id         string
	briefed    bool     // a prompt has listed the agent's other commitments
	shown      []string // the commitments that its history tells of, where injections stay there
	latest     *turn
	memory     claim.Memory
	jobs       []*job // the latest that its turns started
	// When a message last came for it, until its turn starts; when a wake-up was let in, until its turn ends; and
	// when a turn last ended.
	admittedAt, wakingAt, endedAt int64
}

func (g *Guest) session(key string) *session {
	s := g.sessions.get(clip(key))
	if s == nil {
		s = &session{}
		g.sessions.put(clip(key), s)
	}
	return s
}

func (g *Guest) sessionStart(in *Envelope, out *Answer) {
	if !g.admitSession(in, out) {
		return
	}
	s := g.session(in.Session)
	if s.live && s.replacedBy(in.SessionID) {
		s.live = false
		out.Events = append(out.Events, g.sessionEvent(wire.SessionEnded, in, s, true))
	}
	g.ensureStarted(s, in, out, false)
}

func (g *Guest) sessionEnd(in *Envelope, out *Answer) {
	if !g.admitSession(in, out) {
		return
	}
	s := g.session(in.Session)
	if s.ended || s.replacedBy(in.SessionID) {
		return // doubled, or about a generation that its successor's start has ended
	}
	g.ensureStarted(s, in, out, true)
	s.live, s.ended = false, true
	ended := g.sessionEvent(wire.SessionEnded, in, s, false)
	ended.Cause = clip(in.Reason)
	out.Events = append(out.Events, ended)
}

func (g *Guest) admitSession(in *Envelope, out *Answer) bool {
	if !g.records(agentOf(in)) {
		return false
	}
	if in.Session == "" {
		out.Skipped = "sessionKey"
	}
	return in.Session != ""
}

func (s *session) replacedBy(id string) bool {
	return s.id != "" && id != "" && s.id != id
}

// ensureStarted begins the next generation, unless one is live.
func (g *Guest) ensureStarted(s *session, in *Envelope, out *Answer, derived bool) {
	if s.live {
		s.id = cmp.Or(in.SessionID, s.id) // a compaction changes it
		return
	}
	*s = session{generation: s.generation + 1, live: true, id: in.SessionID, admittedAt: s.admittedAt, wakingAt: s.wakingAt, jobs: s.jobs}
	out.Events = append(out.Events, g.sessionEvent(wire.SessionStarted, in, s, derived))
	out.remember().Generations = map[string]int{clip(in.Session): s.generation}
}

func (g *Guest) sessionEvent(kind wire.Kind, in *Envelope, s *session, derived bool) wire.Event {
	agent := agentOf(in)
	e := wire.Event{Kind: kind, Agent: agent, Conversation: g.conversation(agent, in.Session)}
	e.Generation, e.Derived = s.generation, derived
	if key := clip(in.Session); key != e.Conversation {
		e.Session = key
	}
	return e
}

func (a *Answer) remember() *Memory {
	if a.Remember == nil {
		a.Remember = &Memory{}
	}
	return a.Remember
}

// subagentSpawned links a child's session to the turn that is running in its requester's.
func (g *Guest) subagentSpawned(in *Envelope) {
	if s := g.sessions.get(clip(in.Session)); s != nil && s.latest != nil {
		g.adopt(in.Child, s.latest)
	}
}

func (g *Guest) adopt(child string, parent *turn) {
	if child != "" && clip(child) != parent.session {
		g.parents.put(child, parent)
	}
}
