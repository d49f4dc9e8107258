package wording

import (
	"fmt"
	"strings"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Job says in a sentence what a commitment's job is, and how it stands.
func Job(s writer.Snapshot, l commitment.Link) string {
	words := []string{"Its", l.Noun()}
	switch name := s.Words(l.Name); {
	case name != "":
		words = append(words, display.Quote(name, taskRoom))
	case l.Kind == observed.JobCommand: // by which the process tool finds its output
		words = append(words, display.Quote(strings.TrimPrefix(l.Ref, "exec:"), taskRoom))
	}
	return strings.Join(append(words, jobStanding(l.Job, s.Now)), " ") + "."
}

var jobOutcomes = map[observed.JobOutcome]string{
	observed.JobOK: "succeeded", observed.JobFailed: "failed", observed.JobSkipped: "was skipped", observed.JobStopped: "was stopped",
	observed.JobHeld:   "was held, as its agent's budget is spent",
	observed.JobLost:   "was cut off by a restart, and may have done part of its work",
	observed.JobUnseen: "is no longer listed, so it probably ran",
}

// runResults says how a run of a scheduled job went.
var runResults = map[job.Result]string{
	job.Delivered: "ran and delivered", job.Silent: "ran and said nothing", job.Undelivered: "ran, but its message was not delivered",
	job.Missed: "missed its time", job.Failed: "failed", job.Skipped: "was skipped", job.Disabled: "was disabled by OpenClaw",
}

var deliveries = map[observed.Delivery]job.Result{observed.Delivered: job.Delivered, observed.Silent: job.Silent, observed.Undelivered: job.Undelivered}

// jobStanding says how a job stands, as the rest of a sentence that names it.
func jobStanding(j entry.Job, now time.Time) string {
	switch {
	case j.State == observed.JobRunning:
		return "is running"
	case j.State == observed.JobDisabled && j.GaveUp:
		return runResults[job.Disabled]
	case j.State == observed.JobDisabled || j.State == observed.JobRemoved:
		return "was " + string(j.State)
	case j.State == observed.JobEnded:
		return lastRun(j)
	}
	due := "waits for its event"
	switch {
	case j.Next.IsZero():
	case j.Next.Before(now):
		due = "was due " + display.Relative(j.Next, now)
	default:
		due = "is due " + display.Relative(j.Next, now)
	}
	if j.Outcome == "" {
		return due
	}
	return lastRun(j) + ", and next " + due
}

func lastRun(j entry.Job) string {
	switch {
	case j.Kind == observed.JobCommand && (j.Outcome == observed.JobOK || j.ExitCode != 0):
		return fmt.Sprintf("%s with exit code %d", jobOutcomes[j.Outcome], j.ExitCode)
	case j.Kind == observed.JobAgent && j.Outcome == observed.JobOK:
		return "has been answered"
	case j.Outcome == observed.JobOK && j.Delivery != "":
		return runResults[deliveries[j.Delivery]]
	}
	return jobOutcomes[j.Outcome]
}
