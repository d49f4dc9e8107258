package coder

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"

	"kept/guest/observed"
	"kept/guest/tracker"
)

// maxChildren is how many sub-agents of a session are remembered after their end, in case they are resumed.
const maxChildren = 64

// child returns the running turn of a hook's sub-agent, which is a turn of its own in the parent's conversation.
func (h *host) child(s *session, in *hook) *turn {
	t := s.children[in.Child]
	if !t.running() {
		t = h.beginChild(s, in, t)
	}
	// Codex gives the sub-agent's own transcript with each hook, and Claude Code only with the last.
	if path := cmp.Or(in.ChildTranscript, in.Transcript); path != s.Transcript {
		t.transcript.path = path
	}
	t.transcript.catchUp(h.program)
	t.Model = cmp.Or(in.Model, t.Model)
	return t
}

// beginChild takes the sub-agent's last turn as before, or nil.
func (h *host) beginChild(s *session, in *hook, before *turn) *turn {
	named := h.named(s)
	named.Key = in.Child // which is also the ref of its job
	t := &turn{Turn: h.tracker.NewTurn(named, rand.Text()), transcript: &transcript{thread: in.Child}}
	if before != nil {
		t.transcript = before.transcript
	}
	if s.latest != nil {
		t.SpawnedBy(s.latest.Turn)
	}
	if len(s.children) >= maxChildren {
		maps.DeleteFunc(s.children, func(_ string, child *turn) bool { return child.Ended() })
	}
	s.children[in.Child], t.Unattended = t, true // no person reads its reply
	h.tracker.TurnSeen(t.Turn)
	if in.Event == "SubagentStart" || before != nil {
		h.tracker.StartMissed(t.Turn)
	} else {
		h.noteMissedHooks()
	}
	return t
}

func (h *host) childStarted(_ context.Context, s *session, in *hook) Answer {
	if in.Child != "" && in.ChildType != "" {
		h.child(s, in)
	}
	return Answer{}
}

func (h *host) childStopped(_ context.Context, s *session, in *hook) Answer {
	if !s.children[in.Child].running() {
		return Answer{}
	}
	t := h.child(s, in)
	h.endTurn(s, t, observed.OK, tracker.Reply{Visible: in.Reply != ""})
	if !h.program.hooksTellAll { // Claude Code goes on to tell the parent, in a prompt
		h.endJob(s, in.Child, observed.JobOK, s.latest)
	}
	return Answer{}
}
