package recorder

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/settle"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// jobEvent records an event about jobs. It reports whether the transaction had room for all of it. Only changes are recorded,
// so it is safe to handle the event again.
func (in *batch) jobEvent(ev *wire.Event) (whole bool) {
	for _, report := range ev.Jobs {
		if in.Full() {
			return false
		}
		in.Isolate(report.ID, func() {
			known := in.Job(report.ID)
			stale := ev.Kind == wire.JobsListed && known != nil && known.Boot == in.boot && known.ObservedAt >= ev.ListedAt
			if !stale && (known == nil || known.Gateway == in.gateway) {
				in.takeReport(ev, known, report)
			}
		})
	}
	if ev.Kind != wire.JobsListed || len(ev.Jobs) == wire.MaxJobs {
		return true
	}
	for j := range in.Jobs(view.JobsIn(in.gateway)) {
		if in.Full() {
			return false
		}
		listed := slices.ContainsFunc(ev.Jobs, func(report wire.Job) bool { return report.ID == j.ID })
		if j.Kind == observed.JobScheduled && !listed && (j.Boot != in.boot || j.ObservedAt < ev.ListedAt) {
			in.Isolate(j.ID, func() { in.changeJob(ev, j, vanished(j.Job, in.Now)) })
		}
	}
	return true
}

// vanished is a scheduled job that has left the list. OpenClaw deletes a one-time job that has run well.
func vanished(j entry.Job, now time.Time) entry.Job {
	j.State = observed.JobRemoved
	if !j.Recurs && !j.At.After(now) && !j.Next.IsZero() {
		j.State, j.Outcome, j.Delivery, j.Warning = observed.JobEnded, observed.JobUnseen, "", ""
	}
	j.Next = time.Time{}
	return j
}

func (in *batch) takeReport(ev *wire.Event, known *job.Job, report wire.Job) {
	now := in.snapshot(report)
	history := known == nil && !now.Pending() && !now.Recurs && ev.Kind == wire.JobsListed
	if history || known != nil && known.State == observed.JobEnded && known.Kind != observed.JobScheduled {
		return
	}
	if known != nil && known.RanAt.Equal(now.RanAt) && now.Outcome != "" { // a list says less of a run than its event did
		now.Delivery = cmp.Or(now.Delivery, known.Delivery)
		if now.Warning == observed.WarningSending && known.Outcome != "" {
			now.Warning = known.Warning
		}
	}
	// Do not store the name and chat again if the job is over, or its commitment was erased.
	if known == nil || now.Pending() && !known.Pending() || audience.OfJob(in.State, now.ID) != (audience.JobTexts{}) {
		audience.SetJob(in.State, now.ID, audience.JobTexts{Name: report.Name, Chat: report.Chat, Session: report.Session})
	}
	if known == nil {
		known = &job.Job{Agent: report.Agent}
	}
	in.changeJob(ev, known, now, report.Turns...)
}

// snapshot puts a report in the ledger's terms, and its times on the daemon's clock.
func (in *batch) snapshot(r wire.Job) entry.Job {
	skew := in.Now.Sub(time.UnixMilli(in.sentAt)).Round(time.Minute) // rounded, so that network delay changes no time
	instant := func(millis int64) time.Time {
		if millis == 0 {
			return time.Time{}
		}
		return writer.Instant(time.UnixMilli(millis).Add(skew))
	}
	return entry.Job{
		ID: r.ID, Kind: r.Kind, State: r.State, Ref: r.Ref,
		At: instant(r.At), Next: instant(r.Next), Recurs: r.Recurs, Daily: r.Daily, Speaks: r.Speaks, GaveUp: r.GaveUp,
		RanAt: instant(r.RanAt), Outcome: r.Outcome, ExitCode: r.ExitCode,
		Delivery: r.Delivery, Warning: r.Warning,
	}
}

