package commitment

import (
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// nearby is how soon a spoken promise must be due to be about a job that is running now.
const nearby = 3 * time.Hour

// Undertaking is a commitment that a turn has just opened or continued. Promise is nil unless the reply promised it.
type Undertaking struct {
	*Commitment
	Promise *Promise
}

// Match returns, for each job that a turn left behind, the commitment that the job can fulfil, or nil.
//
// A scheduled job matches a commitment that is due at about the same time, or else one with no stated time. For example, a job
// set for 17:00 matches "I'll remind you at 5". Each commitment gets at most one new scheduled job.
//
// Running jobs, such as background commands and sub-agents, never get a new link to a reminder. If there are as many of them as
// commitments that they can match, they are paired in order. Otherwise they all match one commitment.
func Match(jobs []entry.Job, open []Undertaking, now time.Time) []*Commitment {
	matched := make([]*Commitment, len(jobs))
	for _, fits := range []func(Undertaking, entry.Job) bool{
		func(u Undertaking, job entry.Job) bool { return u.Link(job.ID) != nil },
		func(u Undertaking, job entry.Job) bool {
			return job.Kind == observed.JobScheduled && u.isDueAt(job, now)
		},
		func(u Undertaking, job entry.Job) bool { return job.Kind == observed.JobScheduled && u.Due.Untimed },
	} {
		for i, job := range jobs {
			for _, u := range open {
				free := u.Link(job.ID) != nil || !slices.Contains(matched, u.Commitment)
				if matched[i] == nil && free && fits(u, job) {
					matched[i] = u.Commitment
				}
			}
		}
	}

	var running []int
	for i, job := range jobs {
		if matched[i] == nil && job.Kind != observed.JobScheduled {
			running = append(running, i)
		}
	}
	open = slices.DeleteFunc(slices.Clone(open), func(u Undertaking) bool {
		farOff := u.Kind().ReadFromWords && !u.Due.Untimed && u.Due.At.After(now.Add(nearby))
		scheduled := slices.Index(matched, u.Commitment)
		return u.Terms.Reminder || u.Kind().ChecksClaim || farOff || scheduled >= 0 && jobs[scheduled].Kind == observed.JobScheduled
	})
	if len(open) == 0 {
		return matched
	}
	likeliest := open[max(slices.IndexFunc(open, func(u Undertaking) bool { return u.Due.Untimed }), 0)]
	for n, i := range running {
		matched[i] = likeliest.Commitment
		if len(open) == len(running) {
			matched[i] = open[n].Commitment
		}
	}
	return matched
}

// isDueAt reports whether a scheduled job runs close enough to the promised time. "Tomorrow morning" allows a range, and "at 5"
// may mean 05:00 or 17:00.
func (u Undertaking) isDueAt(job entry.Job, now time.Time) bool {
	at := job.Next
	if !job.Recurs {
		at = job.At
	}
	if at.IsZero() { // it waits for an event
		return !u.Terms.Reminder
	}
	within := func(due time.Time, span time.Duration) bool {
		lead := due.Sub(now)
		leeway := min(max(lead/10, sameTime), time.Hour)
		if !u.Terms.Reminder { // what is not a reminder may come early
			span = max(span, lead/2, time.Hour)
		}
		latest := due.Add(leeway)
		if u.Due.Exact { // a job at 09:50 does not keep "at 9"
			latest = due.Add(sameTime)
		}
		return !at.After(latest) && !at.Before(due.Add(-span-leeway))
	}
	if p := u.Promise; p != nil && !p.Vague {
		const half = 12 * time.Hour
		if within(p.Due, p.Span) || p.Span > 0 && within(p.Due.Add(p.Span*2/3), p.Span) || p.EitherHalf && (within(p.Due.Add(-half), 0) || within(p.Due.Add(half), 0)) {
			return true
		}
	}
	return !u.Due.Untimed && within(u.Due.At, 0)
}
