package hooks

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/promise"
	"kept/guest/wire"
)

const (
	// maxJobs bounds the jobs that are remembered of one turn or session, and maxJobTurns the turns of one job.
	maxJobs     = 16
	maxJobTurns = 4
	// announcingMs is how long OpenClaw is given to announce a sub-agent that has finished.
	announcingMs = 20_000
)

// job is one piece of work that runs outside a person's turn. [Guest.jobs] has it by its Ref.
type job struct {
	wire.Job
	// told says that the daemon knows of it. A job that ends within its turn, in the agent's sight, stays untold.
	told  bool
	class effect.Class // of the call that started it
	schedule
}

// keepLast adds item to a list, which holds it once and keeps its latest few.
func keepLast[T comparable](list []T, item T, most int) []T {
	list = append(slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item }), item)
	return list[max(0, len(list)-most):]
}

// startedTask returns the job that a tool's result says is under way, or one with no Ref.
func startedTask(in *Envelope, outcome wire.Outcome) wire.Task {
	task := wire.Task{Session: clip(in.Session)}
	switch {
	case in.Tool == "sessions_send" && (outcome == wire.Running || in.Status == "timeout"):
		task.Kind, task.Ref, task.Session = wire.JobAgent, in.TaskRun, cmp.Or(clip(in.TaskSession), task.Session)
	case outcome != wire.Running:
	case in.Tool == effect.Spawn:
		task.Kind, task.Ref = wire.JobSubagent, clip(in.Child)
	case strings.HasSuffix(in.Tool, "_generate"):
		task.Kind, task.Ref = wire.JobMedia, in.Task
	case in.Process != "":
		task.Kind, task.Ref = wire.JobCommand, commandRef(in.Process)
	}
	return task
}

func commandRef(process string) string {
	return "exec:" + process
}

// noteJob follows the jobs that a tool call starts, looks at or stops.
func (g *Guest) noteJob(t *turn, c *call, in *Envelope, out *Answer) {
	kills := in.Action == "kill" || in.Action == "remove"
	if task := startedTask(in, toolOutcome(in)); task.Ref != "" && !kills {
		g.startTask(t, in, task, c.class)
		return
	}
	j := g.jobs.get(commandRef(cmp.Or(in.Process, in.ProcessAsked)))
	if in.Tool != effect.Process || j == nil {
		return
	}
	switch {
	case kills:
		g.endJob(j, "stopped", t, out)
	case in.ExitCode != nil:
		j.ExitCode = int(*in.ExitCode)
		g.endJob(j, map[bool]string{true: "ok", false: "failed"}[j.ExitCode == 0], t, out)
	default:
		return
	}
	t.left = slices.DeleteFunc(t.left, func(left *job) bool { return left == j })
	t.reportOn(j)
}

func (g *Guest) startTask(t *turn, in *Envelope, task wire.Task, class effect.Class) {
	j := g.jobs.get(task.Ref)
	if j == nil || j.State != wire.JobRunning || isShell(in.Tool) {
		task.ID = turnID(g.settings.Gateway, t.id, task.Ref)
		j = &job{Job: wire.Job{Task: task, Agent: t.agent, State: wire.JobRunning}, class: class}
		g.jobs.put(task.Ref, j)
	}
	if task.Kind == wire.JobSubagent && !t.incognito {
		j.Name = in.Label
	}
	t.left = keepLast(t.left, j, maxJobs)
	s := g.session(t.session)
	s.jobs = keepLast(s.jobs, j, maxJobs)
	if asked := g.runs.get(task.Ref); asked != nil && asked.ended { // it was quicker than the call
		j.State, j.Outcome = wire.JobEnded, string(asked.outcome)
	}
}

// endJob reports the end of a job that is not scheduled. by is the turn that saw it, or nil.
func (g *Guest) endJob(j *job, outcome string, by *turn, out *Answer) {
	if j == nil || j.State != wire.JobRunning {
		return
	}
	j.State, j.Outcome = wire.JobEnded, outcome
	if j.Kind == wire.JobCommand && j.class.Status.Shows(outcome != "ok") {
		g.session(j.Session).memory.Note(claim.Calls{{Effect: j.class.Effect, Outcome: claim.Outcome(outcome)}}, nil, nil)
	}
	if j.told {
		out.Events = append(out.Events, j.changed(by))
	}
}

// changed is the event that reports the job as it is.
func (j *job) changed(by *turn) wire.Event {
	j.told = true
	e := wire.Event{Kind: wire.JobChanged, Jobs: []wire.Job{j.Job}}
	if by != nil {
		e.Turn = by.id
	}
	return e
}

// leaveJobs reports the jobs that outlast a turn. "I'll tell you when it is done", from a turn that started nothing,
// is about what the same chat's last turn left.
func (g *Guest) leaveJobs(t *turn, out *Answer) {
	refersBack := slices.ContainsFunc(t.reply.Promises, func(p promise.Promise) bool { return !p.When.Stated() && !p.Alone })
	if before := t.previous; t.left == nil && refersBack && before != nil && before.audience.Same(t.audience) {
		t.left = slices.DeleteFunc(slices.Clone(before.left), func(j *job) bool { return j.State != wire.JobRunning })
	}
	for _, j := range t.left {
		out.Events = append(out.Events, j.changed(t))
	}
	// The turn may itself be a job: another agent's answer, or a sub-agent's run.
	g.endJob(g.jobs.get(t.run), map[bool]string{true: "ok", false: "failed"}[t.outcome == wire.OK], nil, out)
	if child := g.jobs.get(t.session); child != nil {
		child.Turns = keepLast(child.Turns, t.id, maxJobTurns)
		g.session(child.Session).memory.Note(t.calls, nil, nil)
	}
}

var taskOutcomes = map[string]string{
	"succeeded": "ok", "failed": "failed", "timed_out": "failed", "cancelled": "stopped", "lost": "lost", // of a task
	"ok": "ok", "error": "failed", "timeout": "failed", "killed": "stopped", "reset": "stopped", "deleted": "stopped", // of a sub-agent
}

func (g *Guest) subagentEnded(in *Envelope, out *Answer) {
	g.endJob(g.jobs.get(clip(in.Child)), cmp.Or(taskOutcomes[in.Status], "ok"), nil, out)
}

var exitCode = regexp.MustCompile(`exit code (\d{1,3})`)

// taskListed takes a job as the gateway's list of tasks has it. The daemon has asked, so it does not know of the end,
// whatever this guest may have reported.
func (g *Guest) taskListed(in *Envelope, out *Answer) {
	outcome, ended := taskOutcomes[in.Status]
	announcing := (in.Delivery == "pending" || in.Delivery == "session_queued") && within(int64(in.EndedAt), in.At, announcingMs)
	if !ended || announcing {
		return
	}
	j := g.jobs.get(in.Ref)
	if j == nil || j.ID != in.Job {
		j = &job{Job: wire.Job{Task: wire.Task{ID: in.Job, Kind: in.JobKind, Ref: in.Ref}, Agent: agentOf(in)}}
	}
	if j.State != wire.JobEnded {
		j.State, j.Outcome = wire.JobEnded, outcome
	}
	if code := exitCode.FindStringSubmatch(in.Reason); code != nil && j.Kind == wire.JobCommand {
		j.ExitCode, _ = strconv.Atoi(code[1]) // three digits at most
	}
	out.Events = append(out.Events, j.changed(nil))
}
