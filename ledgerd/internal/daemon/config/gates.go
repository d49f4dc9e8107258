package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"kept/guest/risk"
	"kept/guest/setting"
	"kept/ledgerd/internal/core/party"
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

// Gate returns the gate that has an id, or nil.
func (c *Config) Gate(id string) *Gate {
	if i := slices.IndexFunc(c.gates, func(g Gate) bool { return g.ID == id }); i >= 0 {
		return &c.gates[i]
	}
	return nil
}

func (f *file) readGates(c *Config, dir string, report reporter) {
	alike := map[string]int{} // how many tables so far have the same agent and pattern
	for i, table := range f.Gate {
		at := func(key string, err error) { report(fmt.Sprintf("gate.%d.%s", i, key), err) }
		sum := sha256.Sum256([]byte(table.Agent + "\x00" + table.Pattern))
		g := Gate{ID: fmt.Sprintf("%x", sum[:4]), Reason: cmp.Or(table.Reason, fmt.Sprintf("it matches gate rule %d", i+1))}
		if alike[g.ID]++; alike[g.ID] > 1 {
			g.ID += fmt.Sprint("-", alike[g.ID])
		}
		table.readRule(&g, at)
		table.readCheck(&g, dir, at)
		table.readReview(&g, at)
		for _, reviewer := range g.reviewers {
			if q := c.Queue(reviewer); q != nil && q.Name != party.General {
				at("reviewers", fmt.Errorf("%q is a queue, which cannot vote; name its members, or rename the queue", reviewer))
			}
		}
		c.gates = append(c.gates, g)
	}
}

// inSlashes is a pattern as JavaScript writes it. Among a tool's arguments it may be a path, but hardly in a task.
var inSlashes = regexp.MustCompile(`^/([^/]+)/$`)

func (t gateTable) readRule(g *Gate, report reporter) {
	agents, err := setting.Agents(t.Agent)
	report("agent", err)
	pattern, err := setting.Pattern(inSlashes.ReplaceAllString(norm.NFC.String(t.Pattern), "$1"))
	if err == nil {
		g.matcher, err = risk.Compile(setting.Gate{Agents: agents, Tools: setting.Globs{"*"}, Pattern: pattern}.Rules())
	}
	report("pattern", err)
	if action := party.Fold(t.Action); action != "" && action != "ask" {
		report("action", errors.New("a gate before a done always asks; remove this line"))
	}
	if tools, _ := setting.Tools(t.Tool); !tools.Matcher()(DoneTool) {
		report("tool", fmt.Errorf("these gates see only %s; to gate another tool, use the plugin's gates setting", DoneTool))
	}
}

func (t gateTable) readCheck(g *Gate, dir string, report reporter) {
	g.Timeout = time.Minute
	report("timeout", set(&g.Timeout, t.Timeout, positiveDuration))
	if t.Check != nil {
		var err error
		g.Check, err = readCommand(t.Check, dir)
		report("check", err)
	} else if t.Timeout != "" {
		report("timeout", errors.New("it limits a check, and this gate has none; add check or remove this line"))
	}
}

func (t gateTable) readReview(g *Gate, report reporter) {
	var err error
	if g.reviewers, err = readAgents(t.Reviewers...); err != nil {
		report("reviewers", err)
		return
	}
	report("quorum", setAtLeast(&g.quorum, t.Quorum, 1))
	switch doers, _ := readAgents(t.Agent); { // a glob gives none
	case len(g.reviewers) > MaxVoters:
		report("reviewers", fmt.Errorf("a gate may have %d", MaxVoters))
	case g.quorum > len(g.reviewers):
		report("quorum", fmt.Errorf("%d can never be reached, since reviewers names %d", g.quorum, len(g.reviewers)))
	case doers != nil && max(g.quorum, 1) == len(g.reviewers) &&
		!slices.ContainsFunc(doers, func(doer string) bool { return !slices.Contains(g.reviewers, doer) }):
		report("reviewers", fmt.Errorf("too few can vote, since nobody reviews their own work and the gate holds only that of %s; add a reviewer",
			strings.Join(doers, ", ")))
	}
	g.person = t.Person != nil && *t.Person
	if t.Person != nil && !g.person && t.Check == nil && g.reviewers == nil {
		report("person", errors.New("the gate would ask nobody; add check or reviewers, or remove the gate"))
	}
}
