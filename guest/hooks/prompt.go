package hooks

import (
	"slices"
	"strings"

	"kept/guest/briefing"
	"kept/guest/reading"
	"kept/guest/wire"
)

// After a crash OpenClaw resumes the interrupted turn, and sends its reply to whoever wrote last. If that turn was a
// wake-up, the reply would hold a tag and perhaps another chat's words.
const (
	resumedSource  = "main_session_restart_recovery"
	resumedWarning = "[Kept] If the interrupted turn was a wake-up from Kept, do nothing and reply NO_REPLY: Kept will wake you again."
)

// beforePrompt runs twice for a turn's first attempt: to ask what the conversation owes, and with the
// daemon's reply. Later attempts are given the same text.
func (g *Guest) beforePrompt(in *Envelope, out *Answer) {
	t := g.turn(in, out)
	if t == nil && out.Skipped == "" {
		return
	}
	out.Result = &Result{AppendSystemContext: runtimeOf(in).spelling.Guide()}
	switch {
	case t == nil:
	case t.started || t.ended:
		out.Result.PrependContext = t.injected
	case !in.Asked:
		out.Result = nil
		g.notePrompt(t, in)
		g.noteSource(t, in, out)
		out.Query = &wire.ContextQuery{
			Agent: t.agent, Conversation: t.conversation, First: !g.session(in.Session).briefed, Since: g.cursors[t.agent],
			Wake: t.wake, Shown: g.session(in.Session).shown,
		}
		if t.audience != (wire.Audience{}) {
			out.Query.Audience = &t.audience
		}
	default:
		g.startTurn(t, in, out)
		out.Result.PrependContext = t.injected
	}
}

// notePrompt takes what only the prompt's hook says of a turn.
func (g *Guest) notePrompt(t *turn, in *Envelope) {
	t.channel, t.chat, t.message = in.Channel, in.Chat, in.Prompt
	t.runtime = runtimeOf(in)
	t.noteModel(in)
	if t.trigger == wire.TriggerUser && in.Trigger != "" {
		t.trigger = clip(in.Trigger) // an earlier hook could only guess
	}
	g.noteAudience(t, in)
}

func (g *Guest) startTurn(t *turn, in *Envelope, out *Answer) {
	t.started = true
	g.notePrompt(t, in)
	e := t.boundary(wire.TurnStarted)
	if in.Context == nil {
		e.Shown = &wire.Shown{Skipped: true}
	} else {
		e.Shown = g.brief(t, in)
	}
	if in.Source == resumedSource {
		t.injected = strings.TrimSpace(t.injected + "\n" + resumedWarning)
	}
	out.Events = append(out.Events, e)
}

// brief writes the turn's injection and returns what it shows, or nil if there is nothing to say.
func (g *Guest) brief(t *turn, in *Envelope) *wire.Shown {
	c := *in.Context
	t.dropped = c.WakeDropped
	if g.settings.Reader {
		for _, item := range c.Owed {
			t.owed = append(t.owed, reading.Owed{ID: item.ID, Task: item.Task})
		}
	}
	// Cron and sub-agent runs share the main conversation, but must not use up its messages.
	reads := t.inMain && t.trigger != wire.TriggerCron
	if !reads {
		c.Messages, c.MessagesTotal, c.Evicted, c.CursorReset = nil, 0, false, false
	}
	b := briefing.Write(c)
	t.injected = b.Text
	if reads {
		t.cursor = b.Cursor
	}
	s := g.session(in.Session)
	s.briefed = s.briefed || t.trigger != wire.TriggerHeartbeat
	if t.runtime.keepsInjections {
		s.shown = slices.DeleteFunc(s.shown, func(id string) bool { return slices.Contains(c.Settled, id) })
		for _, id := range b.Shown.Commitments {
			s.shown = keepLast(s.shown, id, wire.MaxShown)
		}
	}
	if b.Text == "" {
		return nil
	}
	return &b.Shown
}
