package hooks

import (
	"slices"
	"strings"
	"time"

	"kept/guest/observed"
)

const dayMs = 24 * 3600 * 1000

// jobState is a scheduled job. The scheduler's own hook and its list both have it at event.job.
type jobState struct {
	timed
	Scheduled   string  `from:"event.jobId event.job.id" max:"id"` // its id
	Agent       string  `from:"event.job.agentId event.agentId" max:"key"`
	Label       string  `from:"event.job.name" max:"name"`
	Schedule    string  `from:"event.job.schedule.kind" max:"word"`
	ScheduledAt string  `from:"event.job.schedule.at" max:"word"`
	Expression  string  `from:"event.job.schedule.expr" max:"name"`
	EveryMs     float64 `from:"event.job.schedule.everyMs"`
	Target      string  `from:"event.job.sessionTarget" max:"word"`
	Enabled     bool    `from:"event.job.enabled"`
	GaveUp      bool    `from:"event.job.state.autoDisabled"`
	Running     bool    `from:"event.job.state.runningAtMs event.job.state.queuedAtMs"`
	NextAt      float64 `from:"event.job.state.nextRunAtMs"`

	// Its last run.
	RanAt      float64 `from:"event.runAtMs event.job.state.lastRunAtMs"`
	Ms         float64 `from:"event.durationMs event.job.state.lastDurationMs"`
	Status     string  `from:"event.status event.job.state.lastRunStatus" max:"word"`
	Delivery   string  `from:"event.deliveryStatus event.job.state.lastDeliveryStatus" max:"word"`
	Suppressed bool    `from:"event.deliverySuppressionReason event.job.state.deliverySuppressionReason"`
	Warning    string  `from:"event.job.state.lastFailureNotificationDeliveryStatus" max:"word"`
}

var (
	runOutcomes   = map[string]observed.JobOutcome{"ok": observed.JobOK, "error": observed.JobFailed, "skipped": observed.JobSkipped}
	runDeliveries = map[string]observed.Delivery{"delivered": observed.Delivered, "not-delivered": observed.Undelivered}
)

// read takes a scheduled job's terms and state from a hook or the list. action is the hook's.
func (j *scheduledJob) read(in *jobState, action string) {
	if in.Schedule != "" {
		j.Name, j.inMain = in.Label, in.Target == "main"
		j.Recurs = in.Schedule != "at" && in.Schedule != "on-exit"
		j.Daily = in.EveryMs >= dayMs || runsDailyAtMost(in.Expression)
		j.At = 0
		if at, err := time.Parse(time.RFC3339, in.ScheduledAt); err == nil {
			j.At = at.UnixMilli()
		}
	}
	if action != "started" {
		j.readRun(in)
	}
	j.Next, j.GaveUp = int64(in.NextAt), !in.Enabled && (in.GaveUp || j.GaveUp)

	// A one-time job is over once it has run, unless OpenClaw will try again or the run was a trial before its time.
	over := !j.Recurs && j.Outcome != "" && (!in.Enabled && j.RanAt >= j.At || in.Enabled && j.Next <= j.RanAt && j.At != 0)
	switch {
	case action == "started" || in.Running && action != "finished":
		j.State, j.Outcome, j.Delivery, j.Warning = observed.JobRunning, "", "", ""
	case over || j.removed && action == "finished" || j.removed && j.State == observed.JobEnded:
		j.State, j.Next = observed.JobEnded, 0
	case j.removed:
		j.State, j.Next = observed.JobRemoved, 0
	case in.Enabled:
		j.State = observed.JobDue
	default:
		j.State, j.Next = observed.JobDisabled, 0
	}
}

func (j *scheduledJob) readRun(in *jobState) {
	j.RanAt, j.Outcome, j.Delivery, j.Warning = int64(in.RanAt), runOutcomes[in.Status], runDeliveries[in.Delivery], ""
	switch {
	case j.Outcome != "" && j.overBudget:
		j.Outcome, j.Delivery = observed.JobHeld, ""
	case j.Outcome == observed.JobOK && (in.Suppressed || j.saidNothing):
		j.Delivery = observed.Silent
	case j.Outcome == observed.JobOK && in.Delivery == "unknown" && j.Speaks:
		j.Delivery = observed.Undelivered
	}
	switch {
	case in.Warning == "unknown":
		j.Warning = observed.WarningSending
	case in.Warning == "delivered" && j.Chat.Owner:
		j.Warning = observed.WarnedOwner
	case in.Warning == "delivered":
		j.Warning = observed.WarnedChat
	}
}

// runsDailyAtMost reads a cron expression, which may begin with seconds, for a single minute of a single hour.
func runsDailyAtMost(expression string) bool {
	fields := strings.Fields(expression)
	if len(fields) < 5 {
		return len(fields) == 1 && fields[0] != "@hourly"
	}
	return !slices.ContainsFunc(fields[:len(fields)-3], func(field string) bool { return strings.Trim(field, "0123456789") != "" })
}
