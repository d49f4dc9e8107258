package wording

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

// maxRoutines is how many routines the alert about their gateway names.
const maxRoutines = 20

func routine(s writer.Snapshot, e *entry.Entry, gateway string) Message {
	name := fmt.Sprintf("%s's routine %s", e.Obligor, display.Quote(s.Words(e.Text), 80))
	switch {
	case e.Alert == entry.AlertRecovered && e.Count > 1:
		return Message{Headline: fmt.Sprintf("%s is running its routines again; %d had missed their time", gateway, e.Count)}
	case e.Alert == entry.AlertRecovered:
		return Message{Headline: name + " works again"}
	}
	m := Message{Headline: name + " " + runResults[job.Result(e.Cause)], Next: step("Next: %s", Act{Verb: ListRoutines})}
	switch job.Result(e.Cause) {
	case job.Missed:
		m.Facts = []string{"It was due " + localTime(s, e.Job.Next) + "."}
		if roster.Gateway(s.State, e.Gateway).Goodbye {
			m.Facts = append(m.Facts, "The gateway was stopped. "+stoppedRoutines(s, e.Gateway))
		}
	case job.Disabled:
		m.Next = step("Next: mend it, then %s", Act{EnableRoutine, display.Line(e.Job.Ref)})
	default:
		m.Facts = []string{"That was the run of " + localTime(s, e.Job.RanAt) + "."}
		m.Next = step("Next: for the cause, %s", Act{ShowRuns, display.Line(e.Job.Ref)})
	}
	return m
}

// stoppedRoutines names the routines that cannot run while a gateway is down, the next first. It is empty if there are none.
func stoppedRoutines(s writer.Snapshot, gateway string) string {
	routines := slices.DeleteFunc(slices.Collect(s.Jobs(view.RoutinesIn(gateway))), func(j *job.Job) bool {
		return !j.Pending() || work.Policy(s, j).Ignore
	})
	if len(routines) == 0 {
		return ""
	}
	slices.SortStableFunc(routines, func(a, b *job.Job) int { return a.Next.Compare(b.Next) })
	var names []string
	for _, j := range routines[:min(len(routines), maxRoutines)] {
		names = append(names, display.Quote(audience.OfJob(s.State, j.ID).Name, 30))
	}
	if len(routines) > maxRoutines {
		names = append(names, fmt.Sprintf("and %d more", len(routines)-maxRoutines))
	}
	return fmt.Sprintf("%s cannot run: %s.", display.Count(len(routines), "routine"), strings.Join(names, ", "))
}
