package commitment

import (
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	// MaxLinks is how many jobs one commitment remembers.
	MaxLinks = 16
	// maxJobWait is how long Kept waits for a job if the promise names no time. maxWatched is the same limit for a routine, as
	// in "I'll tell you when the price drops".
	maxJobWait = 24 * time.Hour
	maxWatched = 30 * 24 * time.Hour
)

// Link is a job whose result can fulfil a commitment, such as the scheduled job behind "I'll remind you at 5".
type Link struct {
	entry.Job
	Name  entry.Ref `json:"name,omitempty"`
	Since time.Time `json:"since"`
	// EndedAt is when Kept learned that the job had ended. Returned says that the work has gone back to the agent since then.
	EndedAt  time.Time `json:"endedAt,omitzero"`
	Returned bool      `json:"returned,omitempty"`
}

// Link returns the link to a job, or nil.
func (c *Commitment) Link(job string) *Link {
	if i := slices.IndexFunc(c.Jobs, func(l Link) bool { return l.ID == job }); i >= 0 {
		return &c.Jobs[i]
	}
	return nil
}

// applyLink copies the links, since other copies of the commitment share them.
func (c *Commitment) applyLink(e *entry.Entry) {
	c.Jobs = slices.Clone(c.Jobs)
	if c.Link(e.Job.ID) == nil {
		c.Jobs = append(c.Jobs[max(0, len(c.Jobs)-MaxLinks+1):], Link{Job: *e.Job, Name: e.Text, Since: e.At})
	}
	l := c.Link(e.Job.ID)
	l.Job = *e.Job
	switch {
	case l.Pending():
		l.EndedAt, l.Returned = time.Time{}, false
	case l.EndedAt.IsZero():
		l.EndedAt = e.At
	}
}

func (c *Commitment) applyJobWait(e *entry.Entry) {
	c.enter(OnJob, e)
	c.takeUp()
	if e.Cause != "" {
		c.CatchUpUntil = e.Until
	}
}

func (c *Commitment) applyReturn(e *entry.Entry) {
	c.enter(Owed, e)
	c.Jobs = slices.Clone(c.Jobs)
	for i := range c.Jobs {
		c.Jobs[i].Returned = !c.Jobs[i].Pending()
	}
}

// awaited returns the job for which the commitment waits, or nil. Of several commands only the last is waited
// for, since an earlier one may be a server.
func (c *Commitment) awaited() *Link {
	for i := range slices.Backward(c.Jobs) {
		if l := &c.Jobs[i]; l.Pending() && (l.Kind != observed.JobCommand || i == len(c.Jobs)-1) {
			return l
		}
	}
	return nil
}

// lastEnded returns the job that ended last, or nil.
func (c *Commitment) lastEnded() *Link {
	var last *Link
	for i := range c.Jobs {
		if l := &c.Jobs[i]; !l.Pending() && (last == nil || !l.EndedAt.Before(last.EndedAt)) {
			last = l
		}
	}
	return last
}

// reportDelay is how long after a job's end OpenClaw may still tell the person of it.
func (l *Link) reportDelay() time.Duration {
	switch {
	case l.Warning == observed.WarningSending:
		return 15 * time.Second
	case l.State != observed.JobEnded || l.Outcome == observed.JobLost:
		return 0
	case l.Kind == observed.JobScheduled && (l.Delivery != "" || l.Outcome != observed.JobOK):
		return 0
	case l.Kind == observed.JobCommand: // OpenClaw reports it in a heartbeat turn, which may come later
		return 25 * time.Second
	}
	return 10 * time.Second
}

// syncWithJobs makes the commitment wait for a job, or gives it back to the agent, as its jobs require. It runs after every
// event.
func (s *step) syncWithJobs(event Event) {
	c := &s.c
	if len(c.Jobs) == 0 || !c.Ticking() && c.Wait.On != OnJob || c.Wake.Turn != "" {
		return
	}
	awaited, ended := c.awaited(), c.lastEnded()
	unheard := ended != nil && !ended.Heard && !ended.Returned && (awaited == nil || awaited.Kind == observed.JobCommand)
	var until time.Time
	switch {
	case unheard && c.Kind().Request:
		until = ended.EndedAt.Add(resultTime)
	case unheard:
		until = ended.EndedAt.Add(ended.reportDelay())
	case awaited != nil && c.Wake.Wanted != entry.WakeJob && c.Wake.Reason != entry.WakeJob && !s.needsJobWake():
		until = later(s.jobWaitLimit(awaited), c.CatchUpUntil)
	}
	_, timeUp := event.(TimeUp)
	switch {
	case until.After(s.Now) && (c.Wait.On != OnJob || !until.Equal(c.Wait.Until)):
		e := s.ownEntry(entry.Carried, "")
		e.Until = until
		s.record(e, "")
	case until.After(s.Now):
	case !timeUp && !unheard && awaited != nil && !c.Wait.Until.After(s.Now):
		// The job's time has run out. That is left to the watchdog, which knows whether Kept was down meanwhile.
	case unheard || c.Wait.On == OnJob:
		s.returnFromJob(ended)
	}
}

