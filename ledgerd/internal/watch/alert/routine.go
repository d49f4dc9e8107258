package alert

import (
	"fmt"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// maxNamed is how many routines the alert about their gateway names.
const maxNamed = 20

var troubles = map[job.Result]string{
	job.Missed: "missed its time", job.Failed: "failed", job.Skipped: "was skipped", job.Silent: "ran and said nothing",
	job.Undelivered: "ran, but its message was not delivered", job.Disabled: "was disabled by OpenClaw",
}

func routine(s writer.Snapshot, e *entry.Entry, gateway string) notice {
	name := fmt.Sprintf("%s's routine %s", e.Obligor, display.Quote(s.Words(e.Text), 80))
	switch {
	case e.Alert == entry.AlertRecovered && e.Count > 1:
		return notice{headline: fmt.Sprintf("%s is running its routines again; %d had missed their time", gateway, e.Count)}
	case e.Alert == entry.AlertRecovered:
		return notice{headline: name + " works again"}
	}
	n := notice{headline: name + " " + troubles[job.Result(e.Cause)], next: "Next: ledgerd routines"}
	const layout = "Mon 2 Jan 15:04 MST"
	switch job.Result(e.Cause) {
	case job.Missed:
		n.facts = []string{"It was due " + e.Job.Next.In(s.Config.Location).Format(layout) + "."}
		if roster.Gateway(s.State, e.Gateway).Goodbye {
			n.facts = append(n.facts, "The gateway was stopped. "+heldUp(s, e.Gateway))
		}
	case job.Disabled:
		n.next = "Next: mend it, then openclaw automations enable " + display.Line(e.Job.Ref)
	default:
		n.facts = []string{"That was the run of " + e.Job.RanAt.In(s.Config.Location).Format(layout) + "."}
		n.next = "Next: for the cause, openclaw automations runs --id " + display.Line(e.Job.Ref)
	}
	return n
}

// heldUp names the routines that cannot run while a gateway is down, the next first. It is empty if there are none.
func heldUp(s writer.Snapshot, gateway string) string {
	routines := slices.DeleteFunc(slices.Collect(s.Jobs(view.RoutinesIn(gateway))), func(j *job.Job) bool {
		return !j.Pending() || work.Policy(s, j).Ignore
	})
	if len(routines) == 0 {
		return ""
	}
	slices.SortStableFunc(routines, func(a, b *job.Job) int { return a.Next.Compare(b.Next) })
	var names []string
	for _, j := range routines[:min(len(routines), maxNamed)] {
		names = append(names, display.Quote(audience.OfJob(s.State, j.ID).Name, 30))
	}
	if len(routines) > maxNamed {
		names = append(names, fmt.Sprintf("and %d more", len(routines)-maxNamed))
	}
	return fmt.Sprintf("%s cannot run: %s.", display.Count(len(routines), "routine"), strings.Join(names, ", "))
}
