package doctor

import (
	"fmt"
	"slices"

	"kept/ledgerd/internal/coder/setup"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

func isGateway(p report.Producer) bool {
	return !slices.Contains(setup.Names, p.Name)
}

// onlyCoders reports whether Kept is used with Claude Code or Codex alone, so that it is no fault to have no OpenClaw.
func (f Facts) onlyCoders() bool {
	return f.Coders != nil && (f.OpenClaw == nil || !f.OpenClaw.Installed) && !slices.ContainsFunc(f.Status.Producers, isGateway)
}

func (f Facts) coders() (findings []Finding) {
	for _, s := range f.Coders {
		faults := f.coderFaults(s)
		i := slices.IndexFunc(f.Status.Producers, func(p report.Producer) bool { return p.Name == s.Name && !p.LastHook.IsZero() })
		switch {
		case faults != nil:
			findings = append(findings, faults...)
		case f.StatusErr != nil:
			findings = append(findings, fine(s.Name, "its hooks and tools are in place")...)
		case i < 0:
			findings = append(findings, Finding{s.Name, Warn, "its hooks and tools are in place, but no turn has been recorded yet",
				"start a new session and send a message, then run doctor again"})
		default:
			last := display.Relative(f.Status.Producers[i].LastHook, f.Status.Now)
			findings = append(findings, fine(s.Name, "its hooks and tools are in place, and its last turn was recorded %s", last)...)
		}
	}
	return findings
}

func (f Facts) coderFaults(s setup.State) (faults []Finding) {
	again := reconnect + " " + s.Name
	fail := func(cure, format string, args ...any) {
		faults = append(faults, Finding{s.Name, Fail, fmt.Sprintf(format, args...), cure})
	}
	switch {
	case s.Err != nil:
		fail("mend that, then "+again, "%v", s.Err)
	case s.Hooks < s.Needed:
		fail(again, "%s has %d of Kept's %d hooks", s.HooksFile, s.Hooks, s.Needed)
	case s.Elsewhere:
		fail(again+", or give doctor that ledger with --data", "its hooks lead to another ledger than %s", s.Dir)
	case s.ToolsURL == "":
		fail(again, "%s has no MCP server kept, so the agent has none of Kept's tools", s.ToolsFile)
	case f.StatusErr == nil && s.ToolsURL != f.Status.URL+"/mcp":
		fail(again+"; if you wrote that entry yourself, remove it first", "the MCP server kept in %s is not this daemon, which is at %s", s.ToolsFile, f.Status.URL)
	}
	if s.Hooks > 0 && !s.HookRuns {
		fail(again, "its hooks run %s, which is not there", s.Hook)
	}
	if s.TurnedOff {
		fail("remove that setting", "disableAllHooks in %s turns Kept's hooks off", s.HooksFile)
	}
	if s.Untrusted > 0 {
		fail(again+" in your own terminal, or trust and enable them with /hooks in Codex", "Codex skips %d of Kept's hooks, since you have not trusted them", s.Untrusted)
	}
	return faults
}