// needsJobWake reports whether the work came back from an ended job, is due, and has had no wake-up since that job ended.
func (s *step) needsJobWake() bool {
	ended := s.c.lastEnded()
	return ended != nil && ended.Returned && s.c.Wake.LastStart.Before(ended.EndedAt) && !s.c.Due.At.After(s.Now)
}

// jobWaitLimit returns how long Kept waits for the job before it gives the work back to the agent.
func (s *step) jobWaitLimit(l *Link) time.Time {
	c := &s.c
	switch untried := l.State == observed.JobDue && l.RanAt.Before(l.At); {
	case l.Recurs && !c.Due.Untimed && !s.runsForItsTime(l): // a routine that polls may stay silent, so the stated time holds
		return c.Due.At
	case !c.Due.Untimed && (l.Recurs || l.At.After(c.Due.At.Add(sameTime))): // also if the job was set for a later time
		return c.Due.At.Add(s.Grace)
	case l.Recurs:
		return later(l.Since.Add(maxWatched), l.Next.Add(s.Grace))
	case untried:
		return later(c.Due.At, l.Next).Add(s.Grace)
	case c.needsNoModel() && l.State == observed.JobDue && l.Broke(): // a wake-up must still fit in the grace
		return later(c.Due.At, s.tryWorthWaitingFor(l)).Add(s.Grace / 2)
	case c.Due.Untimed:
		return later(l.Since, l.At).Add(maxJobWait)
	}
	return later(c.Due.At, l.At).Add(s.Grace)
}

// firstRetry is the least time from a scheduled job's own time to its second try.
const firstRetry = 30 * time.Second

// tryWorthWaitingFor returns the time from which Kept waits for a job that failed and will be tried again. A job gets its second
// try, however long the first took to fail. A reminder does not, since it is of no use late.
func (s *step) tryWorthWaitingFor(l *Link) time.Time {
	if triedOnce := l.RanAt.Before(l.At.Add(firstRetry)); triedOnce && !s.c.Terms.Reminder {
		return l.Next
	}
	return l.At
}

// runsForItsTime reports whether a routine is the kind whose one run keeps the promise, and is set for the promised time.
func (s *step) runsForItsTime(l *Link) bool {
	return (s.c.Terms.Reminder || l.Daily) && !l.Next.After(s.c.Due.At.Add(sameTime))
}

// returnFromJob ends the wait for a job, so that the agent owes the work again. The work is due at once, unless a stated deadline is
// more than one grace period away. Then the deadline stays, and the agent is woken now to deal with the job.
func (s *step) returnFromJob(ended *Link) {
	c := &s.c
	e := s.ownEntry(entry.Returned, "")
	timed := !c.Due.Untimed || ended != nil && ended.State != observed.JobEnded && !ended.At.IsZero()
	switch {
	case timed && c.Due.At.After(s.Now.Add(s.Grace)):
		e.WakeFor = s.wakeFor(c.Holder.Agent, entry.WakeJob)
	case c.Due.At.After(s.Now):
		e.Deadline = s.Now
	}
	s.record(e, "")
}

// GatewayBack is a new start of the gateway that runs the commitment's jobs.
type GatewayBack struct{}

func (GatewayBack) decide(s *step) error {
	s.allowCatchUp(entry.CauseRestart)
	return nil
}

// allowCatchUp gives a job one more full grace period after a gateway's restart or the daemon's downtime. During that time the
// job could not run, or Kept could not get its reports.
func (s *step) allowCatchUp(cause string) {
	c := &s.c
	until := s.Now.Add(s.Grace)
	waits := c.Wait.On == OnJob || c.Ticking() && c.Wake.Turn == ""
	if awaited := c.awaited(); waits && awaited != nil && s.jobWaitLimit(awaited).Before(until) && s.Grace > 0 {
		e := s.ownEntry(entry.Carried, cause)
		e.Until = until
		s.record(e, "")
	}
}
