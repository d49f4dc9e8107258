package settle

import (
	"slices"
	"strings"

	"kept/guest/observed"
	"kept/guest/when"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// settleWake applies a wake-up's reply to one of the commitments that the agent was woken for.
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
	w.Ending, w.Tagged = observed.Ending(ending.Is), found && !ending.Untagged
	w.Skipped = !found && slices.ContainsFunc(ev.Endings, end.namesWoken)
	w.Task, w.Promises, w.LeavesJob = end.Words(c.Terms.Task), end.promises(), end.leavesJob()
	w.AnnouncesJob = ev.Promise != nil && ev.Promise.Alone && w.LeavesJob || ev.Backed && ev.Promise == nil
	if named, err := when.Parse(ending.Until, end.at); err == nil {
		w.TaggedUntil = named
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
