package hooks

import (
	"slices"

	"kept/guest/observed"
	"kept/guest/wire"
)

// Some chats get only what the message tool sends, and OpenClaw withholds the model's final text. A promise in that text
// was never made to the person. This file works out whether it is sent.

// The hook withheldHook comes finalMs after a run: the time in which its final text is sent, if it is.
const (
	withheldHook = "final_withheld"
	finalMs      = sendingMs
)

// mayWithhold reports whether a turn's last event leaves it open if its final text will be sent. That event says so
// only of a short text in a turn that sent no message.
func (g *Guest) mayWithhold(t *turn, last *lifecycleEvent) bool {
	answersChat := t.Trigger == wire.TriggerUser && t.inChat()
	undecided := last.Disposition == "visible" && !t.sending() && turnOutcome(t, last) == observed.OK
	return answersChat && undecided && (t.runtime.withholdsFinals || g.settings.ToolOnlyChats)
}

// sending reports whether the gateway has begun to send the model's own text while the turn runs.
func (t *turn) sending() bool {
	return slices.ContainsFunc(t.sends.early, func(s send) bool { return s.likely || t.expects(s) })
}

// finalWithheld is the host's word that the time for sending a final text has passed.
func (g *Guest) finalWithheld(in *runIDs) {
	if t := g.find(in); t != nil {
		g.endAwaited(t, false)
	}
}

// endAwaited ends a turn that waited to see whether its final text is sent.
func (g *Guest) endAwaited(t *turn, sent bool) {
	if last := t.reply.awaited; last != nil {
		t.reply.awaited, t.reply.withheld = nil, !sent
		g.endTurn(t, last)
	}
}
