package hooks

import (
	"cmp"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// runIDs names a run, which is OpenClaw's word for a turn.
type runIDs struct {
	sessionIDs
	Run string `from:"context.runId event.runId" max:"key"`
}

type turnKey struct{ session, run string }

// turn is a tracker's turn, with what only OpenClaw needs. It is remembered past its end, for late and doubled hooks.
type turn struct {
	*tracker.Turn
	key       turnKey
	sessionID string
	runtime   *runtime
	begun     bool // its lifecycle has started
	endedAt   int64

	// channel and chat are its chat, as its own hooks spell it.
	channel, chat string
	// lastChat, in a wake-up, is the chat that wrote last in the session. A message with no target goes there.
	lastChat wire.Audience
	// injected is what was added to its prompt. Later attempts are given the same.
	injected string
	patching string // the call of a patch that has not been seen to end

	reply reply
	sends sends

	// mediaOutcome is how the job ended whose picture or sound it delivers, and messagedTo the chats that it has written to.
	mediaOutcome observed.JobOutcome
	messagedTo   []wire.Audience
}

// find returns the turn of a hook, or nil. Some hooks name the run without its session, or with the key
// under which its tools are sandboxed.
func (g *Guest) find(in *runIDs) *turn {
	if t := g.turns.Get(turnKey{in.Session, in.Run}); t != nil {
		return t
	}
	t := g.runs.Get(in.Run)
	if t != nil && (in.Session == "" || in.SessionID != "" && in.SessionID == t.sessionID) {
		return t
	}
	return nil
}

// turn finds or begins the turn of a hook. It returns nil if the hook is not to be recorded. Only the prompt's hook
// gives a trigger.
func (g *Guest) turn(in *runIDs, trigger string) *turn {
	t := g.find(in)
	switch {
	case t != nil && g.records(t.Agent):
		return t
	case t != nil || !g.records(in.agent()):
		return nil
	case in.Run == "":
		g.out.Skipped = "runId"
		return nil
	case in.Session == "":
		g.out.Skipped = "sessionKey"
		return nil
	}
	// A child can start before any hook has named its parent.
	if g.spawning != nil && keyTrigger(in.Session) == wire.TriggerSubagent && g.parents.Get(in.Session) == nil {
		g.adopt(in.Session, g.spawning)
	}
	s := g.session(in.Session)
	if g.tracker.SessionSeen(g.named(&in.sessionIDs)) {
		s.forgetTurns()
	}
	t = g.newTurn(in, trigger)
	if s.latest != nil {
		g.endAwaited(s.latest, false)
	}
	g.tracker.TurnSeen(t.Turn)
	s.previous, s.latest = s.latest, t
	g.noteRun(t, in)
	if !t.IsWake() {
		s.admittedAt = 0
	}
	g.turns.Put(t.key, t)
	g.runs.Put(in.Run, t)
	return t
}

// newTurn works out what the ids of a hook say about its turn.
func (g *Guest) newTurn(in *runIDs, trigger string) *turn {
	t := &turn{
		Turn: g.tracker.NewTurn(g.named(&in.sessionIDs), in.Run),
		key:  turnKey{in.Session, in.Run}, sessionID: in.SessionID, runtime: embedded,
	}
	t.Trigger, t.Incognito = cmp.Or(keyTrigger(in.Session), bounded.ID(trigger), wire.TriggerUser), isIncognito(in.Session)
	if wake, ok := strings.CutPrefix(t.Run, wakePrefix); ok {
		id, challenge := strings.CutSuffix(wake, challengeSuffix)
		t.WokenBy(tracker.Wake{ID: id, Challenge: challenge, Order: g.wakes.Get(id)})
	} else if parent := g.parents.Get(in.Session); parent != nil {
		t.SpawnedBy(parent.Turn)
	} else if _, rest := splitKey(in.Session); strings.HasPrefix(rest, "internal-session-effects:") {
		t.Trigger = wire.TriggerInternal
	} else if t.Trigger == wire.TriggerCron {
		t.Conversation = wire.MainConversation(t.Agent)
	}
	return t
}

func (t *turn) await(hook string, ms int) *Await {
	return &Await{Hook: hook, Ms: ms, Session: t.key.session, Run: t.key.run}
}

func (t *turn) noteModel(provider, model string) {
	if model != "" {
		t.Model = bounded.ID(strings.TrimPrefix(provider+"/"+model, "/"))
	}
}

// inChat reports whether the turn's reply is sent through a channel.
func (t *turn) inChat() bool {
	return t.Audience.Channel != "" && t.Audience.Channel != wire.Webchat
}

// noteMissedStart reports the start of a turn whose prompt hook the gateway withheld.
func (g *Guest) noteMissedStart(t *turn) {
	if t.begun {
		g.tracker.StartMissed(t.Turn)
	}
}
