package settle

import (
	"cmp"
	"slices"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// ApplyJobNews applies a job's change to a commitment.
func (in Settler) ApplyJobNews(c *commitment.Commitment, j *job.Job, news commitment.JobNews) {
	link := c.Link(j.ID)
	if link == nil && slices.Contains(j.Commitments, c.ID) { // the work was handed on
		return
	}
	if link != nil && link.Pending() && !j.Pending() && c.Live() { // nothing said before now can have been its result
		audience.NoteSpoken(in.State, c, false)
	}
	by := work.Caller{Actor: commitment.Actor{
		Agent: c.Holder.Agent, Identity: entry.ByGateway, Gateway: in.Gateway, Conversation: c.Holder.Conversation,
	}}
	news.Name, news.Turns = audience.OfJob(in.State, j.ID).Name, j.Turns
	news.Done = work.Report(in.Snapshot, by, c, "", entry.CauseJob)
	news.Done.Evidence = in.judgeJob(j)
	news.Done.Evidence.Unconfirmed = j.Faulted && !c.Terms.Reminder
	wasDue := c.Due.At
	work.Observe(in.Tx, by, c, news)
	if link != nil && j.State == observed.JobDue && !j.Recurs && !c.Due.At.Equal(wasDue) {
		in.move(by, c, commitment.Move{Until: c.Due.At, Exact: true}, "")
	}
	if c.Gate.ID != "" {
		audience.NoteSpoken(in.State, c, true)
	}
}

// judgeJob returns the verdict on a job's turns. If the job needed no tool, as with a reminder, its own end is the evidence.
func (in Settler) judgeJob(j *job.Job) *entry.Evidence {
	var turns []commitment.EvidenceTurn
	for _, id := range j.Turns {
		if t := in.Turn(id); t != nil {
			turns = append(turns, commitment.EvidenceTurn{Turn: t})
		}
	}
	evidence, _ := commitment.Judge(turns, nil, true)
	if evidence.Verdict == entry.Unbacked {
		evidence.Verdict, evidence.Tool, evidence.Last = entry.Backed, commitment.JobTool, j.Last
	}
	return &evidence
}

// link links each job that a turn left to the commitment that it can fulfil. t is nil for a job that no turn set.
func (in Settler) link(t *commitment.Turn, jobs []*job.Job, open []commitment.Undertaking) {
	open = slices.DeleteFunc(open, func(u commitment.Undertaking) bool {
		return u.Holder.Agent != t.Agent || !u.Ticking() && u.Wait.On != commitment.OnJob
	})
	var snapshots []entry.Job
	for _, j := range jobs {
		snapshots = append(snapshots, j.Job)
	}
	matched := commitment.Match(snapshots, open, in.Now)
	for i, j := range jobs {
		c := matched[i]
		if c == nil {
			c = in.promisedEarlier(t, j)
		}
		if c == nil {
			c = in.openForJob(t, j)
		}
		if c != nil && c.Link(j.ID) == nil {
			in.ApplyJobNews(in.Commitment(c.ID), j, commitment.JobNews{Job: j.Job})
		}
	}
}

// LinkLate links a job that became known after its turn had ended, or that has no turn.
func (in Settler) LinkLate(t *commitment.Turn, j *job.Job) {
	var open []commitment.Undertaking
	if t != nil {
		for _, id := range slices.Concat(t.Promised, t.Committed) {
			if c := in.Commitment(id); len(c.Jobs) == 0 {
				open = append(open, commitment.Undertaking{Commitment: c})
			}
		}
	}
	in.link(t, []*job.Job{j}, open)
}

// linkedTo returns the live commitments that are linked to any of the jobs.
func (in Settler) linkedTo(jobs []string) (resting []*commitment.Commitment) {
	for _, id := range jobs {
		if j := in.Job(id); j != nil && j.Gateway == in.Gateway {
			for _, id := range j.Commitments {
				if c := in.Commitment(id); c.Live() {
					resting = append(resting, c)
				}
			}
		}
	}
	return resting
}

// openForJob opens a commitment for a one-time scheduled job that is to deliver to a chat. Setting such a job is a promise,
// even if the reply makes none. It returns nil for any other job.
func (in Settler) openForJob(t *commitment.Turn, j *job.Job) *commitment.Commitment {
	words := audience.OfJob(in.State, j.ID)
	chat, conversation, requester := words.Chat, party.Main(j.Agent), party.Trigger(wire.TriggerCron)
	if t != nil {
		requester = party.Trigger(cmp.Or(t.Trigger, wire.TriggerUser))
		if own := audience.OfTurn(in.State, t.ID); chat.Channel == "" || chat.Same(own) {
			chat, conversation = own, t.Conversation
		}
	}
	promises := j.Kind == observed.JobScheduled && !j.Recurs && j.Speaks && !j.At.IsZero() && chat.Channel != ""
	open := j.Pending() || j.State == observed.JobEnded && j.Delivery != observed.Delivered && j.Commitments == nil
	if !promises || !open || in.linkedTo([]string{j.ID}) != nil || !work.HasRoomOrAlert(in.Tx, j.Agent) {
		return nil
	}
	e := &entry.Entry{
		Kind: entry.Opened, Origin: entry.FromJob, Obligor: j.Agent, Requester: requester,
		Actor: j.Agent, Identity: entry.ByGateway, Gateway: in.Gateway, Conversation: conversation,
		Deadline: j.At, Vague: true, Text: in.StoreText(cmp.Or(words.Name, "a scheduled job")),
	}
	if t != nil {
		e.Turn = t.ID
	}
	c := work.Open(in.Tx, e, "")
	audience.Set(in.State, c.ID, audience.Audience{Chat: chat})
	return c
}

// followJobs links the jobs that the turn leaves behind to what it has undertaken.
func (end ended) followJobs(open []commitment.Undertaking) {
	var left []*job.Job
	for _, id := range end.turn.Jobs {
		if j := end.Job(id); j.Pending() || j.Turn == end.turn.ID && j.State == observed.JobEnded {
			left = append(left, j)
		}
	}
	for i := range open {
		open[i].Commitment = end.Commitment(open[i].ID)
	}
	end.link(end.turn, left, open)
	for _, id := range end.turn.Jobs {
		if j := end.Job(id); !j.Pending() {
			end.CloseJob(j)
		}
	}
}

// leavesJob reports whether a job that the turn started or took up is still at work.
func (end ended) leavesJob() bool {
	return slices.ContainsFunc(end.turn.Jobs, func(id string) bool { return end.Job(id).Pending() })
}

// leavesJobRunning is as leavesJob, but a job that is only scheduled does not count.
func (end ended) leavesJobRunning() bool {
	return slices.ContainsFunc(end.turn.Jobs, func(id string) bool {
		j := end.Job(id)
		return j.Pending() && j.Kind != observed.JobScheduled
	})
}

// ranFor returns the scheduled job whose run the turn is, or nil.
func (end ended) ranFor() *job.Job {
	for _, id := range end.event.Reports {
		if j := end.Job(id); j != nil && j.Kind == observed.JobScheduled {
			return j
		}
	}
	return nil
}

// CloseJob updates the verdict on the turn that started a job which is over. If the job will never run again, it also deletes
// the job's stored name and chat.
func (in Settler) CloseJob(j *job.Job) {
	if t := in.Turn(j.Turn); t != nil && t.Outcome == "" {
		return
	}
	in.judgeStarter(j, false)
	if j.Gone() {
		audience.ForgetJob(in.State, j.ID)
	}
}

// judgeStarter updates the verdict on the turn that started a job. heard says that a chat has been told how the job ended.
func (in Settler) judgeStarter(j *job.Job, heard bool) {
	if own := in.Commitment(j.Turn); own != nil && !j.Recurs && !j.Pending() {
		news := commitment.TurnJobEnded{Job: j.Job, Seq: j.Last, Promised: in.Job(j.ID).Commitments != nil}
		news.Job.Heard = heard
		work.Observe(in.Tx, work.Watchdog, own, news)
	}
}

// JobReported records that a turn has told a chat about a job. That can close the job's commitments whose audience is that
// chat.
func (in Settler) JobReported(j *job.Job, told wire.Audience) {
	in.judgeStarter(j, true)
	for _, id := range in.readable(j.Commitments) {
		c := in.Commitment(id)
		a, chat := audience.Of(in.State, c), told
		chat.Channel = cmp.Or(chat.Channel, a.Chat.Channel) // a message call may name only its target
		if (audience.Viewer{Chat: chat}).ReachesAudience(a) || chat.Same(audience.OfJob(in.State, j.ID).Chat) {
			news := commitment.JobNews{Job: j.Job}
			news.Job.Heard = true
			in.ApplyJobNews(c, j, news)
		}
	}
}
