package settle

import (
	"slices"
	"strings"
	"time"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// movedNote begins what is added to a reminder's words if they name its old time.
const movedNote = " (moved to "

// move gives c a new time. sentence is the one that promises that time, if there is one.
func (in Settler) move(by work.Caller, c *commitment.Commitment, to commitment.Move, sentence string) {
	task, _, _ := strings.Cut(in.Words(c.Terms.Task), movedNote)
	namesTime := c.Kind().ReadFromWords || strings.ContainsAny(task, "0123456789")
	switch {
	case !c.IsReminder(task) || !namesTime || in.Erased(c):
	case sentence != "" && promise.HasAllOfSubject(sentence, task):
		to.Task = sentence
	default:
		to.Task = task + movedNote + to.Until.In(in.Config.Location).Format("Mon 2 Jan 15:04") + ")"
	}
	if to.Task != "" && to.Task != in.Words(c.Terms.Task) || !to.Until.Equal(c.Due.At) {
		work.Observe(in.Tx, by, c, to)
	}
}

// takeMoves moves the work to which the turn has given a new time, and returns its ids. The reader names such work. Failing
// that, words such as "10, not 9" tell that a promise or a job replaces a reminder.
func (end ended) takeMoves(owed []*commitment.Commitment) (moved []string) {
	for _, c := range owed {
		if end.turn.Wake != "" || !end.reached(c) || end.turn.ActedOn(c.ID) {
			continue
		}
		if to, found := end.newTimeOf(c, owed); found {
			end.move(end.by, c, to, end.sentenceFor(c, to.Until))
			moved = append(moved, c.ID)
		}
	}
	return moved
}

func (end ended) newTimeOf(c *commitment.Commitment, owed []*commitment.Commitment) (to commitment.Move, found bool) {
	if slices.ContainsFunc(end.turn.Jobs, func(id string) bool { return c.Link(id) != nil }) { // it has moved with its job
		reworded := strings.Contains(end.Words(c.Terms.Task), movedNote)
		return commitment.Move{Until: c.Due.At, Exact: c.Due.Exact}, reworded && end.sentenceFor(c, c.Due.At) != ""
	}
	for _, settled := range end.event.Settled {
		if settled.Commitment == c.ID && settled.Due != nil {
			return commitment.Move{Until: end.dueNear(*settled.Due, c), Exact: settled.Due.Exact()}, true
		}
	}
	if !end.event.Replaces {
		return to, false
	}
	for _, p := range end.promises() {
		if p.Reminder && !p.Vague && end.likeliestReminder(p.Sentence, owed) == c {
			return commitment.Move{Until: end.dueNear(p.When, c), Exact: p.Exact}, true
		}
	}
	for _, id := range end.turn.Jobs {
		j := end.Job(id)
		isNew := j.State == observed.JobDue && !j.Recurs && j.Commitments == nil && end.event.Promise == nil
		if isNew && end.likeliestReminder(audience.OfJob(end.State, id).Name, owed) == c {
			return commitment.Move{Until: j.At, Exact: true}, true
		}
	}
	return to, false
}

// likeliestReminder returns the owed reminder that some words are about: the latest that shares their subject or, if none does,
// the latest that may.
func (end ended) likeliestReminder(words string, owed []*commitment.Commitment) (latest *commitment.Commitment) {
	for _, fits := range []func(a, b string) bool{promise.SharesSubject, promise.MayShareSubject} {
		for _, c := range owed {
			if c.IsReminder(end.Words(c.Terms.Task)) && fits(words, end.subjectOf(c)) && (latest == nil || c.First > latest.First) {
				latest = c
			}
		}
		if latest != nil {
			break
		}
	}
	return latest
}

// dueNear reads a new time for c. A time of day alone is the one nearest to the old time: if a reminder for 9 tomorrow is to
// be "at 10", that is not 10 tonight.
func (end ended) dueNear(named promise.When, c *commitment.Commitment) time.Time {
	onlyClock := named.Minute > 0 && named.Seconds == 0 && named.Period == 0 && named.Weekday == 0 && named.Date == 0
	before := 12 * time.Hour
	if named.EitherHalf {
		before /= 2
	}
	if from := c.Due.At.Add(-before).In(end.at.Location()); onlyClock && from.After(end.at) {
		return named.Due(from)
	}
	return named.Due(end.at)
}

// sentenceFor returns the sentence of the reply that promises c for a time, if there is one.
func (end ended) sentenceFor(c *commitment.Commitment, due time.Time) string {
	for _, p := range end.promises() {
		if !p.Vague && commitment.IsSameTime(end.dueNear(p.When, c), due) {
			return p.Sentence
		}
	}
	return ""
}

// promisedEarlier returns the work that an earlier turn only promised, and for which t has now set a job. It is nil if the job
// is for something else.
func (in Settler) promisedEarlier(t *commitment.Turn, j *job.Job) *commitment.Commitment {
	if t == nil || j.Kind != observed.JobScheduled || !j.Pending() || in.linkedTo([]string{j.ID}) != nil {
		return nil
	}
	viewer, texts := work.InTurn(t).Viewer(in.Snapshot), audience.OfJob(in.State, j.ID)
	if texts.Chat.Channel != "" && !texts.Chat.Same(viewer.Chat) {
		return nil
	}
	for _, c := range in.owedTo(viewer) {
		if !c.Ticking() || c.ForAnAgent() || slices.ContainsFunc(c.Jobs, func(l commitment.Link) bool { return l.Pending() }) {
			continue
		}
		task := in.Words(c.Terms.Task)
		onTime := commitment.Match([]entry.Job{j.Job}, []commitment.Undertaking{{Commitment: c}}, in.Now)[0] != nil
		if onTime && promise.SharesSubject(texts.Name, task) || commitment.IsSameTime(j.Next, c.Due.At) && promise.MayShareSubject(texts.Name, task) {
			return c
		}
	}
	return nil
}
