package hooks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"kept/guest/effect"
	"kept/guest/wire"
)

const (
	// settingMs is how long a shell command that has gone to the background may take to set its job.
	settingMs = 60_000
	// warningMs is how long the scheduler is asked whether its warning of a failure has gone out.
	warningMs = 15_000
	dayMs     = 24 * 3600 * 1000
)

// schedule is what the guest keeps of a scheduled job beyond its report.
type schedule struct {
	// listed says that the scheduler's list was seen, which alone has its chat and tells OpenClaw's own jobs apart.
	listed, openClaws bool
	// inMain says that it hands its text to a heartbeat of the main session, and saidNothing that this was silent.
	inMain, saidNothing bool
	removed, incognito  bool
	held                bool  // a budget refused its latest run
	setBy               *turn // until the daemon has been told
	changedAt           int64 // by the last hook
}

// setter is a call that may be changing the schedule.
type setter struct {
	turn *turn
	call string
	// backgroundAt is zero while the call is in flight.
	backgroundAt int64
}

var schedulesByShell = regexp.MustCompile(`\bopenclaw\b[^|;&\n]*\b(cron|automations)[ .]+(add|create|edit|update|rm|remove|delete|enable|disable)\b`)

// beginSetting notes a call through which a turn may change the schedule. The scheduler's hooks name no turn.
func (g *Guest) beginSetting(t *turn, in *Envelope) {
	byShell := isShell(in.Tool) && strings.Contains(in.Command, "openclaw") && schedulesByShell.MatchString(in.Command)
	if byShell || effect.Is(in.Tool, effect.Scheduler) && slices.Contains([]string{"add", "update", "remove"}, in.Action) {
		g.setters = keepLast(g.setters, &setter{turn: t, call: in.Call}, maxJobs)
	}
}

// endSetting reports whether the call was such a one.
func (g *Guest) endSetting(t *turn, in *Envelope, outcome wire.Outcome, out *Answer) bool {
	i := slices.IndexFunc(g.setters, func(s *setter) bool { return s.turn == t && s.call == in.Call })
	if i < 0 {
		return false
	}
	if outcome == wire.Running {
		g.setters[i].backgroundAt = in.At
	} else {
		g.setters = slices.Delete(g.setters, i, i+1)
	}
	if j := g.jobs.get(in.Scheduled); j != nil && j.Kind == wire.JobScheduled && in.Action == "add" {
		j.takeUp(t)
		g.reportSchedule(j, out)
	}
	return true
}

// setter returns the one turn that can have changed a job just now, or nil.
func (g *Guest) setter(in *Envelope) *turn {
	g.setters = slices.DeleteFunc(g.setters, func(s *setter) bool {
		return (s.backgroundAt != 0 || s.turn.ended) && !within(s.backgroundAt, in.At, settingMs)
	})
	var by *turn
	for _, s := range g.setters {
		if by != nil && by != s.turn {
			return nil
		}
		by = s.turn
	}
	return by
}

func (j *job) takeUp(t *turn) {
	if t != nil {
		j.setBy, j.incognito = t, j.incognito || t.incognito
	}
}

// scheduledJob returns the job that a hook of the scheduler names, or nil if its agent is not recorded.
func (g *Guest) scheduledJob(in *Envelope) *job {
	j := g.jobs.get(in.Scheduled)
	if j == nil && in.Scheduled != "" {
		task := wire.Task{ID: turnID(g.settings.Gateway, "cron", in.Scheduled), Kind: wire.JobScheduled, Ref: in.Scheduled}
		j = &job{Job: wire.Job{Task: task, Agent: agentOf(in)}}
		g.jobs.put(in.Scheduled, j)
	}
	if j == nil || !g.records(j.Agent) {
		return nil
	}
	return j
}

// scheduleChanged takes the scheduler's hook. It says less than the list, so the host is asked for that too.
func (g *Guest) scheduleChanged(in *Envelope, out *Answer) {
	j := g.scheduledJob(in)
	if j == nil || j.openClaws {
		return
	}
	switch in.Action {
	case "added", "updated", "removed":
		j.takeUp(g.setter(in))
		j.removed = in.Action == "removed"
	case "started":
		j.saidNothing, j.held = false, false
		if j.inMain {
			g.handedOver = keepLast(g.handedOver, j, wire.MaxJobs)
		}
	}
	j.read(in)
	// A change of its terms waits for the list, so that the daemon hears of it once and whole.
	termsChanged := !j.listed || in.Action == "updated" || in.Action == "scheduled" && j.State == wire.JobDisabled
	if !termsChanged || j.removed {
		g.reportSchedule(j, out)
	}
	if !j.removed && (termsChanged || j.Warning == "sending") {
		out.Look = &Look{Job: j.Ref}
	}
}

