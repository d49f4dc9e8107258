package work

import (
	"cmp"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// GateRules returns the gate rules that a done must pass, and why. They are the rules that match it now, and those that matched
// an earlier done of this work or of the work that it repeats. So rewording a denied done does not avoid the gate.
func GateRules(s writer.Snapshot, by Caller, c *commitment.Commitment, outcome string) (rules []entry.Steps, reason string) {
	agent := c.Holder.Agent
	if _, queued := party.AsQueue(agent); queued {
		agent = cmp.Or(AgentToWake(s, agent), agent)
	}
	task, earlier := s.Words(c.Terms.Task), lastGate(s, c)
	var ids, reasons []string
	for _, rule := range earlier.Rules {
		ids = append(ids, rule.Rule)
	}
	for _, gate := range s.Config.GatesFor(agent, task, outcome, task+" "+outcome) {
		if !slices.Contains(ids, gate.ID) {
			ids = append(ids, gate.ID)
		}
	}
	doers := append(slices.Clone(c.Route.Former), c.Holder.Agent, by.Agent)
	for _, id := range ids {
		gate := s.Config.Gate(id)
		if gate == nil { // the rule was removed from ledgerd.toml, so a person decides
			rules = append(rules, entry.Steps{Rule: id, Person: true})
			continue
		}
		rules = append(rules, gate.Asks(doers))
		if !slices.Contains(reasons, gate.Reason) {
			reasons = append(reasons, gate.Reason)
		}
	}
	return rules, cmp.Or(strings.Join(reasons, "; "), earlier.Reason)
}

func lastGate(s writer.Snapshot, c *commitment.Commitment) commitment.GateProgress {
	for ; c != nil; c = s.Commitment(c.Terms.Repeats) {
		if c.Gate.WasGated() {
			return c.Gate
		}
	}
	return commitment.GateProgress{}
}

// Decide is the operator's decision on a gate, which may be named by its commitment's id too. After a denial it returns the
// commitment that is now owed.
func Decide(tx *writer.Tx, by Caller, id string, approve bool, reason string) (*commitment.Commitment, error) {
	if err := CheckText("reason", reason); err != nil {
		return nil, err
	}
	gate := findGate(tx.Snapshot, id)
	switch {
	case gate == nil:
		return nil, refusal.New(refusal.GateNotFound, "no such gate: %s; ledgerd list shows the commitments that wait at one", display.Quote(id, 80))
	case gate.Decision == entry.GateApproved:
		return nil, refusal.New(refusal.GateDecided, "gate %s was already decided: it was approved", gate.ID)
	case gate.Decision == entry.GateReplaced:
		return nil, refusal.New(refusal.GateDecided,
			"the agent has corrected the report of gate %s, so nothing was decided; read the new one with ledgerd show %s",
			gate.ID, display.ShortID(gate.Commitment))
	case gate.Decision != "":
		return nil, refusal.New(refusal.GateDecided, "gate %s was already decided: it was denied", gate.ID)
	}
	c := tx.Commitment(gate.Commitment)
	if approve {
		return act(tx, by, c, commitment.Approve{Note: reason})
	}
	_, err := Step(tx, by, c, commitment.Deny{Reason: reason})
	return Latest(tx.Snapshot, c), err
}

func findGate(s writer.Snapshot, id string) *view.Gate {
	if gate := s.FindGate(id); gate != nil {
		return gate
	}
	if c, err := Find(s, id); err == nil {
		for e := range s.Chain(c.Last) {
			if e.Kind == entry.GateOpened {
				return s.Gate(e.Gate)
			}
		}
	}
	return nil
}
