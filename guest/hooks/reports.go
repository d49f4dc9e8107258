package hooks

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kept/guest/wire"
)

// sendingMs is how long after a turn's end a message may still be its reply.
const sendingMs = 10_000

// commandNews is how a heartbeat is told of a command's end. It gives the first eight characters of the id.
var commandNews = regexp.MustCompile(`Exec (completed|failed|finished) \(([\w-]+), (?:code (\d{1,3}))?`)

func (t *turn) reportOn(j *job) {
	if j != nil {
		t.reports = keepLast(t.reports, j, maxJobs)
		j.Turns = keepLast(j.Turns, t.id, maxJobTurns)
	}
}

// noteRun works out from a turn's ids which job it runs for or announces.
func (g *Guest) noteRun(t *turn, in *Envelope) {
	_, rest := splitKey(in.Session)
	run := strings.Split(in.Run, ":")
	switch {
	case strings.HasPrefix(rest, "cron:"):
		t.reportOn(g.jobs.get(strings.Split(rest, ":")[1]))
	case len(run) > 3 && run[0] == "announce": // announce:v1:CHILD:RUN
		t.reportOn(g.jobs.get(clip(strings.Join(run[2:len(run)-1], ":"))))
	case len(run) > 2 && strings.HasSuffix(run[0], "_generate"): // image_generate:TASK:ok
		t.reportOn(g.jobs.get(run[1]))
		t.mediaOutcome = cmp.Or(taskOutcomes[run[2]], "failed")
	}
}

// noteSource works out from the prompt's hook which jobs OpenClaw has started the turn for.
func (g *Guest) noteSource(t *turn, in *Envelope, out *Answer) {
	s := g.session(t.session)
	switch in.Source {
	case "cron":
		for _, j := range g.handedOver {
			if j.Agent == t.agent {
				t.reportOn(j)
			}
		}
		g.handedOver = slices.DeleteFunc(g.handedOver, func(j *job) bool { return j.Agent == t.agent })
	case "exec":
		for _, news := range commandNews.FindAllStringSubmatch(in.Prompt, maxJobs) {
			j := s.latestJob(func(j *job) bool { return strings.HasPrefix(j.Ref, commandRef(news[2])) })
			if j != nil {
				j.ExitCode, _ = strconv.Atoi(news[3]) // none, if a signal ended it
				g.endJob(j, map[bool]string{true: "ok", false: "failed"}[news[3] == "0"], nil, out)
				t.reportOn(j)
			}
		}
	case "sessions_send":
		t.toAgent = true
		t.reportOn(s.latestJob(func(j *job) bool { return j.Kind == wire.JobAgent && j.Session == clip(in.SourceSession) }))
	default:
		if j := g.jobs.get(clip(in.SourceSession)); j != nil && j.Kind == wire.JobSubagent {
			t.reportOn(j)
		}
		// One turn may announce all the sub-agents that have finished.
		if strings.HasPrefix(in.Source, "subagent_") && t.reports == nil {
			t.reportOn(s.latestJob(func(j *job) bool { return j.Kind == wire.JobSubagent }))
		}
	}
}

func (s *session) latestJob(wanted func(*job) bool) *job {
	for _, j := range slices.Backward(s.jobs) {
		if wanted(j) {
			return j
		}
	}
	return nil
}

// noteMessage remembers the chat to which a reporting turn wrote with the message tool.
func (t *turn) noteMessage(in *Envelope) {
	if in.Tool != "message" || !sends(in) || in.Action == "react" {
		return
	}
	chat := t.audience
	if !t.speaksHere(in) {
		chat = wire.Audience{Channel: strings.ToLower(cmp.Or(in.ToChannel, t.channel)), To: in.To}
	}
	t.messagedTo = keepLast(t.messagedTo, chat, maxJobs)
}

// finishReports follows the last event of a turn with the chats that it is already known to have reached.
func (g *Guest) finishReports(t *turn, out *Answer) {
	for _, j := range t.reports {
		if j.Kind == wire.JobMedia {
			g.endJob(j, t.mediaOutcome, nil, out)
		}
		if j.inMain && !t.reply.visible && t.messagedTo == nil && t.outcome == wire.OK {
			j.saidNothing = true
		}
	}
	if t.audience.Channel == wire.Webchat && t.reply.visible && t.outcome == wire.OK {
		t.messagedTo = append(t.messagedTo, t.audience)
	}
	for _, chat := range t.messagedTo {
		t.tellReported(chat, out)
	}
}

// reportSent takes a message that went out just after a reporting turn for its report. That may be OpenClaw's own
// words, if the turn failed.
func (t *turn) reportSent(in *Envelope, out *Answer) {
	if t.reports == nil || !t.reply.final || t.ended && !within(t.endedAt, in.At, sendingMs) && in.Run == "" {
		return
	}
	chat := wire.Audience{Channel: in.Channel, Account: clip(in.Account), To: in.Chat}
	sentTo, _ := chat.Parts()
	if own, _ := t.audience.Parts(); own == sentTo || sentTo == "" { // the hook may leave the thread out
		chat = t.audience
	}
	if t.ended {
		t.tellReported(chat, out)
	} else {
		t.messagedTo = keepLast(t.messagedTo, chat, maxJobs)
	}
}

func (t *turn) tellReported(chat wire.Audience, out *Answer) {
	if ids := t.reportIDs(); ids != nil && !slices.Contains(t.reportedTo, chat) && len(t.reportedTo) < maxJobs {
		t.reportedTo = append(t.reportedTo, chat)
		e := t.event(wire.JobReported)
		e.Reports, e.Audience = ids, &chat
		out.Events = append(out.Events, e)
	}
}

func (t *turn) reportIDs() (ids []string) {
	for _, j := range t.reports {
		if j.told {
			ids = append(ids, j.ID)
		}
	}
	return ids
}

// awaitsDelivery reports whether the turn's reply is probably still on its way to a chat.
func (t *turn) awaitsDelivery(now int64) bool {
	inChat := t.audience.Channel != "" && t.audience.Channel != wire.Webchat
	return t.ended && inChat && t.reply.answers != nil && t.reply.delivery == "" && within(t.endedAt, now, sendingMs)
}
