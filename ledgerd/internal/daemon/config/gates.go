package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kept/guest/risk"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// DoneTool is the tool that the daemon's gates see in every done, by whatever way it came.
const DoneTool = "casehub_done"

// MaxVoters is how many agents one review or one broadcast may ask.
const MaxVoters = 20

type gateTable struct {
	risk.Rule
	Check     []string `toml:"check"`
	Timeout   string   `toml:"timeout"`
	Reviewers []string `toml:"reviewers"`
	Quorum    *int     `toml:"quorum"`
	Person    *bool    `toml:"person"`
}

// Gate is a rule that holds a done, and what the done must then pass.
type Gate struct {
	// ID follows from what the rule matches, so it outlasts a change to the rest of the file.
	ID, Reason string
	Check      []string
	Timeout    time.Duration

	matcher   risk.Rules
	reviewers []string
	quorum    int // 0 for all
	person    bool
}

// GateFor returns the first gate that matches a done, or nil.
func (c *Config) GateFor(agent string, texts ...string) *Gate {
	return c.firstGate(func(g Gate) bool {
		return g.matcher.Classify(risk.Action{Agent: agent, Tool: DoneTool, Texts: texts}).Gated
	})
}

// Gate returns the gate that has an id, or nil.
func (c *Config) Gate(id string) *Gate {
	return c.firstGate(func(g Gate) bool { return g.ID == id })
}

func (c *Config) firstGate(wanted func(Gate) bool) *Gate {
	if i := slices.IndexFunc(c.gates, wanted); i >= 0 {
		return &c.gates[i]
	}
	return nil
}

// Steps is what the gate asks of work that these agents did. It is nil if that is only a person's word.
func (g *Gate) Steps(doers []string) *entry.Steps {
	if g.Check == nil && g.reviewers == nil {
		return nil
	}
	steps := &entry.Steps{Rule: g.ID, Check: g.Check != nil, Person: g.person}
	if g.reviewers != nil {
		steps.Reviewers = slices.DeleteFunc(slices.Clone(g.reviewers), func(r string) bool { return slices.Contains(doers, r) })
		steps.Quorum = cmp.Or(g.quorum, len(steps.Reviewers), 1)
	}
	return steps
}

func (f *file) readGates(c *Config, dir string, report reporter) {
	for i, table := range f.Gate {
		at := func(key string, err error) { report(fmt.Sprintf("gate.%d.%s", i, key), err) }
		sum := sha256.Sum256([]byte(table.Agent + "\x00" + table.Pattern))
		g := Gate{ID: fmt.Sprintf("%x", sum[:4]), Reason: cmp.Or(table.Reason, fmt.Sprintf("it matches gate rule %d", i+1))}
		table.readRule(&g, at)
		table.readCheck(&g, dir, at)
		table.readReview(&g, at)
		c.gates = append(c.gates, g)
	}
}

func (t gateTable) readRule(g *Gate, report reporter) {
	var err error
	if g.matcher, err = risk.Compile([]risk.Rule{{Agent: t.Agent, Pattern: t.Pattern}}); err != nil {
		report("pattern", fmt.Errorf(`%w; put a \ before characters that are meant literally`, errors.Unwrap(err)))
	}
	if t.Action != "" && t.Action != "ask" {
		report("action", errors.New("a gate before a done always asks; remove this line"))
	}
	if !risk.Glob(cmp.Or(t.Tool, "*")).MatchString(DoneTool) {
		report("tool", fmt.Errorf("these gates see only %s; to gate another tool, use the plugin's gates setting", DoneTool))
	}
}

func (t gateTable) readCheck(g *Gate, dir string, report reporter) {
	g.Timeout = time.Minute
	report("timeout", set(&g.Timeout, t.Timeout, positiveDuration))
	switch {
	case t.Check == nil && t.Timeout != "":
		report("timeout", errors.New("it limits a check, and this gate has none; add check or remove this line"))
	case t.Check == nil:
	case len(t.Check) == 0 || strings.TrimSpace(t.Check[0]) == "":
		report("check", errors.New(`name a program and its arguments, such as ["make", "-C", "/srv/shop", "test"]`))
	case len(t.Check) == 1 && strings.Contains(strings.Split(t.Check[0], "/")[0], " "):
		report("check", errors.New(`no shell splits it, so give each word by itself, such as ["make", "test"]`))
	default:
		g.Check = slices.Clone(t.Check)
		if program := g.Check[0]; strings.Contains(program, "/") && !filepath.IsAbs(program) {
			g.Check[0] = filepath.Join(dir, program)
		}
	}
}

func (t gateTable) readReview(g *Gate, report reporter) {
	for _, name := range t.Reviewers {
		agent, err := party.Agent(name, "")
		report("reviewers", err)
		if !slices.Contains(g.reviewers, agent) {
			g.reviewers = append(g.reviewers, agent)
		}
	}
	if len(g.reviewers) > MaxVoters {
		report("reviewers", fmt.Errorf("a gate may have %d", MaxVoters))
	}
	report("quorum", setAtLeast(&g.quorum, t.Quorum, 1))
	if g.quorum > len(g.reviewers) {
		report("quorum", fmt.Errorf("%d can never be reached, since reviewers names %d", g.quorum, len(g.reviewers)))
	}
	g.person = t.Person != nil && *t.Person
	if t.Person != nil && !g.person && t.Check == nil && g.reviewers == nil {
		report("person", errors.New("the gate would ask nobody; add check or reviewers, or remove the gate"))
	}
}
