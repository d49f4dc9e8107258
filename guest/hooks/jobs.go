package hooks

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"kept/guest/effect"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// announcingMs is how long OpenClaw is given to announce a sub-agent that has finished.
const announcingMs = 20_000

// startedTask returns the job that a tool's result says is under way, or one with no Ref.
func startedTask(in *toolResult) wire.Task {
	task := wire.Task{Session: bounded.ID(in.Session)}
	switch outcome := in.outcome(); {
	case in.Tool == "sessions_send" && (outcome == observed.Running || in.Status == "timeout"):
		task.Kind, task.Ref, task.Session = observed.JobAgent, in.TaskRun, cmp.Or(bounded.ID(in.TaskSession), task.Session)
	case outcome != observed.Running:
	case in.Tool == effect.Spawn:
		task.Kind, task.Ref = observed.JobSubagent, bounded.ID(in.Child)
	case strings.HasSuffix(in.Tool, "_generate"):
		task.Kind, task.Ref = observed.JobMedia, in.Task
	case in.Process != "":
		task.Kind, task.Ref = observed.JobCommand, commandRef(in.Process)
	}
	return task
}

func commandRef(process string) string {
	return "exec:" + process
}

// commandAsked returns the background command that a call of the process tool is about, or nil.
func (g *Guest) commandAsked(in *toolResult) *tracker.Job {
	if in.Tool != effect.Process {
		return nil
	}
	return g.tracker.Job(commandRef(cmp.Or(in.Process, in.ProcessAsked)))
}

// noteJob follows the jobs that a tool call starts, asks about or stops.
func (g *Guest) noteJob(t *turn, c *call, in *toolResult) {
	kills := in.Action == "kill" || in.Action == "remove"
	switch task, j := startedTask(in), g.commandAsked(in); {
	case task.Ref != "" && !kills:
		g.startTask(t, c, in, task)
	case j == nil:
	case kills:
		g.tracker.JobEnded(j, observed.JobStopped, t.Turn)
	case in.ExitCode != nil:
		j.ExitCode = int(*in.ExitCode)
		g.tracker.JobEnded(j, tracker.JobOutcome(j.ExitCode == 0), t.Turn)
	}
}

func (g *Guest) startTask(t *turn, c *call, in *toolResult, task wire.Task) {
	j := g.tracker.Job(task.Ref)
	if j == nil || j.State != observed.JobRunning || isShell(in.Tool) {
		j = g.tracker.JobStarted(t.Turn, c.Call, task)
	} else {
		g.tracker.JobTakenOver(t.Turn, j)
	}
	if task.Kind == observed.JobSubagent && !t.Incognito {
		j.Name = in.Label
	}
	if asked := g.runs.Get(task.Ref); asked != nil && asked.Ended() { // it was quicker than the call
		j.State, j.Outcome = observed.JobEnded, observed.JobOutcome(asked.Outcome())
	}
}

var taskOutcomes = map[string]observed.JobOutcome{
	// Of a task.
	"succeeded": observed.JobOK, "failed": observed.JobFailed, "timed_out": observed.JobFailed,
	"cancelled": observed.JobStopped, "lost": observed.JobLost,
	// Of a sub-agent.
	"ok": observed.JobOK, "error": observed.JobFailed, "timeout": observed.JobFailed,
	"killed": observed.JobStopped, "reset": observed.JobStopped, "deleted": observed.JobStopped,
}

type subagentEnd struct {
	timed
	Child  string `from:"event.targetSessionKey" max:"key"`
	Status string `from:"event.outcome" max:"word"`
}

func (g *Guest) subagentEnded(in *subagentEnd) {
	g.tracker.JobEnded(g.tracker.Job(bounded.ID(in.Child)), cmp.Or(taskOutcomes[in.Status], observed.JobOK), nil)
}

// listedTask is a [wire.Task], with what the gateway's list of tasks says of it.
type listedTask struct {
	timed
	Job      string  `from:"event.id" max:"word"`
	JobKind  string  `from:"event.kind" max:"word"`
	Ref      string  `from:"event.ref" max:"id"`
	Session  string  `from:"event.session" max:"key"`
	Status   string  `from:"event.task.status" max:"word"`
	Delivery string  `from:"event.task.deliveryStatus" max:"word"`
	Reason   string  `from:"event.task.error" max:"name"`
	EndedAt  float64 `from:"event.task.endedAt"`
}

var exitCode = regexp.MustCompile(`exit code (\d{1,3})`)

// taskListed takes a job as the gateway's list of tasks has it. The daemon has asked, so it does not know of the end,
// whatever this guest may have reported.
func (g *Guest) taskListed(in *listedTask) {
	outcome, ended := taskOutcomes[in.Status]
	announcing := (in.Delivery == "pending" || in.Delivery == "session_queued") && g.within(int64(in.EndedAt), announcingMs)
	if !ended || announcing {
		return
	}
	j := g.tracker.Job(in.Ref)
	if j == nil || j.ID != in.Job {
		j = &tracker.Job{Job: wire.Job{Task: wire.Task{ID: in.Job, Kind: observed.JobKind(in.JobKind), Ref: in.Ref}, Agent: agentOf("", in.Session)}}
	}
	if j.State != observed.JobEnded {
		j.State, j.Outcome = observed.JobEnded, outcome
	}
	if code := exitCode.FindStringSubmatch(in.Reason); code != nil && j.Kind == observed.JobCommand {
		j.ExitCode, _ = strconv.Atoi(code[1]) // three digits at most
	}
	g.tracker.JobChanged(j, nil)
}
