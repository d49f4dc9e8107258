package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/reading"
	"kept/guest/wire"
)

type turnKey struct{ session, run string }

// turn is one run. It is remembered past its end, for late and doubled hooks.
type turn struct {
	key                   turnKey
	id, run, agent        string
	session, sessionID    string
	conversation          string
	generation            int
	trigger, model        string
	parent, wake          string
	inherited             string // its parent's purpose
	channel, chat         string
	owner                 bool
	inMain, incognito     bool
	autoCommit            bool
	begun, started, ended bool

	// opened says that the turn asked for its commitment, and committed that casehub_commit stands in for it.
	opened, committed bool

	// audience is whom it speaks to, and reported is that as the daemon was last told it.
	audience, reported wire.Audience

	// Of a wake-up: what the daemon said, the session's last chat, whether it proved needless, and its last event
	// while its answer is being sent.
	order   *wakeOrder
	route   wire.Audience
	dropped bool
	last    *wire.Event
	// challenge follows from the runId, so that its limits hold in a guest that has lost the order.
	challenge bool

	runtime  *runtime
	patching string // the call of a patch that has not been heard to end

	injected string
	cursor   *int64 // where the agent's cursor goes if the turn ends well

	// What its reply is read with: the message that began it, its calls, and what it owes.
	message   string
	calls     claim.Calls
	callCount int64
	owed      []reading.Owed

	reply    reply
	outcome  wire.Outcome
	endedAt  int64
	previous *turn // in its session, until it is itself the previous

	// left is the jobs that it started or took up, and reports those that it runs for or was given the end of.
	left, reports          []*job
	mediaOutcome           string
	toAgent                bool // its reply goes to another agent
	messagedTo, reportedTo []wire.Audience
}

// find returns the turn of a hook, or nil. Some hooks name the run without its session, or with the key
// under which its tools are sandboxed.
func (g *Guest) find(in *Envelope) *turn {
	if t := g.turns.get(turnKey{in.Session, in.Run}); t != nil {
		return t
	}
	t := g.runs.get(in.Run)
	if t != nil && (in.Session == "" || in.SessionID != "" && in.SessionID == t.sessionID) {
		return t
	}
	return nil
}

// turn finds or begins the turn of a hook. It returns nil if the hook is not to be recorded.
func (g *Guest) turn(in *Envelope, out *Answer) *turn {
	t := g.find(in)
	switch {
	case t != nil && g.records(t.agent):
		return t
	case t != nil || !g.records(agentOf(in)):
		return nil
	case in.Run == "":
		out.Skipped = "runId"
		return nil
	case in.Session == "":
		out.Skipped = "sessionKey"
		return nil
	}
	// A child can start before any hook has named its parent.
	if g.spawning != nil && keyTrigger(in.Session) == wire.TriggerSubagent && g.parents.get(in.Session) == nil {
		g.adopt(in.Session, g.spawning)
	}
	s := g.session(in.Session)
	g.ensureStarted(s, in, out, true)
	t = g.describe(in)
	if s.latest != nil {
		g.endAwaited(s.latest, false, in, out)
		s.latest.previous = nil
	}
	t.generation, t.previous, s.latest = s.generation, s.latest, t
	g.noteRun(t, in)
	if t.wake == "" {
		s.admittedAt = 0
	}
	g.turns.put(t.key, t)
	g.runs.put(in.Run, t)
	return t
}

// describe works out what the ids of a hook say about its turn.
func (g *Guest) describe(in *Envelope) *turn {
	agent := agentOf(in)
	t := &turn{
		key: turnKey{in.Session, in.Run},
		id:  turnID(g.settings.Gateway+g.settings.Secret, in.Session, in.Run), run: clip(in.Run), agent: agent,
		session: clip(in.Session), sessionID: in.SessionID, conversation: g.conversation(agent, in.Session),
		trigger: cmp.Or(keyTrigger(in.Session), clip(in.Trigger), wire.TriggerUser),
		inMain:  in.Session == g.mainKey(agent), incognito: strings.Contains(in.Session, "incognito-"),
		autoCommit: g.settings.AutoCommit, runtime: embedded,
	}
	if wake, ok := strings.CutPrefix(t.run, wakePrefix); ok {
		t.trigger = wire.TriggerWake
		wake, t.challenge = strings.CutSuffix(strings.TrimSuffix(wake, unsentSuffix), challengeSuffix)
		t.wake = strings.TrimSuffix(wake, newWorkSuffix)
		t.order = g.wakes.get(t.wake)
		if t.order != nil {
			t.audience = t.order.audience
		}
	} else if parent := g.parents.get(in.Session); parent != nil {
		t.trigger, t.parent, t.audience = wire.TriggerSubagent, parent.id, parent.audience
		t.audience.Person, t.inherited = "", parent.purpose()
	} else if _, rest := splitKey(in.Session); strings.HasPrefix(rest, "internal-session-effects:") {
		t.trigger = wire.TriggerInternal
	} else if t.trigger == wire.TriggerCron {
		t.conversation = wire.MainConversation(agent)
	}
	return t
}

