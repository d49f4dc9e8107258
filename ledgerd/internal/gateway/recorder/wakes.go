package recorder

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"kept/guest/promise"
	"kept/guest/when"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

func (in *batch) wakeStarted(t *commitment.Turn) {
	for _, id := range work.WokenFor(in.Snapshot, t) {
		in.Isolate(id, func() { work.Observe(in.Tx, work.InTurn(t), in.Commitment(id), commitment.WakeStarted{ID: t.Wake}) })
	}
}

// settleWake takes a wake-up's reply as its word on one commitment that it was woken for.
func (end ended) settleWake(id string) {
	ev, c := end.event, end.Commitment(id)
	w := commitment.WakeEnded{
		Outcome: end.turn.Outcome, Restarted: ev.Cause == entry.CauseRestart, Acted: end.turn.ActedOn(id),
		Idle:  end.turn.Work.Ran+len(end.turn.Pending) == 0,
		Spoke: ev.Replied || ev.Answer != "", Heard: ev.Replied, Undelivered: ev.Undelivered,
		Done: work.Report(end.Snapshot, end.by, c, ev.Answer, entry.CauseAnswer),
	}
	w.Done.Evidence, _ = work.Judge(end.Snapshot, end.by, c, ev.Claims)
	ending, found := end.endingOf(id)
	w.Ending, w.Tagged = commitment.Ending(ending.Is), found && !ending.Untagged
	w.Skipped = !found && slices.ContainsFunc(ev.Endings, end.namesWoken)
	// A result outranks a promise of something else.
	aboutIt := func(p commitment.Promise) bool {
		return w.Ending != commitment.GaveResult || promise.SameSubject(p.Sentence, end.Words(c.Terms.Task))
	}
	announcesJob := ev.Promise != nil && ev.Promise.Alone && end.leavesJob()
	if !w.Tagged && (slices.ContainsFunc(end.promises(), aboutIt) || announcesJob || ev.Backed && ev.Promise == nil) {
		w.Ending = commitment.NeedsLonger
	}
	if w.Ending == "" && !w.Spoke && end.leavesJob() {
		w.Ending = commitment.NeedsLonger
	}
	switch w.Ending {
	case commitment.NeedsLonger:
		w.Until, w.Note = end.laterTime(c, ending.Until)
	case commitment.AsksPerson:
		w.Note = lastWords(ev.Answer)
	default:
	}
	work.Observe(end.Tx, end.by, c, w)
}

// endingOf prefers an ending that names the commitment to one that is for all. With a single commitment, an id
// that was copied wrongly still means that one.
func (end ended) endingOf(id string) (ending wire.Ending, found bool) {
	for _, e := range end.event.Endings {
		switch {
		case e.Commitment != "" && strings.HasPrefix(id, e.Commitment):
			return e, true
		case e.Commitment == "" || len(end.woken) == 1:
			ending, found = e, true
		}
	}
	return ending, found
}

func (end ended) namesWoken(e wire.Ending) bool {
	return slices.ContainsFunc(end.woken, func(id string) bool { return strings.HasPrefix(id, e.Commitment) })
}

// laterTime returns the time that the tag or else the reply names for c, and the sentence that promises it.
func (end ended) laterTime(c *commitment.Commitment, tagged string) (until time.Time, sentence string) {
	task := end.Words(c.Terms.Task)
	for i, p := range end.promises() {
		if i > 0 && !promise.SameSubject(p.Sentence, task) {
			continue
		}
		until, sentence = time.Time{}, p.Sentence
		if !p.Vague || p.Due.Before(end.Now.Add(end.Config.TTL)) { // "shortly" names no time, but is sooner
			until = p.Due
		}
	}
	if named, err := when.Parse(tagged, end.said()); err == nil {
		until = named
	}
	return until, sentence
}

// lastWords is the end of a reply, which is where its question is.
func lastWords(reply string) string {
	words := []rune(reply)
	if len(words) <= wire.MaxExcerpt {
		return reply
	}
	return "…" + string(words[len(words)-wire.MaxExcerpt+1:])
}

// dropLostWakes has the wake-ups given out again that a gateway has neither started nor still holds.
func dropLostWakes(tx *writer.Tx, gateway string, holding []string) {
	for c := range tx.In(view.UnstartedIn(gateway)) {
		if !slices.Contains(holding, c.Wake.ID) && !tx.Full() {
			tx.Isolate(c.ID, func() { work.Observe(tx, work.Watchdog, c, commitment.WakeLost{}) })
		}
	}
}

// noticeSent takes a gateway's word on a notice, whose id is its commitment's and the number of its entry.
func (in *batch) noticeSent(ev *wire.Event) {
	id, number, _ := strings.Cut(ev.Notice, "/")
	seq, err := strconv.ParseInt(number, 10, 64)
	c := in.Commitment(id)
	if err == nil && c != nil && work.Tells(in.Snapshot, roster.Gateway(in.State, in.gateway), c) {
		work.Observe(in.Tx, work.Watchdog, c, commitment.NoticeSent{Seq: seq, Outcome: entry.Outcome(ev.Outcome)})
	}
}
