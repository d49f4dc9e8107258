package commitment

import (
	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// miss ends a request or a reminder as expired, and has Kept itself tell the person, which needs no model. The operator gets
// an alert too, unless that would be the same reminder a second time.
func (s *step) miss() {
	audience := s.Audience()
	news, cause := entry.NewsUnanswered, ""
	tells := audience.Reachable && !s.c.ForAnAgent()
	if !s.c.Kind().Request && tells {
		news, cause = entry.NewsMissed, entry.CauseReminded
	}
	s.close(s.ownEntry(entry.Expired, cause), "")
	if tells {
		s.tell(news)
	}
	if !s.c.Told.Alerted && !audience.Gone && (news != entry.NewsMissed || !audience.GetsAlerts) {
		s.alert(entry.AlertExpired)
	}
}

// needsNoModel reports whether Kept can give the work itself: it is a reminder, or a job that was to speak at a set time.
// A job that had no news has left nothing to give.
func (c *Commitment) needsNoModel() bool {
	return c.Terms.Reminder || c.Kind().Punctual && !c.jobHadNoNews()
}

// jobHadNoNews reports whether the work is only a scheduled job, which ran well and chose to say nothing, as for "tell me only
// if it rains".
func (c *Commitment) jobHadNoNews() bool {
	ended := c.lastEnded()
	quiet := ended != nil && ended.Outcome == observed.JobOK && ended.Delivery == observed.Silent
	return c.Kind().Punctual && quiet && c.awaited() == nil && c.MayHaveNoNews()
}

// tellsOfExpiry reports whether work that runs out of time ends by [step.miss]. A reminder does if no agent has had its say
// on it, unless its job is yet to run, as when the gateway is down: that would give it a second time.
func (c *Commitment) tellsOfExpiry() bool {
	unheard := c.Wake.LastStart.IsZero() || c.Wake.Turn != "" || c.Wake.Crashed
	job := c.awaited()
	return c.Kind().Request || c.needsNoModel() && unheard && (job == nil || job.Broke()) && !c.jobProbablyRan()
}

// jobProbablyRan reports whether its last job has left the gateway's list unseen, as one does that has delivered.
func (c *Commitment) jobProbablyRan() bool {
	ended := c.lastEnded()
	return ended != nil && ended.Outcome == observed.JobUnseen
}

// missesReminder reports whether the wake-up for a reminder that is due has failed, or has said nothing. One that says that
// the reminder was withdrawn, or that there is nothing to remind of, has said something.
func (w WakeEnded) missesReminder(s *step) bool {
	c := &s.c
	if c.jobProbablyRan() || c.jobHadNoNews() || w.ending(s, c.Wake.Reason) != "" {
		return false
	}
	saidNothing := !w.Spoke && !w.Skipped && !w.LeavesJob && (w.Ending == "" || w.Ending == observed.GaveResult || w.Ending == observed.GaveEarlier)
	return (w.Reminder || c.needsNoModel()) && c.Overdue() && !w.Acted && !w.Restarted && w.Outcome != observed.Aborted && saidNothing
}
