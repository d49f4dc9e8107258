package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kept/guest/observed"
	"kept/guest/reading"
	"kept/guest/tracker"
)

// noSummary begins what OpenClaw gives as the reply of a run that called tools and would then say nothing.
const noSummary = "The tool run finished, but no final summary was produced"

// lifecycleEvent is a step in a run's life. Most of its fields come only with the last one.
type lifecycleEvent struct {
	runIDs
	Phase       string `from:"event.data.phase" max:"word" urgent:"end"`
	Provider    string `from:"event.data.provider" max:"word"`
	Model       string `from:"event.data.model" max:"key"`
	Settled     bool   `from:"event.data.executionSettled"`
	Aborted     bool   `from:"event.data.aborted"`
	Yielded     bool   `from:"event.data.yielded"`
	StopReason  string `from:"event.data.stopReason" max:"word"`
	Withheld    bool   `from:"event.data.terminalReply.code"`
	Disposition string `from:"event.data.terminalReply.disposition" max:"word"`
	// The gateway gives this text to any plugin, but the operator's permission is what counts.
	Reply string `from:"event.data.terminalReply.text" max:"reply" if:"conversation"`
}

func (g *Guest) lifecycle(in *lifecycleEvent) {
	last := (in.Phase == "end" || in.Phase == "error") && (in.Settled || !g.settles)
	if !last && in.Phase != "start" && g.find(&in.runIDs) == nil {
		return
	}
	t := g.turn(&in.runIDs, "")
	if t == nil || t.Ended() || t.reply.awaited != nil {
		return
	}
	t.noteModel(in.Provider, in.Model)
	if strings.HasPrefix(in.Reply, noSummary) {
		in.Reply, in.Disposition = "", "empty"
	}
	if t.IsWake() && last {
		g.session(t.Session).wakingAt = 0
	}
	switch {
	case last && g.mayWithhold(t, in):
		t.reply.awaited, t.reply.final = in, true
		g.out.Await = t.await(withheldHook, finalMs)
	case last:
		t.reply.withheld = in.Withheld && !t.IsWake()
		g.endTurn(t, in)
	case in.Phase == "finishing":
		t.reply.final = true
	case in.Phase == "start":
		t.begun, t.reply.final = true, false
		if !g.settings.ConversationAccess {
			g.noteMissedStart(t)
		}
	}
}

func (g *Guest) endTurn(t *turn, in *lifecycleEvent) {
	g.noteMissedStart(t)
	g.failPatch(t, "")
	outcome := turnOutcome(t, in)
	t.Request.Yielded, t.Request.CutOff = in.Yielded, in.StopReason == "restart"
	var shown tracker.Reply
	if outcome == observed.OK {
		shown = t.finalReply(in)
	} else if !t.IsWake() {
		shown = t.replyBeforeFailure()
	}
	if !t.IsWake() {
		t.awaitSends(shown.Visible || shown.Unreadable)
	}
	g.passOn(t, &in.runIDs, g.tracker.TurnEnded(t.Turn, outcome, shown))
	t.endedAt, g.session(cmp.Or(in.Session, t.Session)).endedAt = g.now, g.now
	if !t.IsWake() || outcome != observed.OK {
		g.reportDelivery(t)
		g.finishReports(t)
		g.settleEnded(t)
	}
	t.injected, t.sends.early, t.reply = "", nil, reply{final: true}
}

// passOn asks the host for what a turn that has ended still needs.
func (g *Guest) passOn(t *turn, in *runIDs, next tracker.Next) {
	if next.Question != "" {
		g.out.Read = &Read{
			Agent: t.Agent, Model: next.Model, Instructions: reading.Instructions, Message: next.Question, Session: in.Session, Run: in.Run,
		}
	}
	if next.Send {
		g.out.Send = &Send{Agent: t.Agent, Audience: t.Audience, Text: next.Text, Session: in.Session, Run: in.Run}
	}
}

func turnOutcome(t *turn, in *lifecycleEvent) observed.Outcome {
	switch {
	case in.Aborted && (in.StopReason == "timeout" || in.StopReason == "restart"):
		return observed.Failed // no person stopped it
	case in.Aborted:
		return observed.Aborted
	case in.Phase == "error" || !in.Settled && t.reply.attemptFailed:
		return observed.Failed
	}
	return observed.OK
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
