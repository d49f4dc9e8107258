// Package risk decides which actions need a person. One rule format serves both gates: the plugin's,
// before a tool runs, and the daemon's, before a done counts. With no rules nothing is gated.
package risk

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Action is something that an agent is about to do.
type Action struct {
	Agent string
	Tool  string
	Texts []string // a tool's arguments, or a commitment's task and outcome
}

// Decision is autonomous, or gated with a reason.
type Decision struct {
	Gated  bool
	Block  bool // refuse outright, without asking
	Reason string
}

// Rule gates the actions that match all of its parts. An empty part matches everything, and letter case
// never matters.
type Rule struct {
	Agent   string `json:"agent,omitempty"   toml:"agent"`   // glob
	Tool    string `json:"tool,omitempty"    toml:"tool"`    // glob
	Pattern string `json:"pattern,omitempty" toml:"pattern"` // RE2, searched for in each text
	Reason  string `json:"reason,omitempty"  toml:"reason"`
	Action  string `json:"action,omitempty"  toml:"action"` // "ask", the default, or "block"
}

// Rules classifies an action by the first rule that matches it.
type Rules []matcher

type matcher struct {
	agent, tool, pattern *regexp.Regexp
	decision             Decision
}

// Compile checks rules and prepares them for use.
func Compile(rules []Rule) (Rules, error) {
	compiled := make(Rules, len(rules))
	for i, r := range rules {
		pattern, err := regexp.Compile("(?i)" + r.Pattern)
		if err != nil {
			return nil, fmt.Errorf("gate %d: pattern %q is not a regular expression: %w", i+1, r.Pattern, err)
		}
		if r.Action != "" && r.Action != "ask" && r.Action != "block" {
			return nil, fmt.Errorf(`gate %d: action is %q; write "ask" or "block"`, i+1, r.Action)
		}
		reason := cmp.Or(r.Reason, fmt.Sprintf("it matches gate rule %d", i+1))
		compiled[i] = matcher{
			agent: Glob(cmp.Or(r.Agent, "*")), tool: ToolGlob(cmp.Or(r.Tool, "*")), pattern: pattern,
			decision: Decision{Gated: true, Block: r.Action == "block", Reason: reason},
		}
	}
	return compiled, nil
}

// Classify returns the decision of the first rule that matches.
func (rules Rules) Classify(a Action) Decision {
	return rules.ClassifyAs(a, nil)
}

// ClassifyAs is [Rules.Classify] for a tool that a rule may also call by other names.
func (rules Rules) ClassifyAs(a Action, otherNames []string) Decision {
	for _, m := range rules {
		named := m.tool.MatchString(a.Tool) || slices.ContainsFunc(otherNames, m.tool.MatchString)
		if named && m.agent.MatchString(a.Agent) && m.matchesText(a.Texts) {
			return m.decision
		}
	}
	return Decision{}
}

func (m matcher) matchesText(texts []string) bool {
	return slices.ContainsFunc(texts, m.pattern.MatchString) || (len(texts) == 0 && m.pattern.MatchString(""))
}

// Glob compiles a name pattern in which * is any run of characters and ? any one. Unlike path.Match it
// gives no character a special role, because tool names may hold slashes and brackets.
func Glob(glob string) *regexp.Regexp {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	literal := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(glob), "\uFFFD"))
	return regexp.MustCompile("(?is)^" + wildcards.Replace(literal) + "$")
}

// ToolGlob is [Glob] for tools. It takes - and _ for the same, since some runtimes respell the name of an MCP server.
func ToolGlob(glob string) *regexp.Regexp {
	return regexp.MustCompile(strings.NewReplacer("-", "[-_]", "_", "[-_]").Replace(Glob(glob).String()))
}
