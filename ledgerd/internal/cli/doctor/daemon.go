package doctor

import (
	"fmt"

	"kept/ledgerd/internal/text/display"
)

func (f Facts) daemon() []Finding {
	var faults []Finding
	if f.ConfigErr != nil {
		faults = append(faults, Finding{"daemon", Fail, f.ConfigErr.Error(), "mend that line; the daemon cannot start with it"})
	}
	if f.StatusErr != nil {
		faults = append(faults, Finding{"daemon", Fail, f.StatusErr.Error(), "run ledgerd start, and doctor again for the checks that need it"})
	}
	return orFine(faults, "daemon", "running at %s", f.Status.URL)
}

func (f Facts) service() []Finding {
	switch s := f.Service; {
	case f.Remote:
		return nil
	case s.UsersOwn:
		return fine("service", "the daemon is your own ledgerd serve")
	case s.Manager == "" && f.onlyCoders():
		return fine("service", "no service manager runs here, so a hook starts the daemon")
	case s.Manager == "":
		return fine("service", "no service manager runs here, so the plugin starts the daemon")
	case s.Name == "":
		return []Finding{{"service", Warn, fmt.Sprintf("the daemon is not a service of %s, so it may end with the program that started it and tell nobody", s.Manager), reconnect}}
	case s.EndsAtLogout && !f.onlyCoders():
		return []Finding{{"service", Warn, fmt.Sprintf("%s ends the service %s when you log out", s.Manager, s.Name), "run sudo loginctl enable-linger $USER"}}
	default:
		return fine("service", "%s runs the daemon as %s", s.Manager, s.Name)
	}
}

// wall says what keeps an agent from the operator's token and the signing key.
func (f Facts) wall() []Finding {
	switch {
	case f.Remote:
		return fine("wall", "the daemon is elsewhere: an agent that can read neither its files nor your token has only an agent's rights")
	case f.OpenClaw != nil && f.OpenClaw.Sandboxed:
		return fine("wall", "every agent's tools run in a sandbox, away from the daemon's files")
	case f.onlyCoders():
		return fine("wall", "ledgerd refuses an agent's shell, and a hook blocks its data directory: that stops a helpful agent, not one that cheats")
	}
	return fine("wall", "ledgerd refuses an agent's shell, and the plugin blocks its data directory: that stops a helpful agent, not one that cheats")
}

func (f Facts) tokens() []Finding {
	var faults []Finding
	for _, token := range f.Tokens {
		switch {
		case token.Err != nil:
			faults = append(faults, Finding{"tokens", Fail, token.Err.Error(), "restart the daemon, which makes a missing token anew, then run ledgerd connect"})
		case token.Mode.Perm()&0o077 != 0:
			faults = append(faults, Finding{"tokens", Fail, fmt.Sprintf("other users can open %s", token.Path), "chmod 600 that file"})
		}
	}
	return orFine(faults, "tokens", "both are in place, and private")
}

func (f Facts) disk() []Finding {
	return orFine(f.reported("store", "disk", Fail), "disk", "the %s store takes writes, and holds %s",
		f.Status.Store, display.Count(f.Status.Entries, "entry"))
}

func (f Facts) alerts() []Finding {
	findings := append(f.reported("alerts", "alerts", Warn), f.reported("heartbeat", "alerts", Warn)...)
	for _, r := range f.Receivers {
		switch {
		case r.LastError != "":
			findings = append(findings, Finding{"alerts", Fail, fmt.Sprintf("%s did not take a test message: %s", r.Name, r.LastError),
				"check that receiver, and its URL in ledgerd.toml"})
		case r.Pending == 0:
			findings = append(findings, fine("alerts", "%s took a test message", r.Name)...)
		}
	}
	return findings
}
