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
	findings := f.reported("alerts", "alerts", Warn)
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
