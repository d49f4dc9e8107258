package hooks

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// OpenClaw starts turns for jobs: to run one, or to tell of its end. This file works out for which job, and which chats the turn reached.

// commandNews is how a heartbeat is told of a command's end. It gives the first eight characters of the id.
var commandNews = regexp.MustCompile(`Exec (completed|failed|finished) \(([\w-]+), (?:code (\d{1,3}))?`)

// noteRun works out from a turn's ids which job it runs for or announces.
func (g *Guest) noteRun(t *turn, in *runIDs) {
	_, rest := splitKey(in.Session)
	run := strings.Split(in.Run, ":")
	switch {
	case strings.HasPrefix(rest, "cron:"):
		t.ReportOn(g.tracker.Job(strings.Split(rest, ":")[1]))
	case len(run) > 3 && run[0] == "announce": // announce:v1:CHILD:RUN
		t.ReportOn(g.tracker.Job(bounded.ID(strings.Join(run[2:len(run)-1], ":"))))
	case len(run) > 2 && strings.HasSuffix(run[0], "_generate"): // image_generate:TASK:ok
		t.ReportOn(g.tracker.Job(run[1]))
		t.mediaOutcome = cmp.Or(taskOutcomes[run[2]], observed.JobFailed)
	}
}

// noteSource works out from the prompt's hook which jobs OpenClaw has started the turn for.
func (g *Guest) noteSource(t *turn, in *promptBuild) {
	switch in.Source {
	case "cron":
		for _, j := range g.handedOver {
			if j.Agent == t.Agent {
				t.ReportOn(j.Job)
			}
		}
		g.handedOver = slices.DeleteFunc(g.handedOver, func(j *scheduledJob) bool { return j.Agent == t.Agent })
	case "exec":
		for _, news := range commandNews.FindAllStringSubmatch(in.Prompt, tracker.MaxJobs) {
			j := g.tracker.LatestJob(t.Session, func(j *tracker.Job) bool { return strings.HasPrefix(j.Ref, commandRef(news[2])) })
			if j != nil {
				j.ExitCode, _ = strconv.Atoi(news[3]) // none, if a signal ended it
				g.tracker.JobEnded(j, tracker.JobOutcome(news[3] == "0"), nil)
				t.ReportOn(j)
			}
		}
	case "sessions_send":
		t.ToAgent = true
		t.ReportOn(g.tracker.LatestJob(t.Session, func(j *tracker.Job) bool {
			return j.Kind == observed.JobAgent && j.Session == bounded.ID(in.SourceSession)
		}))
	default:
		if j := g.tracker.Job(bounded.ID(in.SourceSession)); j != nil && j.Kind == observed.JobSubagent {
			t.ReportOn(j)
		}
		// One turn may announce all the sub-agents that have finished.
		if strings.HasPrefix(in.Source, "subagent_") && t.ReportsOn() == nil {
			t.ReportOn(g.tracker.LatestJob(t.Session, func(j *tracker.Job) bool { return j.Kind == observed.JobSubagent }))
		}
	}
}

// finishReports follows the last event of a turn with the chats that it is already known to have reached.
func (g *Guest) finishReports(t *turn) {
	ok := t.Outcome() == observed.OK
	for _, j := range t.ReportsOn() {
		if j.Kind == observed.JobMedia {
			g.tracker.JobEnded(j, t.mediaOutcome, nil)
		}
		if s := g.scheduled.Get(j.Ref); s != nil && s.inMain && ok && !t.reply.visible && t.messagedTo == nil {
			s.saidNothing = true
		}
	}
	if t.Audience.Channel == wire.Webchat && t.reply.visible && ok {
		t.messagedTo = append(t.messagedTo, t.Audience)
	}
	for _, chat := range t.messagedTo {
		g.tracker.ReportReached(t.Turn, chat)
	}
}

// noteReportSent takes a message that went out just after a reporting turn for its report. That may be OpenClaw's own
// words, if the turn failed.
func (g *Guest) noteReportSent(t *turn, in *sentMessage) {
	if t.ReportsOn() == nil || !t.reply.final || t.Ended() && !g.within(t.endedAt, sendingMs) && in.Run == "" {
		return
	}
	chat := wire.Audience{Channel: in.Channel, Account: bounded.ID(in.Account), To: in.Chat}
	sentTo, _ := chat.Parts()
	if own, _ := t.Audience.Parts(); own == sentTo || sentTo == "" { // the hook may leave the thread out
		chat = t.Audience
	}
	if t.Ended() {
		g.tracker.ReportReached(t.Turn, chat)
	} else {
		t.messagedTo = bounded.Append(t.messagedTo, chat, tracker.MaxJobs)
	}
}
