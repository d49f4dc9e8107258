package job

import (
	"slices"
	"time"

	"kept/guest/observed"
)

const (
	// spokenRuns is how many runs of a daily routine must deliver in a row before a silent run counts as trouble.
	spokenRuns = 5
	// WarningTime is how long OpenClaw is given to send its own warning of a failure.
	WarningTime = 15 * time.Second
)

// Policy is what the operator has set for a routine.
type Policy struct{ MustDeliver, Ignore bool }

// Trouble returns why the routine's runs call for an incident, if they do.
func (j *Job) Trouble(p Policy) Result {
	last, before := j.back(0), j.back(1)
	switch {
	case p.Ignore || j.Gone():
		return ""
	case j.GaveUp:
		return Disabled
	case j.State == observed.JobDisabled || j.State == observed.JobRunning: // a person disabled it, or this run may succeed
		return ""
	case last == Held: // the budget has raised its own alert
	case last == Missed:
		if j.State == observed.JobDue && j.Next.Equal(j.Runs[len(j.Runs)-1].At) {
			return Missed
		}
	case j.isBad(last):
		if j.isBad(before) || (j.Daily || p.MustDeliver) && !j.Retrying() {
			return last
		}
	case last != "" && last != Delivered && p.MustDeliver, last == Silent && j.Daily && j.spokeBefore(1, spokenRuns):
		return Silent
	}
	return ""
}

// Over reports whether the routine's incident has ended. An incident for a missed run ends as soon as the scheduler works
// again. Any other needs a good run. If a daily routine used to deliver, one silent run after a failure is not a good run.
func (j *Job) Over(p Policy) bool {
	cause, last := j.Incident.Cause, j.back(0)
	switch {
	case cause == "":
		return false
	case p.Ignore || j.Gone():
		return true
	case cause == Missed:
		return j.Trouble(p) != Missed
	case last == "" || last == Missed || last == Held || j.isBad(last):
		return false
	case j.Trouble(p) != "" || !j.Runs[len(j.Runs)-1].At.After(j.Incident.LastRun):
		return false
	case last == Delivered:
		return true
	}
	usedToSpeak := slices.ContainsFunc(j.Runs, func(r Run) bool { return r.Result == Delivered })
	return cause != Silent && (!j.Daily || !usedToSpeak || !j.isBad(j.back(1)))
}

// InTrouble reports whether the routine needs a person. While a person has it disabled, its incident only rests: it goes on,
// with no second alert, once the routine is enabled again.
func (j *Job) InTrouble() bool {
	return j.Incident.Cause != "" && (j.State != observed.JobDisabled || j.GaveUp)
}

// Gone reports whether the job will never run again.
func (j *Job) Gone() bool {
	return j.State == observed.JobRemoved || j.State == observed.JobEnded
}

// isBad reports whether a run failed. A skipped run counts only for a daily routine, which gets no other chance that day.
func (j *Job) isBad(r Result) bool {
	return r == Failed || r == Undelivered || r == Skipped && j.Daily
}

// back returns the result of the nth run before the last, or none.
func (j *Job) back(n int) Result {
	if n >= len(j.Runs) {
		return ""
	}
	return j.Runs[len(j.Runs)-1-n].Result
}

func (j *Job) spokeBefore(from, runs int) bool {
	for n := range runs {
		if j.back(from+n) != Delivered {
			return false
		}
	}
	return true
}
