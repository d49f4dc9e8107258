package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"kept/guest/setting"
	"kept/ledgerd/internal/core/party"
)

// readAgents reads a list of agents' ids, each once. An item may itself be a list: ["a, b"] is two agents.
func readAgents(typed ...string) (agents []string, err error) {
	for _, text := range typed {
		names := setting.List(text)
		if len(names) == 0 {
			names = []string{""} // which is refused below
		}
		for _, name := range names {
			agent, err := readAgent(name)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(agents, agent) {
				agents = append(agents, agent)
			}
		}
	}
	return agents, nil
}

func readAgent(name string) (string, error) {
	switch words := strings.Fields(name); {
	case strings.ContainsAny(name, `*?^$\()[]{}`):
		return "", fmt.Errorf("%q is a pattern, which no agent is called; name each agent", name)
	case strings.ContainsFunc(name, unicode.IsSpace) && !strings.Contains(words[len(words)-1], "@"):
		return "", fmt.Errorf(`%q may be one agent or several; write %q for several, OpenClaw's id for one of its agents, such as %q, `+
			`or %q for another program's agent`, name, strings.Join(words, ", "), party.Fold(strings.Join(words, "-")), name+"@"+party.HomeSite)
	}
	return party.Agent(strings.TrimPrefix(name, "@"), "")
}

// mention is a line that names agents.
type mention struct {
	line int
	text string
}

// mentions lists where the file names agents, in order.
func (f *file) mentions(lines lines) (all []mention) {
	add := func(key string, texts ...string) {
		for _, text := range texts {
			all = append(all, mention{lines.of(key), text})
		}
	}
	for i, t := range f.Gate {
		add(fmt.Sprintf("gate.%d.agent", i), t.Agent)
		add(fmt.Sprintf("gate.%d.reviewers", i), t.Reviewers...)
	}
	for i, t := range f.Budget {
		add(fmt.Sprintf("budget.%d.agent", i), t.Agent)
	}
	for i, t := range f.Queue {
		add(fmt.Sprintf("queue.%d.members", i), t.Members...)
	}
	for i, plan := range f.Plan {
		for j, t := range plan.Stage {
			add(fmt.Sprintf("plan.%d.stage.%d.assignee", i, j), t.Assignee)
		}
	}
	slices.SortStableFunc(all, func(a, b mention) int { return a.line - b.line })
	return all
}

// UnknownAgents says which names in the file match none of the gateways' agents. A start cannot tell, since agents come
// and go. A name that ends in @local is passed over, as that of an agent which is in no gateway.
func (c *Config) UnknownAgents(known []string) (notes []string) {
	for _, m := range c.mentions {
		for _, name := range setting.UnknownAgents(m.text, known) {
			if !strings.HasSuffix(name, "@"+party.HomeSite) {
				notes = append(notes, fmt.Sprintf("ledgerd.toml line %d: %q matches no agent of a gateway", m.line, name))
			}
		}
	}
	return notes
}