// scheduleListed takes one job of the scheduler's list. It is reported at once, or with all the others.
func (g *Guest) scheduleListed(in *Envelope, out *Answer) {
	j := g.scheduledJob(in)
	if j == nil {
		return
	}
	j.listed, j.openClaws = true, in.Declared
	j.incognito = j.incognito || strings.Contains(in.Session, "incognito-")
	j.Chat = wire.Audience{}
	if channel := strings.ToLower(in.Channel); in.Chat != "" && !slices.Contains(notChannels, channel) {
		if prefix, _, prefixed := strings.Cut(in.Chat, ":"); channel == "" && prefixed {
			channel = prefix
		}
		j.Chat = wire.Audience{Channel: channel, Account: in.Account, To: in.Chat, Thread: threadOf(in), Owner: in.Owner != nil && *in.Owner}
		j.Chat.Direct = j.Chat.Owner
	}
	j.Speaks = in.Mode == "announce" || in.Payload == "systemEvent"
	if in.ListedAt >= float64(j.changedAt) { // a list that was asked for before the last hook may be behind it
		j.read(in)
	}
	switch {
	case j.openClaws:
	case in.Whole:
		g.listing = append(g.listing, j.report())
		j.told = true
	default:
		g.reportSchedule(j, out)
	}
	if j.Warning == "sending" && within(int64(in.RanAt+in.DurationMs), in.At, warningMs) {
		out.Look = &Look{Job: j.Ref, Later: true}
	}
}

// listEnded reports the whole list, by which the daemon also learns what has left it.
func (g *Guest) listEnded(in *Envelope, out *Answer) {
	// What still runs comes first, if there is not room for all.
	slices.SortStableFunc(g.listing, func(a, b wire.Job) int { return cmp.Compare(min(b.Next, 1), min(a.Next, 1)) })
	jobs := g.listing[:min(len(g.listing), wire.MaxJobs)]
	out.Events, g.listing = append(out.Events, wire.Event{Kind: wire.JobsListed, Jobs: jobs, ListedAt: int64(in.ListedAt)}), nil
}

func (g *Guest) reportSchedule(j *job, out *Answer) {
	if j.listed && !j.openClaws {
		j.Job = j.report()
		out.Events, j.setBy = append(out.Events, j.changed(j.setBy)), nil
	}
}

func (j *job) report() wire.Job {
	report := j.Job
	if j.incognito {
		report.Name = ""
	}
	return report
}

var (
	runOutcomes   = map[string]string{"ok": "ok", "error": "failed", "skipped": "skipped"}
	runDeliveries = map[string]string{"delivered": "delivered", "not-delivered": "failed"}
)

// read takes a scheduled job's terms and state from a hook or the list, which spell them alike.
func (j *job) read(in *Envelope) {
	if in.Hook == "cron_changed" {
		j.changedAt = in.At
	}
	if in.Schedule != "" {
		j.Name, j.inMain = in.Label, in.Target == "main"
		j.Recurs = in.Schedule != "at" && in.Schedule != "on-exit"
		j.Daily = in.EveryMs >= dayMs || runsDailyAtMost(in.Expression)
		j.At = 0
		if at, err := time.Parse(time.RFC3339, in.ScheduledAt); err == nil {
			j.At = at.UnixMilli()
		}
	}
	j.readRun(in)
	j.Next, j.GaveUp = int64(in.NextAt), !in.Enabled && (in.GaveUp || j.GaveUp)

	// A one-time job is over once it has run, unless OpenClaw will try again or the run was a trial before its time.
	over := !j.Recurs && j.Outcome != "" && (!in.Enabled && j.RanAt >= j.At || in.Enabled && j.Next <= j.RanAt && j.At != 0)
	switch {
	case in.Action == "started" || in.Running && in.Action != "finished":
		j.State, j.Outcome, j.Delivery, j.Warning = wire.JobRunning, "", "", ""
	case over || j.removed && in.Action == "finished" || j.removed && j.State == wire.JobEnded:
		j.State, j.Next = wire.JobEnded, 0
	case j.removed:
		j.State, j.Next = wire.JobRemoved, 0
	case in.Enabled:
		j.State = wire.JobDue
	default:
		j.State, j.Next = wire.JobDisabled, 0
	}
}

func (j *job) readRun(in *Envelope) {
	if in.Action == "started" {
		return
	}
	j.RanAt, j.Outcome, j.Delivery, j.Warning = int64(in.RanAt), runOutcomes[in.Status], runDeliveries[in.Delivery], ""
	switch {
	case j.Outcome != "" && j.held:
		j.Outcome, j.Delivery = "held", ""
	case j.Outcome == "ok" && (in.Suppressed || j.saidNothing):
		j.Delivery = "silent"
	case j.Outcome == "ok" && in.Delivery == "unknown" && j.Speaks:
		j.Delivery = "failed"
	}
	switch {
	case in.Warning == "unknown":
		j.Warning = "sending"
	case in.Warning == "delivered" && j.Chat.Owner:
		j.Warning = "owner"
	case in.Warning == "delivered":
		j.Warning = "chat"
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
