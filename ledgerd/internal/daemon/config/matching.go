package config

import (
	"cmp"
	"slices"

	"kept/guest/risk"
	"kept/ledgerd/internal/ledger/entry"
)

// GatesFor returns every gate that matches a done.
func (c *Config) GatesFor(agent string, texts ...string) []Gate {
	return slices.DeleteFunc(slices.Clone(c.gates), func(g Gate) bool {
		return !g.matcher.Classify(risk.Action{Agent: agent, Tool: DoneTool, Texts: texts}).Gated
	})
}

// Asks returns what the gate asks of work that these agents did.
func (g *Gate) Asks(doers []string) entry.Steps {
	steps := entry.Steps{Rule: g.ID, Check: g.Check != nil, Person: g.person || g.Check == nil && g.reviewers == nil}
	if g.reviewers != nil {
		steps.Reviewers = slices.DeleteFunc(slices.Clone(g.reviewers), func(r string) bool { return slices.Contains(doers, r) })
		steps.Quorum = cmp.Or(g.quorum, len(steps.Reviewers), 1)
	}
	return steps
}
