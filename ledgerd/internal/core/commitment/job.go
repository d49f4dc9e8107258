package commitment

import (
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// JobNews links a job to the commitment, or reports a change in a job that is already linked.
type JobNews struct {
	// Job has Heard set if a turn has just told the audience about the job.
	Job   entry.Job
	Name  string
	Turns []string
	// Wished says that a person's turn, or the operator, made the change.
	Wished bool
	// Done is the job's result as a report that the work is finished.
	Done Done
}

func (n JobNews) decide(s *step) error {
	c, job := &s.c, n.Job
	was := c.Link(job.ID)
	if was != nil && job.Recurs && job.Pending() && !s.applyRoutineRun(was, &job) {
		return nil
	}
	warned := job.Warning == observed.WarnedChat || job.Warning == observed.WarnedOwner
	job.Heard = job.Heard || job.State == observed.JobEnded && (job.Delivery == observed.Delivered || warned) ||
		was != nil && was.Heard && job.State != observed.JobDue
	if was != nil && was.Job == job || !c.Live() && (c.State() != Expired || c.End.ResolvedLate) {
		return nil
	}

	e := s.entry(entry.Linked, "")
	e.Job, e.JobTurns, e.Deadline = &job, n.Turns, s.deadlineWith(was, job)
	if was != nil {
		n.Name = ""
	}
	s.record(e, n.Name)
	return n.settle(s)
}

// applyRoutineRun reports whether a routine's change matters to a promise that is linked to it. If so, it may mark the routine as
// ended, for this promise only. That happens at the run that delivers a message, or at the run for the promised time. Other
// runs are ignored: for "I'll tell you when the price drops", most runs rightly send nothing.
func (s *step) applyRoutineRun(l *Link, routine *entry.Job) bool {
	if !l.Pending() { // it was disabled and is back, or its run has been dealt with
		return l.State != observed.JobEnded
	}
	ran := routine.State == observed.JobDue && routine.RanAt.After(l.RanAt)
	ends := routine.Heard || ran && routine.Delivery == observed.Delivered
	if timed := !s.c.Due.Untimed && (s.c.Terms.Reminder || routine.Daily); timed { // a run before that time is only a test
		ends = (ends || ran && !routine.Retrying()) && s.Now.Add(sameTime).After(l.Next)
	}
	if ends {
		routine.State = observed.JobEnded
	}
	return ends
}

// deadlineWith is the deadline that a job gives the commitment, or zero to leave it.
func (s *step) deadlineWith(was *Link, job entry.Job) time.Time {
	c := &s.c
	switch {
	case !c.Live() || !job.Pending():
	case was != nil && !job.At.Equal(was.At): // it was moved
		return job.At
	case was != nil:
	case job.Kind == observed.JobScheduled && !job.Next.IsZero() && (c.Terms.Reminder || c.Due.Untimed && (!job.Recurs || job.Daily)):
		return job.Next
	case c.Due.Untimed && job.Recurs:
		return s.Now.Add(maxWatched)
	case c.Due.Untimed:
		return s.Now.Add(maxJobWait)
	}
	return time.Time{}
}

// settle closes the commitment if its last job has ended and the audience was told, or if a person cancelled that job.
func (n JobNews) settle(s *step) error {
	c := &s.c
	ended := c.lastEnded()
	if ended == nil || ended.ID != n.Job.ID || c.awaited() != nil || c.Gate.ID != "" {
		return nil
	}
	calledOff := ended.State == observed.JobRemoved && n.Wished || ended.Outcome == observed.JobStopped && (n.Wished || ended.Heard)
	worked := slices.ContainsFunc(c.Jobs, func(l Link) bool { return l.State == observed.JobEnded && !l.Broke() && !l.Returned })
	mayClose := c.Live() && !c.Gate.WasGated() // work that a gate once stopped goes back to its agent
	switch {
	case calledOff && mayClose:
		s.close(s.entry(entry.Cancelled, entry.CauseRemoved), "")
	case calledOff || !ended.Heard:
	case worked || !ended.Broke():
		return n.Done.decide(s)
	case mayClose && c.needsNoModel(): // they have heard that a job failed, and not what it was to tell them
		s.miss()
	case mayClose:
		s.close(s.entry(entry.Failed, entry.CauseJob), "")
	}
	return nil
}

// TurnJobEnded is the end of a job that a turn left behind, for that turn's own commitment.
type TurnJobEnded struct {
	Job entry.Job
	Seq int64 // the entry that says so
	// Promised says that a commitment rests on the job, and so answers for how it ends.
	Promised bool
}

func (t TurnJobEnded) decide(s *step) error {
	setIsAll := t.Promised && t.Job.Kind == observed.JobScheduled // the turn's work was to set it, and that was done
	if s.c.End.Cause != entry.CauseTurn || s.c.Evidence == nil || setIsAll {
		return nil
	}
	evidence := *s.c.Evidence
	switch {
	case t.Job.Broke() || t.Job.Delivery == observed.Undelivered:
		evidence.Verdict = entry.Doubtful
	case t.Job.Outcome == observed.JobOK && evidence.Unseen == UnseenRunning:
		evidence.Verdict = entry.Backed
	case t.Job.Speaks && t.Job.State != observed.JobRemoved && (t.Job.Outcome != observed.JobOK || t.Job.Delivery == observed.Silent):
		evidence.Verdict = entry.Doubtful
	}
	if evidence.Verdict != s.c.Evidence.Verdict {
		evidence.Last, evidence.Tool, evidence.Unseen = t.Seq, JobTool, ""
	}
	if evidence.Verdict == entry.Doubtful && evidence.Tool == JobTool {
		told := t.Job.Heard || t.Job.Warning == observed.WarnedChat || t.Job.Warning == observed.WarnedOwner
		evidence.Handled = evidence.Handled || t.Promised || told
	}
	if evidence.Verdict != s.c.Evidence.Verdict || evidence.Handled != s.c.Evidence.Handled {
		s.rejudge(&evidence, "")
	}
	return nil
}

// JobTool is the tool name in a verdict that was decided by how a job ended, and not by a tool call.
const JobTool = "job"

// jobResultUndelivered reports whether it is certain that the audience did not get the result of the scheduled job that ended last.
func (c *Commitment) jobResultUndelivered() bool {
	ended := c.lastEnded()
	return ended != nil && ended.Kind == observed.JobScheduled && ended.Outcome != observed.JobUnseen &&
		(ended.Delivery != "" || ended.Outcome != observed.JobOK)
}

// MayHaveNoNews reports whether Kept can believe an agent which says that there was nothing to report. It cannot for a
// reminder, or after a scheduled job that failed or could not deliver.
func (c *Commitment) MayHaveNoNews() bool {
	ended := c.lastEnded()
	broke := ended != nil && ended.Kind == observed.JobScheduled && (ended.Broke() || ended.Delivery == observed.Undelivered)
	return !c.Terms.Reminder && !broke && (!c.Kind().Request || c.Lack().MayNeedNothing)
}
