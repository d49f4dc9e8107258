package wording

import (
	"fmt"
	"slices"
	"strings"

	"kept/guest/observed"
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

func routine(s writer.Snapshot, e *entry.Entry) Message {
	m := routineNews(s, e)
	if agent := agentTag(s, e.Obligor); agent != "" && e.Count <= 1 {
		m.Headline += " (agent " + display.Quote(agent, 60) + ")"
	}
	return m
}

func routineNews(s writer.Snapshot, e *entry.Entry) Message {
	name := "The routine " + display.Quote(s.Words(e.Text), 80)
	switch {
	case e.Alert == entry.AlertRecovered && e.Count > 1:
		return Message{
			Headline: fmt.Sprintf("%s is running its routines again; %d had missed their time", gatewayName(e.Gateway), e.Count), Next: nothingToDo,
		}
	case e.Alert == entry.AlertRecovered:
		return Message{Headline: name + " works again", Next: nothingToDo}
	}
	m := Message{Headline: name + " " + runResults[job.Result(e.Cause)]}
	if job.Result(e.Cause) == job.Failed && e.Job.Outcome == observed.JobOK {
		m.Headline = name + " ran, but failed to do its work"
	}
	advice := "Ask the agent why, or look at that job's runs in OpenClaw."
	switch job.Result(e.Cause) {
	case job.Missed:
		m.Facts, advice = []string{"It was to run " + localTime(s, e.Job.Next) + ", and did not."}, "Check that OpenClaw is running."
		if roster.Gateway(s.State, e.Gateway).Goodbye {
			m.Facts = append(m.Facts, "OpenClaw was stopped. "+stoppedRoutines(s, e.Gateway))
		}
	case job.Disabled:
		m.Facts, advice = []string{"It will not run again until it is turned back on."}, "Ask the agent to mend it and turn it on."
	default:
		m.Facts = []string{"That was the scheduled run of " + localTime(s, e.Job.RanAt) + ". Kept will tell you when it works again."}
	}
	m.Next = step(advice, Act{Verb: ListRoutines})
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
