package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/wire"
)

// classOf gives no effect to a call that only carries another, or only keeps Kept's record.
func classOf(in *Envelope) effect.Class {
	switch own := ownTool(in.Tool); {
	case own != "":
		tool, _ := effect.Lookup(own)
		return tool.Class
	case wrapsAnother(in) || ownResource(in):
		return effect.Class{}
	case isShell(in.Tool):
		return effect.OfCommand(in.Command)
	}
	return effect.OfTool(in.Tool, in.Action)
}

// noteEffect completes the event of a call's end. A look that finds a command ended stands for that command.
func (g *Guest) noteEffect(t *turn, c *call, in *Envelope, e *wire.Event) {
	class := c.class
	if j := g.jobs.get(commandRef(cmp.Or(in.Process, in.ProcessAsked))); in.Tool == effect.Process && in.ExitCode != nil && j != nil {
		class = j.class
	}
	switch {
	case class.Status.Shows(e.Outcome == wire.Failed):
	case e.Outcome == wire.Running: // so that its job's good end backs nothing
		class.Effect = effect.Unknown
	case in.ExitCode != nil || e.Outcome == wire.OK:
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

// noteDone takes the claims of a done's outcome.
func (t *turn) noteDone(in *Envelope) {
	if ownTool(in.Tool) == "casehub_done" {
		claims := slices.Concat(t.reply.doneClaims, claim.InOutcome(in.Outcome))
		t.reply.doneClaims = claims[:min(len(claims), claim.Max)]
	}
}

// guardChallenge keeps an agent that checks its claim from doing twice what cannot be undone. A call with no effect is
// one of Kept's, or a wrapper, whose inner calls come here too.
func (t *turn) guardChallenge(in *Envelope) *Result {
	if !t.challenge || t.speaksHere(in) {
		return nil
	}
	deletes := in.Tool == effect.Patch && strings.Contains(cmp.Or(in.Patch, in.Command), "\n*** Delete File: ")
	if class := classOf(in); class.Effect == "" || class.Harmless && !deletes {
		return nil
	}
	return refuse("while you check a claim you may only look, test and write local files. Kept does not know this call to be one of those. " +
		"If it is needed, offer it to the person in your reply.")
}
