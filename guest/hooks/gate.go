package hooks

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"kept/guest/risk"
	"kept/guest/setting"
	"kept/guest/wire"
)

// gates classifies tool calls. Arguments that could not be read in full match every pattern, so
// padding them evades nothing.
type gates struct {
	rules  risk.Rules
	unread []risk.Rules // the rules without their patterns, those that block first
}

func compileGates(typed []risk.Rule) (gates, error) {
	rules, _ := setting.ToolGates(typed) // doctor names the mistakes
	compiled, err := risk.Compile(rules)
	if err != nil {
		return gates{}, err
	}
	g := gates{rules: compiled}
	blind := slices.Clone(rules)
	for i := range blind {
		blind[i].Pattern = ""
	}
	if compiled, err = risk.Compile(blind); err != nil {
		return gates{}, err
	}
	for i, rule := range blind {
		if rule.Action == "block" {
			g.unread = append(g.unread, compiled[i:i+1])
		}
	}
	g.unread = append(g.unread, compiled)
	return g, nil
}

func (g gates) classify(in *Envelope) risk.Decision {
	if len(g.rules) == 0 || wrapsAnother(in) {
		return risk.Decision{}
	}
	action := risk.Action{Agent: agentOf(in), Tool: in.Tool, Texts: argumentsOf(in)}
	if !in.Arguments.Incomplete {
		return g.rules.ClassifyAs(action, otherNames(in))
	}
	for _, rules := range g.unread {
		if d := rules.ClassifyAs(action, otherNames(in)); d.Gated {
			d.Reason = "its arguments are too large to check, and it may be that " + d.Reason
			return d
		}
	}
	return risk.Decision{}
}

// hold is a gate's grip on one call. An approval covers those arguments in that call, and nothing else.
type hold struct {
	arguments [sha256.Size]byte
	outcome   wire.Outcome // empty while a person is being asked
}

// gate answers for the rules. It holds a call that has no ids too, though nothing can then be recorded.
func (g *Guest) gate(in *Envelope, out *Answer) {
	d := g.gates.classify(in)
	if !d.Gated {
		return
	}
	out.Result = g.ask(in, d.Reason)
	if d.Block {
		out.Result = refuse(d.Reason)
	}
	t := g.gatedTurn(in)
	if t == nil {
		return
	}
	c := g.call(t, in)
	arguments := sha256.Sum256(fmt.Appendf(nil, "%#v", in.Arguments))
	switch h := c.hold; {
	case h != nil && h.outcome == "":
		out.Result = refuse("it is still waiting for a person's approval")
	case h == nil || h.arguments != arguments || in.Arguments.Incomplete && h.outcome == wire.Approved:
		c.hold = &hold{arguments: arguments}
		e := t.callEvent(wire.ActionGated, in)
		e.Cause = cut(d.Reason, wire.MaxID)
		g.emitGated(e, out)
		if d.Block {
			g.decide(t, c.hold, wire.Denied, "blocked", in, out)
		}
	case h.outcome == wire.Approved:
		out.Result = nil
	default:
		out.Result = refuse(d.Reason)
	}
}

// gatedTurn returns a turn to hold a call against, also for an agent that is not recorded.
func (g *Guest) gatedTurn(in *Envelope) *turn {
	if in.Run == "" || in.Call == "" {
		return nil
	}
	if t := g.find(in); t != nil {
		return t
	}
	return g.describe(in)
}

func (g *Guest) approval(in *Envelope, out *Answer) {
	g.translate(in)
	t := g.gatedTurn(in)
	if t == nil {
		return
	}
	outcome := wire.Denied
	if in.Decision == "allow-once" || in.Decision == "allow-always" {
		outcome = wire.Approved
	}
	if c := g.call(t, in); c.hold != nil {
		g.decide(t, c.hold, outcome, clip(in.Decision), in, out)
	}
	if outcome == wire.Denied && t.runtime.dropsFailures {
		g.failCall(t, in.Call, out)
	}
}

// release ends a hold with its call, so that a later call with the same id inherits nothing.
func (g *Guest) release(in *Envelope, out *Answer) {
	if len(g.gates.rules) == 0 {
		return
	}
	if t := g.gatedTurn(in); t != nil {
		if c := g.call(t, in); c.hold != nil {
			// A gateway that reported no decision shows it by whether the tool ran.
			outcome := wire.Approved
			if in.Failed {
				outcome = wire.Denied
			}
			g.decide(t, c.hold, outcome, "inferred", in, out)
			c.hold = nil
		}
	}
}

func (g *Guest) decide(t *turn, h *hold, outcome wire.Outcome, cause string, in *Envelope, out *Answer) {
	if h.outcome != "" {
		return
	}
	h.outcome = outcome
	e := t.callEvent(wire.ActionDecided, in)
	e.Outcome, e.Cause = outcome, cause
	g.emitGated(e, out)
}

func (g *Guest) emitGated(e wire.Event, out *Answer) {
	if g.settings.Mode == "record" {
		out.Events = append(out.Events, e)
	}
}

func refuse(reason string) *Result {
	return &Result{Block: true, BlockReason: "Kept did not let this call run: " + reason}
}
