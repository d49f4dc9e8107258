package doctor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/gateway/openclaw"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

const reconnect = "run ledgerd connect"

// wiring judges OpenClaw's configuration. For a gateway on another host, only the daemon can tell.
func (f Facts) wiring() []Finding {
	permission := f.reported("permission", "permission", Fail)
	switch {
	case f.onlyCoders():
		return nil
	case f.OpenClawErr != nil:
		return append(permission, Finding{"plugin", Fail, f.OpenClawErr.Error(), "run openclaw doctor"})
	case f.OpenClaw == nil:
		return append(permission, Finding{"plugin", Warn, "openclaw is not on PATH, so its settings were not checked",
			"run doctor where the gateway runs, as its user"})
	case f.OpenClaw.Installed && !f.OpenClaw.ConversationAccess:
		permission = []Finding{{"permission", Fail, "the plugin may not see turns, so prompts carry no commitments",
			reconnect + ", which sets plugins.entries.kept.hooks.allowConversationAccess"}}
	case f.OpenClaw.Installed:
		permission = orFine(permission, "permission", "the plugin may see turns")
	}
	return slices.Concat(f.plugin(), permission, f.mcpEntry(), f.agents())
}

func (f Facts) agents() (findings []Finding) {
	for _, agent := range slices.Sorted(maps.Keys(f.OpenClaw.Obstacles)) {
		var faults []Finding
		for _, o := range f.OpenClaw.Obstacles[agent] {
			cure := fmt.Sprintf("change %s so that it lets %s through", o.Setting(), openclaw.ToolsGlob)
			if o.Curable {
				cure = fmt.Sprintf("%s, which adds %s to %s", reconnect, openclaw.ToolsGlob, o.Setting())
			}
			faults = append(faults, Finding{"agent " + agent, Warn, "it is watched, but cannot reach Kept's tools: " + o.Why, cure})
		}
		if f.OpenClaw.MCPTools > 0 {
			faults = orFine(faults, "agent "+agent, "it can reach Kept's tools")
		}
		findings = append(findings, faults...)
	}
	if f.OpenClaw.AsksOnCodex {
		findings = append(findings, Finding{"gates", Warn, "on Codex, a gate that asks waits only 8 seconds for you, and then blocks the call",
			"run agents whose calls you want to approve on the embedded runtime or claude-cli"})
	}
	return findings
}

func (f Facts) plugin() []Finding {
	switch {
	case !f.OpenClaw.Installed:
		return []Finding{{"plugin", Fail, "OpenClaw does not have it", reconnect}}
	case !f.OpenClaw.Enabled:
		return []Finding{{"plugin", Fail, "it is installed, and turned off",
			reconnect + "; if it stays off, look at plugins.enabled and plugins.deny"}}
	}
	return fine("plugin", "installed and enabled")
}

func (f Facts) mcpEntry() []Finding {
	switch {
	case !f.OpenClaw.MCPEntry:
		return []Finding{{"MCP entry", Fail, "mcp.servers.kept is missing, so agents have none of Kept's tools", reconnect}}
	case f.OpenClaw.MCPTools == 0:
		return []Finding{{"MCP entry", Fail, "OpenClaw gets no tools through it: " + f.OpenClaw.MCPFailure,
			reconnect + ", which writes the daemon's address and token"}}
	}
	return fine("MCP entry", "OpenClaw gets %s through it", display.Count(f.OpenClaw.MCPTools, "tool"))
}

func (f Facts) gateways() []Finding {
	if f.onlyCoders() {
		return nil
	}
	i := slices.IndexFunc(f.Status.Producers, func(p report.Producer) bool { return isGateway(p) && (p.State == "connected" || p.State == "idle") })
	if i < 0 {
		return []Finding{{"gateway", Fail, "no gateway has the plugin loaded and reaches this daemon",
			"start it, or run openclaw gateway restart, and look for [kept] in its output"}}
	}
	p := f.Status.Producers[i]
	return slices.Concat(fine("gateway", "OpenClaw %s was heard from %s", p.OpenClaw, display.Relative(p.LastContact, f.Status.Now)),
		f.reported("gateway", "gateway", Warn), f.reported("channels", "channels", Fail), f.capabilities())
}

// consequences says what it means for a person that a host lacks a capability.
var consequences = map[wire.Capability]string{
	wire.Pings: "is never called silent", wire.Boots: "leaves no gap when it is killed", wire.Wakes: "cannot be woken",
	wire.Chats: "is sent no notices", wire.Main: "is not woken for new work",
}

func (f Facts) capabilities() (findings []Finding) {
	for _, p := range f.Status.Producers {
		var limits []string
		for _, c := range p.Lacks {
			limits = append(limits, consequences[c])
		}
		if limits != nil && isGateway(p) {
			findings = append(findings, fine("gateway", "by its own account, %s %s", display.ShortID(p.Gateway), strings.Join(limits, ", "))...)
		}
	}
	return findings
}

func (f Facts) hooks() []Finding {
	if f.onlyCoders() {
		return nil
	}
	var last time.Time
	for _, p := range f.Status.Producers {
		if isGateway(p) && p.LastHook.After(last) {
			last = p.LastHook
		}
	}
	faults := f.reported("hooks", "hooks", Fail)
	if faults == nil && last.IsZero() {
		faults = []Finding{{"hooks", Warn, "no turn has been recorded yet", "send an agent a message, then run doctor again"}}
	}
	findings := orFine(faults, "hooks", "the last one arrived %s", display.Relative(last, f.Status.Now))
	if slices.ContainsFunc(f.Status.Producers, func(p report.Producer) bool { return p.NeedsReader }) {
		findings = append(findings, Finding{"reader", Warn, "most replies are not in English, so their promises and claims are missed",
			reconnect + " --reader, which says what that costs before it changes anything"})
	}
	return append(findings, f.reported("reader", "reader", Warn)...)
}

func (f Facts) versions() []Finding {
	faults := slices.Concat(f.reported("protocol", "versions", Fail), f.reported("version", "versions", Warn))
	differs := func(part, version string) {
		if version != f.Version {
			faults = append(faults, Finding{"versions", Warn, fmt.Sprintf("%s is %s, and this ledgerd %s", part, version, f.Version),
				"run the newer one's ledgerd connect"})
		}
	}
	differs("the daemon", f.Status.Version)
	if f.OpenClaw != nil && f.OpenClaw.Installed {
		differs("the installed plugin", f.OpenClaw.Version)
	}
	return orFine(faults, "versions", "all are %s", f.Version)
}
