package hooks

import (
	"cmp"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/wire"
)

// ownEffects is Kept's own tools that do something which a reply may claim.
var ownEffects = map[string]effect.Effect{
	"casehub_commit": effect.Schedules, "casehub_create_workitem": effect.Sends, "casehub_queue": effect.Sends,
	"casehub_open_case": effect.Sends, "casehub_delegate": effect.Sends, "casehub_escalate": effect.Sends,
}

// classOf gives no effect to a call that only carries another, or only keeps Kept's record.
func classOf(in *Envelope) effect.Class {
	switch own := ownTool(in.Tool); {
	case own != "":
		return effect.Class{Effect: ownEffects[own]}
	case wrapsAnother(in) || ownResource(in) || in.Tool == "wait" || in.Tool == "exec" && in.HasCode:
		return effect.Class{}
	case isShell(in.Tool):
		return effect.OfCommand(in.Command)
	}
	return effect.OfTool(in.Tool, in.Action)
}

// noteEffect completes the event of a call's end. A look that finds a command ended stands for that command.
func (g *Guest) noteEffect(t *turn, c *call, in *Envelope, e *wire.Event) {
	class := c.class
	if j := g.jobs.get(commandRef(cmp.Or(in.Process, in.ProcessAsked))); in.Tool == "process" && in.ExitCode != nil && j != nil {
		class = j.class
	}
	if class.Hidden && (in.ExitCode != nil || e.Outcome == wire.OK) {
		e.Outcome = wire.Unknown
	}
	if t.speaksHere(in) && !in.Attaches { // words to the person are the reply, and cannot back themselves
		return
	}
	e.Effect = class.Effect
	if e.Effect != "" {
		t.callCount++
		t.calls = t.calls.With(claim.Call{Effect: e.Effect, Outcome: claim.Outcome(e.Outcome), Seq: t.callCount, Aside: !c.work})
	}
}

// noteOwnTool takes the claims of a done's outcome, and notes a commitment that names its time.
func (t *turn) noteOwnTool(in *Envelope) {
	switch ownTool(in.Tool) {
	case "casehub_commit", "casehub_create_workitem":
		t.setDeadline = t.setDeadline || in.HasDeadline
	case "casehub_done":
		t.setDeadline = false
		t.reply.doneClaims = append(t.reply.doneClaims, claim.InOutcome(in.Outcome)...)
		t.reply.doneClaims = t.reply.doneClaims[:min(len(t.reply.doneClaims), claim.Max)]
	}
}

// guardChallenge keeps an agent that checks its claim from doing twice what cannot be undone.
func (t *turn) guardChallenge(in *Envelope, c *call) *Result {
	if t.order == nil || !t.order.challenge || !c.class.Final || t.speaksHere(in) {
		return nil
	}
	return refuse("while you check a claim you may not send, pay or delete. Offer that to the person in your reply instead.")
}
