package hooks

import (
	"cmp"
	"math"

	"kept/guest/effect"
	"kept/guest/wire"
)

type callKey struct{ turn, call string }

// call is one tool call of one turn.
type call struct {
	tool      string
	work      bool
	class     effect.Class
	requested bool
	completed bool
	streamed  *streamed
	hold      *hold // set once a gate has matched it
}

// call returns the call that a hook is about, and a new one if the hook's id is being used again.
func (g *Guest) call(t *turn, in *Envelope) *call {
	key := callKey{t.id, in.Call}
	c := g.calls.get(key)
	// Some models number their calls afresh in each step.
	if c == nil || c.tool != in.Tool || c.completed && in.Hook == "before_tool_call" {
		class := classOf(in)
		c = &call{tool: in.Tool, work: g.isWork(t, in, class), class: class}
		g.calls.put(key, c)
	}
	return c
}

// toolTurn is [Guest.turn] for a hook that must also name its call.
func (g *Guest) toolTurn(in *Envelope, out *Answer) *turn {
	if in.Call == "" {
		if g.records(agentOf(in)) {
			out.Skipped = "toolCallId"
		}
		return nil
	}
	t := g.turn(in, out)
	if t != nil {
		t.chat = cmp.Or(t.chat, in.Chat)
		if t.chat == "heartbeat" && t.trigger == wire.TriggerUser {
			t.trigger = wire.TriggerHeartbeat // all that shows it without conversation access
		}
		if in.Hook == "before_tool_call" {
			g.noteAudience(t, in)
		}
		t.deriveStart(out)
	}
	return t
}

func (t *turn) callEvent(kind wire.Kind, in *Envelope) wire.Event {
	e := t.event(kind)
	e.Tool, e.Call = clip(in.Tool), clip(in.Call)
	return e
}

func (g *Guest) beforeTool(in *Envelope, out *Answer) {
	g.translate(in)
	t := g.toolTurn(in, out)
	if t != nil {
		g.failPatch(t, in.Call, out)
		g.begin(t, in, out)
		out.Result = cmp.Or(t.guardMessage(in), t.guardChallenge(in), g.guardSpawn(t, in))
	}
	if out.Result == nil {
		out.Result = g.guardDataDir(in)
	}
	if out.Result == nil {
		g.gate(in, out)
	}
	blocked := out.Result != nil && out.Result.Block
	if t != nil && blocked && t.runtime.dropsFailures {
		g.failCall(t, in.Call, out)
	}
	if tool := ownTool(in.Tool); t != nil && tool != "" && !blocked {
		out.Announce = &wire.Announcement{
			Turn: t.id, Call: clip(in.Call), Tool: tool, Owner: t.owner, Agent: t.agent, Conversation: t.conversation,
		}
	}
}

func (g *Guest) begin(t *turn, in *Envelope, out *Answer) {
	// Only a wrapper's hook names the requester, so the call inside it goes by that.
	if in.Owner != nil {
		t.owner = *in.Owner
	}
	c := g.call(t, in)
	if c.requested {
		return
	}
	c.requested = true
	if in.Tool == effect.Spawn {
		g.spawning = t
	}
	if in.Tool == effect.Patch && t.runtime.dropsFailures {
		t.patching = in.Call
	}
	if c.work {
		t.reply.overtaken = len(t.reply.sent)
	}
	g.beginSetting(t, in)
	e := t.callEvent(wire.ToolRequested, in)
	e.Work, e.TimeoutMs = c.work, statedTimeout(in)
	t.tellAudience(&e)
	if c.work && g.settings.AutoCommit && t.mayOpen() {
		t.opened = true
		e.Opens, e.Trigger, e.Run, e.Parent = true, t.trigger, t.run, t.parent
		e.Label, e.Request = g.label(t), g.request(t)
	}
	out.Events = append(out.Events, e)
}

func (t *turn) mayOpen() bool {
	return !t.opened && !t.committed && !t.ended && t.trigger != wire.TriggerHeartbeat && t.trigger != wire.TriggerWake
}

func (g *Guest) afterTool(in *Envelope, out *Answer) {
	g.translate(in)
	t := g.toolTurn(in, out)
	g.release(in, out)
	if t != nil {
		g.complete(t, g.call(t, in), in, out)
	}
}

func (g *Guest) complete(t *turn, c *call, in *Envelope, out *Answer) {
	if c.completed {
		return
	}
	c.completed = true
	e := t.callEvent(wire.ToolCompleted, in)
	e.Work, e.Outcome, e.DurationMs = c.work, toolOutcome(in), millis(in.DurationMs)
	if in.ExitCode != nil {
		e.ExitCode = new(int(min(max(*in.ExitCode, math.MinInt32), math.MaxInt32)))
	}
	g.noteEffect(t, c, in, &e)
	out.Events = append(out.Events, e)

	if in.Tool == effect.Spawn {
		g.adopt(in.Child, t)
		if g.spawning == t {
			g.spawning = nil
		}
	}
	if e.Outcome == wire.OK {
		t.committed = t.committed || ownTool(in.Tool) == "casehub_commit"
		if t.speaksHere(in) && in.Action != "react" {
			t.reply.noteSent(in.Reply)
		}
		t.noteMessage(in)
	}
	if e.Outcome != wire.Failed {
		t.noteDone(in)
	}
	if !g.endSetting(t, in, e.Outcome, out) {
		g.noteJob(t, c, in, out)
	}
}
