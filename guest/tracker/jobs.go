package tracker

import (
	"slices"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
)

const (
	// MaxJobs is how many jobs of one turn or one session are remembered.
	MaxJobs = 16
	// maxJobTurns is how many turns of one job are remembered.
	maxJobTurns = 4
)

// Job is work that runs outside a person's turn, such as a background command. If its Ref is the Run or the Session of
// a turn, that turn is doing the job.
type Job struct {
	wire.Job
	// Reported says that the daemon knows of it. A job that the agent sees end in the turn that started it is never reported.
	Reported bool
	class    effect.Class // of the call that started it
	result   string       // its last reply, for the reader of the turn that passes it on
}

// Job returns the job that the host calls ref, or nil.
func (tr *Tracker) Job(ref string) *Job {
	return tr.jobs.Get(ref)
}

// LatestJob returns the last job that a session has started and that is wanted, or nil.
func (tr *Tracker) LatestJob(key string, wanted func(*Job) bool) *Job {
	for _, j := range slices.Backward(tr.session(key).jobs) {
		if wanted(j) {
			return j
		}
	}
	return nil
}

// ScheduledJob returns the job that the host's scheduler calls ref, and makes it if it is new.
func (tr *Tracker) ScheduledJob(ref, agent string) *Job {
	j := tr.jobs.Get(ref)
	if j == nil {
		task := wire.Task{ID: deriveID(tr.settings.Gateway, wire.TriggerCron, ref), Kind: observed.JobScheduled, Ref: ref}
		j = &Job{Job: wire.Job{Task: task, Agent: agent}}
		tr.jobs.Put(ref, j)
	}
	return j
}

// JobStarted notes that a call has left a job running. The tracker gives the task its ID. The daemon learns of the job
// if it is still running when the turn ends.
func (tr *Tracker) JobStarted(t *Turn, c *Call, task wire.Task) *Job {
	task.ID = deriveID(tr.settings.Gateway, t.ID, task.Ref)
	j := &Job{Job: wire.Job{Task: task, Agent: t.Agent, State: observed.JobRunning}, class: c.Class}
	tr.jobs.Put(task.Ref, j)
	tr.JobTakenOver(t, j)
	return j
}

// JobTakenOver notes that a turn has found a job still running, and so waits for it too.
func (tr *Tracker) JobTakenOver(t *Turn, j *Job) {
	t.startedJobs = bounded.Append(t.startedJobs, j, MaxJobs)
	s := tr.session(t.Session)
	s.jobs = bounded.Append(s.jobs, j, MaxJobs)
}

// JobChanged reports a job as it now is. by is the turn that changed it, or nil.
func (tr *Tracker) JobChanged(j *Job, by *Turn) {
	j.Reported = true
	e := wire.Event{Kind: wire.JobChanged, Jobs: []wire.Job{j.Job}}
	if by != nil {
		e.Turn = by.ID
	}
	tr.Report(e)
}

// JobEnded ends a running job that is not a scheduled one. j may be nil. seenBy is the turn whose call saw the end, or nil.
func (tr *Tracker) JobEnded(j *Job, outcome observed.JobOutcome, seenBy *Turn) {
	if j == nil {
		return
	}
	if j.State == observed.JobRunning {
		j.State, j.Outcome = observed.JobEnded, outcome
		if j.Kind == observed.JobCommand && j.class.Status.Shows(outcome != observed.JobOK) {
			tr.session(j.Session).memory.Note(claim.Calls{{Effect: j.class.Effect, Outcome: claim.Outcome(outcome)}}, nil, nil)
		}
		if j.Reported {
			tr.JobChanged(j, seenBy)
		}
	}
	if seenBy != nil {
		seenBy.startedJobs = slices.DeleteFunc(seenBy.startedJobs, func(started *Job) bool { return started == j })
		seenBy.ReportOn(j)
	}
}

// JobOutcome spells a job's success or failure.
func JobOutcome(succeeded bool) observed.JobOutcome {
	if succeeded {
		return observed.JobOK
	}
	return observed.JobFailed
}

// ReportOn notes that the turn runs for a job, or was given its end. j may be nil.
func (t *Turn) ReportOn(j *Job) {
	if j != nil {
		t.reportsOn = bounded.Append(t.reportsOn, j, MaxJobs)
		j.Turns = bounded.Append(j.Turns, t.ID, maxJobTurns)
	}
}

// ReportsOn returns the jobs that were given to [Turn.ReportOn], or nil.
func (t *Turn) ReportsOn() []*Job { return t.reportsOn }

// ReportReached notes that a turn which reports on jobs has reached a chat.
func (tr *Tracker) ReportReached(t *Turn, chat wire.Audience) {
	if ids := t.reportIDs(); ids != nil && !slices.Contains(t.reportedTo, chat) && len(t.reportedTo) < MaxJobs {
		t.reportedTo = append(t.reportedTo, chat)
		e := t.Event(wire.JobReported)
		e.Reports, e.Audience = ids, &chat
		tr.Report(e)
	}
}

func (t *Turn) reportIDs() (ids []string) {
	for _, j := range t.reportsOn {
		if j.Reported {
			ids = append(ids, j.ID)
		}
	}
	return ids
}

// reportJobsLeft reports the jobs that outlast a turn. If the turn started none and says "I'll tell you when it is done",
// it means those of the same chat's last turn.
func (tr *Tracker) reportJobsLeft(t *Turn) {
	refersBack := t.Request.Yielded || slices.ContainsFunc(t.speech.Promises, func(p promise.Promise) bool { return !p.When.Stated() && !p.Alone })
	if before := t.previous; t.startedJobs == nil && refersBack && before != nil && before.Audience.Same(t.Audience) {
		t.startedJobs = slices.DeleteFunc(slices.Clone(before.startedJobs), func(j *Job) bool { return j.State != observed.JobRunning })
	}
	for _, j := range t.startedJobs {
		tr.JobChanged(j, t)
	}
	// The turn may itself be a job: another agent's answer, or a sub-agent's run.
	tr.JobEnded(tr.Job(t.Run), JobOutcome(t.outcome == observed.OK), nil)
	if child := tr.Job(t.Session); child != nil {
		child.Turns = bounded.Append(child.Turns, t.ID, maxJobTurns)
		tr.session(child.Session).memory.Note(t.calls, nil, nil)
	}
}

// jobName is the name of the scheduled job or the sub-agent that the turn is the run of.
func (tr *Tracker) jobName(t *Turn) string {
	if t.Trigger == wire.TriggerCron && t.reportsOn != nil {
		return t.reportsOn[0].Name
	}
	if j := tr.Job(t.Session); j != nil {
		return j.Name
	}
	return ""
}
