package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/alert"
)

type statusCmd struct{}

func (statusCmd) Run(a *app) error {
	status, err := get[report.Status](a, "/v1/status")
	if err != nil {
		return err
	}
	return a.result(status, func() { a.printStatus(status) })
}

func (a *app) printStatus(s report.Status) {
	if s.Rebuilding != nil {
		a.say("ledgerd %s is running at %s, and rebuilding its views from the log: %.0f%% done.", s.Version, s.URL, *s.Rebuilding*100)
		a.say("Gateways keep their events until it has finished. After ledgerd stop, the next start goes on from there.")
		return
	}
	health := "healthy"
	if !s.Healthy {
		health = "NOT TAKING WRITES"
	}
	a.table([][]string{
		{"Daemon", fmt.Sprintf("%s; version %s at %s, up %s", health, s.Version, s.URL, display.Span(s.Now.Sub(s.StartedAt)))},
		{"Ledger", fmt.Sprintf("%s in %s", display.Count(s.Entries, "entry"), s.Store)},
		{"Key", s.Key},
		{"Owed", fmt.Sprintf("%d live; %d gated, escalated or overdue", s.Live, s.Attention)},
		{"Kept", fmt.Sprintf("%d only after a wake-up", s.KeptAfterWake)},
		{"Routines", fmt.Sprintf("%d; %d in trouble", s.Routines, s.Incidents)},
		{"Outbox", outbox(s.Outbox)},
	}, false)
	a.say("")
	if len(s.Producers) == 0 {
		a.say("No agent has reported yet. Send one a message, or first connect it: ledgerd connect all")
	} else {
		a.table(producers(s), true)
	}
	for _, p := range s.Problems {
		a.say("")
		a.say("! %s", p.What)
		a.say("  Cure: %s", p.Cure)
	}
}

func outbox(o alert.Status) string {
	var receivers []string
	for _, r := range o.Receivers {
		receivers = append(receivers, fmt.Sprintf("%s: %d undelivered", r.Name, r.Pending))
	}
	if o.Quiet {
		receivers = append(receivers, "it is quiet hours")
	}
	return strings.Join(receivers, "; ")
}

func producers(s report.Status) [][]string {
	rows := [][]string{{"PRODUCER", "STATE", "OPENCLAW", "PLUGIN", "LAST CONTACT", "BACKLOG", "GAPS", "SKIPPED", "AGENTS", "ID"}}
	for _, p := range s.Producers {
		gaps := strconv.Itoa(p.Gaps)
		if p.Gaps > 0 {
			gaps += fmt.Sprintf(" (%d lost)", p.Lost)
		}
		rows = append(rows, []string{
			strings.TrimSuffix(p.Name+"@"+p.Site, "@"), p.State, cmp.Or(p.OpenClaw, "-"), cmp.Or(p.Version, "-"), display.Relative(p.LastContact, s.Now),
			strconv.Itoa(p.Backlog), gaps, strconv.Itoa(p.Skipped), strings.Join(p.Agents, ", "), display.ShortID(p.Gateway),
		})
	}
	return rows
}