// changeJob records a job as it now is, and all that follows from the change.
func (in *batch) changeJob(ev *wire.Event, j *job.Job, now entry.Job, turns ...string) {
	was, t := j.Job, in.ownTurn(ev.Turn)
	if was == now && (t == nil || slices.Contains(t.Jobs, now.ID)) {
		return
	}
	e := &entry.Entry{
		Kind: entry.JobChanged, Actor: j.Agent, Gateway: in.gateway, Boot: in.boot, ObservedAt: ev.At,
		Job: &now, JobTurns: turns, Until: work.NextCheck(in.Snapshot, now),
	}
	if t != nil {
		e.Turn = t.ID
	}
	switch {
	case was.ID == "":
		e.Kind = entry.JobAdded
	case now.Outcome != "" && (!now.RanAt.Equal(was.RanAt) || now.State == observed.JobEnded && was.Pending()):
		e.Kind = entry.JobEnded
	}
	if now.Recurs && now.Warning == observed.WarningSending {
		e.Until = in.Now.Add(job.WarningTime)
	}
	in.AppendTo(view.Subject{Job: j}, e)

	wished := t == nil && ev.Kind == wire.JobChanged && was.State != observed.JobRunning || t != nil && t.Trigger == wire.TriggerUser
	for _, id := range j.Commitments {
		in.Isolate(id, func() {
			in.settler().ApplyJobNews(in.Commitment(id), j, commitment.JobNews{Job: j.Job, Wished: wished})
		})
	}
	if (now.Recurs || j.Incident.Cause != "") && !in.awaitsVerdict(j) {
		work.ReviewRoutine(in.Tx, j)
	}
	switch {
	case t != nil && t.Outcome == "": // the turn's end will link or close it
	case now.Pending() && !was.Pending():
		in.settler().LinkLate(t, j)
	case !now.Pending():
		in.settler().CloseJob(j)
	}
}

// awaitsVerdict reports whether a routine's run has ended well, and its reply is yet to be read. It may still prove a failed
// run, so it ends no incident until then.
func (in *batch) awaitsVerdict(j *job.Job) bool {
	if len(j.Turns) == 0 || j.State != observed.JobDue || j.Outcome != observed.JobOK {
		return false
	}
	t := in.Turn(j.Turns[len(j.Turns)-1])
	return t.Running(in.Now) || AwaitsReading(in.Snapshot, t)
}

// ownTurn returns a turn of this gateway, or nil.
func (in *batch) ownTurn(id string) *commitment.Turn {
	if t := in.Turn(id); t != nil && t.Gateway == in.gateway {
		return t
	}
	return nil
}

// jobReported records that a turn has told a chat about jobs.
func (in *batch) jobReported(ev *wire.Event) {
	for _, id := range ev.Reports {
		j := in.Job(id)
		if j == nil || j.Gateway != in.gateway || ev.Audience == nil {
			continue
		}
		turns := append(slices.DeleteFunc(slices.Clone(j.Turns), func(turn string) bool { return turn == ev.Turn }), ev.Turn)
		in.AppendTo(view.Subject{Job: j}, &entry.Entry{
			Kind: entry.JobReported, Actor: j.Agent, Gateway: in.gateway, Boot: in.boot, Turn: ev.Turn, ObservedAt: ev.At,
			Job: new(j.Job), JobTurns: turns[max(0, len(turns)-maxJobTurns):],
		})
		in.settler().JobReported(j, *ev.Audience)
		in.keepForUnread(settle.Sequel{Kind: ev.Kind, Chat: *ev.Audience, Job: id}, func(t *commitment.Turn) bool { return slices.Contains(t.Jobs, id) })
	}
}

// loseEarlierJobs ends the jobs that died with an earlier boot, and gives OpenClaw time to catch up on the others.
// It reports whether the transaction had room for all.
func (in *batch) loseEarlierJobs() bool {
	for j := range in.Jobs(view.JobsIn(in.gateway)) {
		if in.Full() {
			return false
		}
		if j.Kind != observed.JobScheduled && j.Boot != in.boot {
			lost := j.Job
			lost.State, lost.Outcome = observed.JobEnded, observed.JobLost
			in.Isolate(j.ID, func() { in.changeJob(&wire.Event{}, j, lost) })
		}
	}
	return true
}

// Watch returns what a gateway's plugin is to compare with the gateway's own lists.
func Watch(s writer.Snapshot, gateway string) wire.Watch {
	watch := wire.Watch{Scheduler: s.Len(view.RoutinesIn(gateway)) > 0}
	for c := range s.In(view.LinkedToJobsIn(gateway)) {
		for _, l := range c.Jobs {
			task := wire.Task{ID: l.ID, Kind: l.Kind, Ref: l.Ref}
			switch {
			case !l.Pending():
			case l.Kind == observed.JobScheduled:
				watch.Scheduler = true
			case len(watch.Tasks) < maxWatched:
				s.Isolate(l.ID, func() {
					task.Session = cmp.Or(audience.OfJob(s.State, l.ID).Session, c.Holder.Conversation)
					watch.Tasks = append(watch.Tasks, task)
				})
			}
		}
	}
	return watch
}
