package doctor

import "kept/ledgerd/internal/core/party"

// settings names each setting that was accepted and cannot work.
func (f Facts) settings() (findings []Finding) {
	if f.ConfigErr == nil { // which is a finding of its own
		findings = f.reported("settings", "settings", Warn)
	}
	if f.OpenClaw != nil {
		for _, mistake := range f.OpenClaw.Mistakes {
			findings = append(findings, Finding{"settings", Fail, mistake, "mend it under plugins.entries.kept.config in openclaw.json"})
		}
	}
	var agents []string
	for _, p := range f.Status.Producers {
		for _, id := range p.Agents {
			if agent, err := party.Agent(id, p.Site); err == nil {
				agents = append(agents, agent)
			}
		}
	}
	if f.Config == nil || agents == nil {
		return findings
	}
	for _, note := range f.Config.UnknownAgents(agents) {
		findings = append(findings, Finding{"settings", Warn, note, "mend the name or, if it is another program's agent, add @local to it"})
	}
	return findings
}
