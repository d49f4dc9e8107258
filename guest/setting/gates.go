package setting

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kept/guest/risk"
)

// Gate is a rule with its parts read.
type Gate struct {
	Agents, Tools  Globs
	Pattern        string
	Reason, Action string
}

// Rules returns the gate as one rule for each agent and tool.
func (g Gate) Rules() (rules []risk.Rule) {
	for _, agent := range slices.Compact(slices.Clone(g.Agents)) {
		for _, tool := range slices.Compact(slices.Clone(g.Tools)) {
			rules = append(rules, risk.Rule{Agent: agent, Tool: tool, Pattern: g.Pattern, Reason: g.Reason, Action: g.Action})
		}
	}
	return rules
}

// covers reports whether g is sure to match every call that other matches.
func (g Gate) covers(other Gate) bool {
	word, plain := regexp.MustCompile(g.Pattern).LiteralPrefix()
	start, _ := regexp.MustCompile(other.Pattern).LiteralPrefix()
	finds := g.Pattern == other.Pattern || plain && word == g.Pattern && strings.Contains(strings.ToLower(start), strings.ToLower(word))
	return finds && g.Agents.Covers(other.Agents) && g.Tools.Covers(other.Tools)
}

// ToolGates reads the plugin's gates, in the order in which to try them. A mistake in one gate changes no other.
func ToolGates(typed []risk.Rule) (rules []risk.Rule, mistakes []error) {
	var gates, broken []Gate
	for i, rule := range typed {
		agents, agentErr := Agents(rule.Agent)
		tools, toolErr := Tools(rule.Tool)
		pattern, patternErr := Pattern(rule.Pattern)
		g := Gate{agents, tools, pattern, cmp.Or(rule.Reason, fmt.Sprintf("it matches gate rule %d", i+1)), rule.Action}
		var orderErr error
		if patternErr != nil {
			// Letting all through would drop the gate, and holding all would stop turns that it was never meant for.
			g.Pattern, g.Action = anyWordOf(rule.Pattern), "ask"
			g.Reason = fmt.Sprintf("the pattern of gate rule %d is broken, and may be meant for this call; see ledgerd doctor", i+1)
			broken = append(broken, g)
			patternErr = fmt.Errorf("%w. Until then it asks about each call that has one of its words", patternErr)
		} else {
			gates, orderErr = insert(gates, g)
		}
		for _, err := range []error{agentErr, toolErr, patternErr, orderErr} {
			if err != nil {
				mistakes = append(mistakes, fmt.Errorf("gate %d: %w", i+1, err))
			}
		}
	}
	for _, g := range append(gates, broken...) {
		rules = append(rules, g.Rules()...)
	}
	return rules, mistakes
}

// insert adds a gate at the end, where the first that matches decides. But a block that an earlier "ask" would always
// hide goes before that one.
func insert(gates []Gate, g Gate) ([]Gate, error) {
	blocks := g.Action == "block"
	hider := slices.IndexFunc(gates, func(earlier Gate) bool { return earlier.covers(g) })
	switch {
	case hider < 0 || blocks == (gates[hider].Action == "block"):
		return append(gates, g), nil
	case blocks:
		return slices.Insert(gates, hider, g), nil
	}
	return gates, errors.New("it never asks, since an earlier gate blocks every call that it matches; move it up")
}

// patternWord finds the words of a pattern. Its first choice passes over escapes such as \s.
var patternWord = regexp.MustCompile(`\\.|(\pL{2,})`)

// anyWordOf returns a pattern that finds any word of a broken one, or else its very text.
func anyWordOf(broken string) string {
	options := []string{regexp.QuoteMeta(visible(broken))}
	for _, found := range patternWord.FindAllStringSubmatch(broken, -1) {
		if found[1] != "" {
			options = append(options, `(?:^|\PL)`+found[1])
		}
	}
	return strings.Join(options, "|")
}
