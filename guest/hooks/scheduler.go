package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// warningMs is how long the scheduler is asked whether its warning of a failure has gone out.
const warningMs = 15_000

// scheduledJob is a job of OpenClaw's scheduler, with what the daemon is not told of it.
type scheduledJob struct {
	*tracker.Job
	// listed says that the scheduler's list was seen, which alone has its chat and tells OpenClaw's own jobs apart.
	listed, openClaws bool
	// inMain says that it hands its text to a heartbeat of the main session, and saidNothing that this was silent.
	inMain, saidNothing bool
	removed, incognito  bool
	overBudget          bool          // a budget refused its latest run
	setBy               *tracker.Turn // until the daemon has been told
	changedAt           int64         // by the last hook
}

// scheduledJob returns the job that a hook of the scheduler names, or nil if its agent is not recorded.
func (g *Guest) scheduledJob(ref, agent string) *scheduledJob {
	if ref == "" {
		return nil
	}
	tracked := g.tracker.ScheduledJob(ref, agent)
	if !g.records(tracked.Agent) {
		return nil
	}
	j := g.scheduled.Get(ref)
	if j == nil || j.Job != tracked {
		j = &scheduledJob{Job: tracked}
		g.scheduled.Put(ref, j)
	}
	return j
}

type scheduleChange struct {
	jobState
	Action string `from:"event.action" max:"word"`
}

// scheduleChanged takes the scheduler's hook. It says less than the list, so the host is asked for that too.
func (g *Guest) scheduleChanged(in *scheduleChange) {
	j := g.scheduledJob(in.Scheduled, agentOf(in.Agent, ""))
	if j == nil || j.openClaws {
		return
	}
	switch in.Action {
	case "added", "updated", "removed":
		j.changedBy(g.setter())
		j.removed = in.Action == "removed"
	case "started":
		j.saidNothing, j.overBudget = false, false
		if j.inMain {
			g.handedOver = bounded.Append(g.handedOver, j, wire.MaxJobs)
		}
	}
	j.changedAt = g.now
	j.read(&in.jobState, in.Action)
	// A change of its terms waits for the list, so that the daemon learns of it once and whole.
	termsChanged := !j.listed || in.Action == "updated" || in.Action == "scheduled" && j.State == observed.JobDisabled
	if !termsChanged || j.removed {
		g.reportSchedule(j)
	}
	if !j.removed && (termsChanged || j.Warning == observed.WarningSending) {
		g.out.Look = &Look{Job: j.Ref}
	}
}

type listedJob struct {
	jobState
	// ListedAt is when the host asked for the list, and Whole says that it passes on all of that.
	ListedAt float64 `from:"event.listedAt"`
	Whole    bool    `from:"event.whole"`
	Declared bool    `from:"event.job.declarationKey"` // it is OpenClaw's own
	Session  string  `from:"event.job.owner.sessionKey event.job.sessionKey" max:"key"`
	Payload  string  `from:"event.job.payload.kind" max:"word"`

	// How and where it delivers.
	Mode         string  `from:"event.job.delivery.mode" max:"word"`
	Channel      string  `from:"event.job.delivery.channel" max:"word"`
	Account      string  `from:"event.job.delivery.accountId" max:"id"`
	Chat         string  `from:"event.job.delivery.to" max:"id"`
	Thread       string  `from:"event.job.delivery.threadId" max:"id"`
	ThreadNumber float64 `from:"event.job.delivery.threadId"`
	Owner        *bool   `from:"host.owner"`
}

// scheduleListed takes one job of the scheduler's list. It is reported at once, or with all the others.
func (g *Guest) scheduleListed(in *listedJob) {
	j := g.scheduledJob(in.Scheduled, agentOf(in.Agent, in.Session))
	if j == nil {
		return
	}
	j.listed, j.openClaws = true, in.Declared
	j.incognito = j.incognito || isIncognito(in.Session)
	j.Chat = wire.Audience{}
	if channel := strings.ToLower(in.Channel); in.Chat != "" && !slices.Contains(notChannels, channel) {
		if prefix, _, prefixed := strings.Cut(in.Chat, ":"); channel == "" && prefixed {
			channel = prefix
		}
		j.Chat = wire.Audience{Channel: channel, Account: in.Account, To: in.Chat, Thread: threadID(in.Thread, in.ThreadNumber), Owner: isTrue(in.Owner)}
		j.Chat.Direct = j.Chat.Owner
	}
	j.Speaks = in.Mode == "announce" || in.Payload == "systemEvent"
	if in.ListedAt >= float64(j.changedAt) { // a list that was asked for before the last hook may be behind it
		j.read(&in.jobState, "")
	}
	switch {
	case j.openClaws:
	case in.Whole:
		g.listing = append(g.listing, j.report())
		j.Reported = true
	default:
		g.reportSchedule(j)
	}
	if j.Warning == observed.WarningSending && g.within(int64(in.RanAt+in.Ms), warningMs) {
		g.out.Look = &Look{Job: j.Ref, Later: true}
	}
}

type listEnd struct {
	timed
	ListedAt float64 `from:"event.listedAt"`
}

// listEnded reports the whole list, by which the daemon also learns what has left it.
func (g *Guest) listEnded(in *listEnd) {
	// What still runs comes first, if there is not room for all.
	slices.SortStableFunc(g.listing, func(a, b wire.Job) int { return cmp.Compare(min(b.Next, 1), min(a.Next, 1)) })
	jobs := g.listing[:min(len(g.listing), wire.MaxJobs)]
	g.tracker.Report(wire.Event{Kind: wire.JobsListed, Jobs: jobs, ListedAt: int64(in.ListedAt)})
	g.listing = nil
}

func (g *Guest) reportSchedule(j *scheduledJob) {
	if j.listed && !j.openClaws {
		j.Job.Job = j.report()
		g.tracker.JobChanged(j.Job, j.setBy)
		j.setBy = nil
	}
}

func (j *scheduledJob) report() wire.Job {
	report := j.Job.Job
	if j.incognito {
		report.Name = ""
	}
	return report
}