func (t *turn) event(kind wire.Kind) wire.Event {
	e := wire.Event{Kind: kind, Agent: t.agent, Conversation: t.conversation, Turn: t.id}
	e.Generation, e.Wake = t.generation, t.wake
	if t.session != t.conversation {
		e.Session = t.session
	}
	return e
}

// boundary is an event that says what kind of turn this is, since it may be the only one to arrive.
func (t *turn) boundary(kind wire.Kind) wire.Event {
	e := t.event(kind)
	e.Run, e.Trigger, e.Model, e.Parent = t.run, t.trigger, t.model, t.parent
	e.Watched = kind == wire.TurnStarted && t.autoCommit && t.mayOpen() && t.trigger != wire.TriggerInternal
	t.tellAudience(&e)
	return e
}

func (t *turn) await(hook string, ms int) *Await {
	return &Await{Hook: hook, Ms: ms, Session: t.key.session, Run: t.key.run}
}

func (t *turn) noteModel(in *Envelope) {
	if in.Model != "" {
		t.model = clip(strings.TrimPrefix(in.Provider+"/"+in.Model, "/"))
	}
}

// deriveStart reports the start of a turn whose prompt hook the gateway withheld.
func (t *turn) deriveStart(out *Answer) {
	if t.begun && !t.started && !t.ended {
		t.started = true
		e := t.boundary(wire.TurnStarted)
		e.Derived = true
		out.Events = append(out.Events, e)
	}
}

func (g *Guest) lifecycle(in *Envelope, out *Answer) {
	last := (in.Phase == "end" || in.Phase == "error") && (in.Settled || !g.settles)
	if !last && in.Phase != "start" && g.find(in) == nil {
		return
	}
	t := g.turn(in, out)
	if t == nil || t.ended || t.reply.awaited != nil {
		return
	}
	t.noteModel(in)
	if t.wake != "" && last {
		g.session(t.session).wakingAt = 0
	}
	switch {
	case last && g.mayWithhold(t, in):
		t.reply.awaited, t.reply.final = in, true
		out.Await = t.await(withheldHook, finalMs)
	case last:
		t.reply.withheld = in.Withheld && t.wake == ""
		g.endTurn(t, in, out)
	case in.Phase == "finishing":
		t.reply.final = true
	case in.Phase == "start":
		t.begun, t.reply.final = true, false
		if !g.settings.ConversationAccess {
			t.deriveStart(out)
		}
	}
}

func (g *Guest) endTurn(t *turn, in *Envelope, out *Answer) {
	t.deriveStart(out)
	g.failPatch(t, "", out)
	e := t.boundary(wire.TurnCompleted)
	t.outcome, t.endedAt = turnOutcome(t, in), in.At
	e.Outcome, e.Reports = t.outcome, t.reportIDs()
	switch {
	case e.Outcome == wire.OK:
		g.reportReply(t, in, &e, out)
		if t.cursor != nil && t.trigger != wire.TriggerHeartbeat && *t.cursor != g.cursors[t.agent] {
			g.cursors[t.agent] = *t.cursor
			out.remember().Cursors = map[string]int64{t.agent: *t.cursor}
		}
	case t.reply.sent != nil && t.wake == "": // what it has told the person stands, however it ends
		t.reply.withheld = true
		g.reportReply(t, in, &e, out)
	default:
		t.reply.Reading = reading.Reading{}
	}
	t.ended, t.reply.final = true, true
	if t.wake == "" {
		t.reply.awaitSends(e.Replied)
	}
	s := g.session(cmp.Or(in.Session, t.session))
	s.endedAt = in.At
	t.reply.Remember(&s.memory, t.calls)
	g.leaveJobs(t, out)
	switch {
	case t.wake != "" && e.Outcome == wire.OK && out.Read != nil:
		t.last = &e // what is sent depends on how the reader finds it to end
	case t.wake != "" && e.Outcome == wire.OK:
		t.answerWake(in, &e, out)
	default:
		out.Events = append(out.Events, e)
		t.reportDelivery(out)
		g.finishReports(t, out)
	}
	if out.Read == nil {
		t.forgetWords()
	}
}

// forgetWords lets go of the texts of a turn that has ended.
func (t *turn) forgetWords() {
	t.injected, t.message, t.owed = "", "", nil
	t.reply.Reading, t.reply.words, t.reply.doneClaims = reading.Reading{}, "", nil
	t.reply.question, t.reply.memory, t.reply.sent, t.reply.heard = nil, claim.Memory{}, nil, ""
	t.reply.said, t.reply.early = nil, nil
}

func turnOutcome(t *turn, in *Envelope) wire.Outcome {
	switch {
	case in.Aborted && (in.StopReason == "timeout" || in.StopReason == "restart"):
		return wire.Failed // no person stopped it
	case in.Aborted:
		return wire.Aborted
	case in.Phase == "error" || !in.Settled && t.reply.attemptFailed:
		return wire.Failed
	}
	return wire.OK
}

// marksSettling reports whether a version of OpenClaw is known to mark a run's last event with
// executionSettled. On older ones the first end or error is the last.
func marksSettling(version string) bool {
	v := make([]int, 3)
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil {
		return true
	}
	return slices.Compare(v, []int{2026, 9, 6}) >= 0
}
