package tracker

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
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

// Action is a call as the gates see it.
type Action struct {
	risk.Action
	OtherNames []string
	// Incomplete says that the arguments were too large to read.
	Incomplete bool
}

// Classify returns what the operator's gates say of a call. It needs no turn, so a gate works for a call with no ids too.
func (tr *Tracker) Classify(a Action) risk.Decision {
	if !a.Incomplete {
		return tr.gates.rules.ClassifyAs(a.Action, a.OtherNames)
	}
	for _, rules := range tr.gates.unread {
		if d := rules.ClassifyAs(a.Action, a.OtherNames); d.Gated {
			d.Reason = "its arguments are too large to check, and it may be that " + d.Reason
			return d
		}
	}
	return risk.Decision{}
}

// HasGates reports whether any call can be gated.
func (tr *Tracker) HasGates() bool {
	return len(tr.gates.rules) > 0
}

// approval is for one call with the same arguments, and for nothing else.
type approval struct {
	arguments [sha256.Size]byte
	outcome   observed.Outcome // empty while a person is being asked
}

// CallGated records that a gate has matched a call. A host may present one call several times, so it returns what to
// do this time: block it, ask a person, or (if it is not Gated) let it run, since a person has approved it.
func (tr *Tracker) CallGated(t *Turn, c *Call, a Action, d risk.Decision) risk.Decision {
	arguments := sha256.Sum256(fmt.Appendf(nil, "%#v %t", a.Texts, a.Incomplete))
	switch earlier := c.approval; {
	case earlier != nil && earlier.outcome == "":
		d.Block, d.Reason = true, "it is still waiting for a person's approval"
	case earlier == nil || earlier.arguments != arguments || a.Incomplete && earlier.outcome == observed.Approved:
		c.approval = &approval{arguments: arguments}
		e := c.event(wire.ActionGated, t)
		e.Cause = bounded.Text(d.Reason, wire.MaxID)
		tr.reportGate(e)
		if d.Block {
			tr.CallDecided(t, c, observed.Denied, "blocked")
		}
	case earlier.outcome == observed.Approved:
		return risk.Decision{}
	default:
		d.Block = true
	}
	return d
}

// CallDecided records that a gated call was approved or denied. Only the first decision counts.
func (tr *Tracker) CallDecided(t *Turn, c *Call, outcome observed.Outcome, cause string) {
	if c.approval == nil || c.approval.outcome != "" {
		return
	}
	c.approval.outcome = outcome
	e := c.event(wire.ActionDecided, t)
	e.Outcome, e.Cause = outcome, bounded.ID(cause)
	tr.reportGate(e)
}

// CloseGate ends a call's approval when the call ends, so that a later call with the same id does not inherit it. If
// the host has reported no decision, a call that ran was approved.
func (tr *Tracker) CloseGate(t *Turn, c *Call, ran bool) {
	outcome := observed.Denied
	if ran {
		outcome = observed.Approved
	}
	tr.CallDecided(t, c, outcome, "inferred")
	c.approval = nil
}

func (tr *Tracker) reportGate(e wire.Event) {
	if tr.settings.Recording {
		tr.Report(e)
	}
}
