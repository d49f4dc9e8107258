// Package doctor judges each link between an agent's turn and a person's phone. It does no I/O: the caller
// gathers the [Facts]. Every finding that is not fine comes with its cure, and one broken link does not
// hide another.
package doctor

import (
	"fmt"
	"io/fs"
	"slices"

	"kept/ledgerd/internal/coder/setup"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/gateway/openclaw"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/alert"
)

// Facts is what could be learned. Each error says why the field before it is missing.
type Facts struct {
	Version string // of the program that asks

	Config    *config.Config
	ConfigErr error // what is wrong with ledgerd.toml
	Tokens    []Token
	// Remote says that the daemon was named by its URL, so its files and its service were not looked at.
	Remote  bool
	Service Service

	Status    report.Status
	StatusErr error
	// Receivers is how a test message to each went.
	Receivers []alert.Receiver

	// OpenClaw is nil if there is no such program on PATH.
	OpenClaw    *openclaw.State
	OpenClawErr error
	// Coders is Claude Code and Codex, as far as they are connected.
	Coders []setup.State
}

// Token is one of the daemon's token files.
type Token struct {
	Path string
	Mode fs.FileMode
	Err  error // why it cannot be read, or why the daemon refuses it
}

// Service is how the daemon is kept running.
type Service struct {
	Manager string // systemd or launchd; empty if none runs
	// Name is that of the service whose process the daemon is, or empty.
	Name string
	// UsersOwn says that the daemon is a `ledgerd serve` that the user runs in their own way.
	UsersOwn     bool
	EndsAtLogout bool
}

// Level is how bad a finding is.
type Level string

// The levels. Kept does its job despite a warning, and does not with a failure.
const (
	OK   Level = "ok"
	Warn Level = "warn"
	Fail Level = "fail"
)

// Finding is the state of one link.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

// Diagnose returns the findings in the order in which to mend them.
func Diagnose(f Facts) []Finding {
	findings := slices.Concat(f.daemon(), f.tokens(), f.wiring(), f.coders(), f.settings())
	if f.StatusErr != nil {
		return findings
	}
	return slices.Concat(findings, f.service(), f.gateways(), f.hooks(), f.versions(), f.disk(), f.alerts(), f.wall())
}

// Failures counts the findings that keep Kept from doing its job.
func Failures(findings []Finding) (n int) {
	for _, finding := range findings {
		if finding.Level == Fail {
			n++
		}
	}
	return n
}

func fine(check, format string, args ...any) []Finding {
	return []Finding{{Check: check, Level: OK, Detail: fmt.Sprintf(format, args...)}}
}

// orFine returns faults, or that all is well if there are none.
func orFine(faults []Finding, check, format string, args ...any) []Finding {
	if len(faults) > 0 {
		return faults
	}
	return fine(check, format, args...)
}

// reported returns the problems of one topic that the daemon has noticed by itself.
func (f Facts) reported(topic, check string, level Level) (findings []Finding) {
	for _, p := range f.Status.Problems {
		if p.Topic == topic {
			findings = append(findings, Finding{check, level, p.What, p.Cure})
		}
	}
	return findings
}
