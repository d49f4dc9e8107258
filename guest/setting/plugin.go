package setting

import (
	"fmt"
	"regexp"
	"strings"

	"kept/guest/risk"
)

// Plugin is those of the plugin's settings that OpenClaw's schema lets through although they cannot work.
type Plugin struct {
	Agents, ExcludeTools []string
	Gates                []risk.Rule
	Reader               bool
	ReadsPerDay          *int
	LedgerRoot, LogRoot  string
}

// RecordedAgents reads the plugin's agents setting into a test of whether an agent is recorded. With none, all are.
func RecordedAgents(typed []string) func(agent string) bool {
	if globs := readEach(typed, Agents); globs != nil {
		return globs.Matcher()
	}
	return func(string) bool { return true }
}

// ExcludedTools reads the plugin's excludeTools setting.
func ExcludedTools(typed []string) (excluded []*regexp.Regexp) {
	for _, glob := range readEach(typed, Tools) {
		excluded = append(excluded, risk.ToolGlob(glob))
	}
	return excluded
}

func readEach(typed []string, read func(string) (Globs, error)) (all Globs) {
	for _, text := range typed {
		if strings.TrimSpace(text) != "" {
			globs, _ := read(text) // [Plugin.Mistakes] reports the error
			all = append(all, globs...)
		}
	}
	return all
}

// Mistakes says what cannot work in a gateway that has these agents. Each names its setting and its cure.
func (p Plugin) Mistakes(agents []string) (mistakes []string) {
	note := func(where string, err error) {
		if err != nil {
			mistakes = append(mistakes, fmt.Sprintf("%s: %v", where, err))
		}
	}
	needAgent := func(text string) error {
		if unknown := UnknownAgents(text, agents); unknown != nil {
			return fmt.Errorf("%q matches none of the gateway's agents, which are %s", strings.Join(unknown, ", "), strings.Join(agents, ", "))
		}
		return nil
	}
	for _, text := range p.Agents {
		_, err := Agents(text)
		note("agents", err)
		note("agents", needAgent(text))
	}
	for _, text := range p.ExcludeTools {
		_, err := Tools(text)
		note("excludeTools", err)
	}
	_, inGates := ToolGates(p.Gates)
	for _, err := range inGates {
		note("gates", err)
	}
	for i, rule := range p.Gates {
		note(fmt.Sprint("gates: gate ", i+1), needAgent(rule.Agent))
	}
	if p.Reader && p.ReadsPerDay != nil && *p.ReadsPerDay == 0 {
		mistakes = append(mistakes, "readsPerDay: with 0 the reader reads nothing; raise it, or set reader to false")
	}
	note("ledgerRoot", needFullPath(p.LedgerRoot))
	note("logRoot", needFullPath(p.LogRoot))
	return mistakes
}

func needFullPath(path string) error {
	if first, _, _ := strings.Cut(strings.TrimSpace(path), "/"); first != "" && first != "~" {
		return fmt.Errorf("%q depends on where the gateway was started; begin it with / or ~/", path)
	}
	return nil
}
