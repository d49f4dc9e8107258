package tracker

import (
	"slices"

	"kept/guest/briefing"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// ContextQuery is what to ask the daemon before [Tracker.TurnStarted].
func (tr *Tracker) ContextQuery(t *Turn) *wire.ContextQuery {
	s := tr.session(t.Session)
	query := &wire.ContextQuery{
		Agent: t.Agent, Conversation: t.Conversation, First: !s.briefed, Since: tr.cursors[t.Agent], Wake: t.Wake.ID, Shown: s.shown,
		Reader: tr.mayRead(t),
	}
	if t.Audience != (wire.Audience{}) {
		query.Audience = &t.Audience
	}
	return query
}

// TurnStarted returns the briefing to add to the turn's prompt, which may be empty. context is the daemon's answer to
// the query, or nil if that did not come in time.
func (tr *Tracker) TurnStarted(t *Turn, context *wire.Context) (text string) {
	t.started = true
	e := t.boundary(wire.TurnStarted)
	if context == nil {
		e.Shown = &observed.Shown{Skipped: true}
	} else {
		text, e.Shown = tr.brief(t, *context)
	}
	tr.Report(e)
	return text
}

// StartMissed reports the start of a turn that is running with no [Tracker.TurnStarted]. For any other it does nothing.
func (tr *Tracker) StartMissed(t *Turn) {
	if !t.started && !t.ended {
		t.started = true
		e := t.boundary(wire.TurnStarted)
		e.Derived = true
		tr.Report(e)
	}
}

// brief returns the turn's briefing and what that shows, or nil if there is nothing to say.
func (tr *Tracker) brief(t *Turn, c wire.Context) (string, *observed.Shown) {
	t.Wake.needless = c.WakeDropped
	tr.noteContext(t, c)
	if !t.GetsMessages {
		c.Messages, c.MessagesTotal, c.Evicted, c.CursorReset = nil, 0, false, false
	}
	b := briefing.Write(c)
	if t.GetsMessages {
		t.cursor = b.Cursor
	}
	s := tr.session(t.Session)
	s.briefed = s.briefed || t.Trigger != wire.TriggerHeartbeat
	if t.BriefingStays {
		s.shown = slices.DeleteFunc(s.shown, func(id string) bool { return slices.Contains(c.Settled, id) })
		for _, id := range b.Shown.Commitments {
			s.shown = bounded.Append(s.shown, id, wire.MaxShown)
		}
	}
	if b.Text == "" {
		return "", nil
	}
	return b.Text, &b.Shown
}
