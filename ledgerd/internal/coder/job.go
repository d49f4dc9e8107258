package coder

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"syscall"

	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
)

// maxJobs is how many jobs of one session are followed.
const maxJobs = 256

// job is a background command, a sub-agent, or a prompt that Claude Code has scheduled for itself.
type job struct {
	*tracker.Job
	prompt string // of a scheduled one
	// unlisted says that it has ended, and that the news of how may yet come in a prompt.
	unlisted bool
}

// cron is a scheduled prompt. It lasts only as long as its session.
type cron struct {
	ID, Prompt string
	Recurring  bool
	Next       float64 `json:"next_fire_at"`
}

func (h *host) startJob(s *session, t *turn, c *call, task wire.Task) {
	if task.Ref != "" && len(s.jobs) < maxJobs {
		task.Session = s.Conversation
		s.jobs[task.Ref] = &job{Job: h.tracker.JobStarted(t.Turn, c.Call, task)}
	}
}

// findJobsAgain takes up the jobs that a promise waits for, after the daemon's restart.
func (h *host) findJobsAgain(ctx context.Context, s *session) {
	for _, task := range read(ctx, h, func(snap writer.Snapshot) []wire.Task { return recorder.Watch(snap, h.Gateway).Tasks }) {
		if task.Session == s.Conversation {
			s.jobs[task.Ref] = &job{Job: &tracker.Job{Job: wire.Job{Task: task, Agent: h.program.name, State: observed.JobRunning}, Reported: true}}
		}
	}
}

// endJob ends a job if the session has it. If t is running, its model is told of the end.
func (h *host) endJob(s *session, ref string, outcome observed.JobOutcome, t *turn) {
	j := s.jobs[ref]
	delete(s.jobs, ref)
	switch {
	case j == nil:
	case j.State == observed.JobDue:
		j.State, j.Next = observed.JobRemoved, 0
		h.tracker.JobChanged(j.Job, t.ifRunning())
	default:
		h.tracker.JobEnded(j.Job, outcome, t.ifRunning())
	}
}

func (t *turn) ifRunning() *tracker.Turn {
	if !t.running() {
		return nil
	}
	return t.Turn
}

// killedCodes are those of a command that was told to end, as each is when Codex exits. That is no failure of the work.
var killedCodes = []int{-1, 128 + int(syscall.SIGINT), 128 + int(syscall.SIGKILL), 128 + int(syscall.SIGTERM)}

func (h *host) endCommand(s *session, ref string, end callEnd, t *turn) {
	if j := s.jobs[ref]; j != nil {
		j.ExitCode = *end.exitCode
		outcome := tracker.JobOutcome(j.ExitCode == 0)
		if slices.Contains(killedCodes, j.ExitCode) {
			outcome = observed.JobStopped
		}
		h.endJob(s, ref, outcome, t)
	}
}

// followCommands ends the background commands whose exit code is in the transcript. Codex tells nobody of those.
func (h *host) followCommands(s *session) {
	for ref := range s.jobs {
		if end := s.transcript.calls[ref]; end.exitCode != nil {
			h.endCommand(s, ref, end, nil)
		}
	}
}

// taskNews is how Claude Code tells its model that a job has ended.
var taskNews = regexp.MustCompile(
	`(?s)<task-notification>\s*<task-id>([^<]+)</task-id>.*?<status>(\w+)</status>(?:\s*<summary>[^\n]*exit code (\d{1,3})\)?</summary>)?`)

var taskOutcomes = map[string]observed.JobOutcome{
	"completed": observed.JobOK, "failed": observed.JobFailed, "killed": observed.JobStopped, "stopped": observed.JobStopped,
}

// noteJobNews reports whether the program wrote the prompt, because a job has ended or its time has come.
func (h *host) noteJobNews(s *session, t *turn, prompt string) (forJob bool) {
	for _, news := range taskNews.FindAllStringSubmatch(prompt, maxJobs) {
		if j := s.jobs[news[1]]; j != nil {
			j.ExitCode, _ = strconv.Atoi(news[3]) // a sub-agent has none
			h.endJob(s, news[1], cmp.Or(taskOutcomes[news[2]], observed.JobUnseen), t)
		}
		forJob = true
	}
	for _, j := range s.jobs {
		if j.State == observed.JobDue && j.prompt == prompt && !forJob {
			j.State, j.RanAt, forJob = observed.JobRunning, h.writer.Now().UnixMilli(), true
			t.ReportOn(j.Job)
			h.tracker.JobChanged(j.Job, nil)
		}
	}
	return forJob
}

// endScheduledRuns ends the scheduled jobs whose run the turn was.
func (h *host) endScheduledRuns(s *session, t *turn, outcome observed.Outcome) {
	for _, j := range t.ReportsOn() {
		if j.Kind == observed.JobScheduled {
			j.Next = 0
			h.endJob(s, j.Ref, tracker.JobOutcome(outcome == observed.OK), nil)
		}
	}
}

// followLists compares the session's jobs with Claude Code's own lists at Stop. A recurring prompt is not followed.
func (h *host) followLists(s *session, t *turn, in *hook) {
	if in.Tasks == nil || in.Crons == nil {
		return
	}
	for ref, j := range s.jobs {
		listed := slices.Contains(*in.Tasks, struct{ ID string }{ref}) || slices.ContainsFunc(*in.Crons, func(c cron) bool { return c.ID == ref })
		switch {
		case listed || slices.Contains(t.ReportsOn(), j.Job):
		case j.State == observed.JobDue || j.unlisted:
			h.endJob(s, ref, observed.JobUnseen, t)
		default:
			j.unlisted = true
		}
	}
	for _, c := range *in.Crons {
		if !c.Recurring && c.ID != "" && s.jobs[c.ID] == nil && len(s.jobs) < maxJobs {
			j := &job{Job: h.tracker.ScheduledJob(c.ID, t.Agent), prompt: c.Prompt}
			j.State, j.At, j.Next, j.Session, j.Chat = observed.JobDue, int64(c.Next), int64(c.Next), s.Conversation, s.audience()
			s.jobs[c.ID] = j
			h.tracker.JobChanged(j.Job, t.Turn)
		}
	}
}
