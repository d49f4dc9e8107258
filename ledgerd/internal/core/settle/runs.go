package settle

import (
	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// judgeRun settles a turn that is the run of a scheduled job. OpenClaw calls any run good whose model answered. Kept calls it
// failed if it admits failure or has a fault. Without the reader, a run that speaks after its deciding call failed has one.
func (end ended) judgeRun(evidence *entry.Evidence) {
	j, ev := end.ranFor(), end.event
	if j == nil {
		return
	}
	unfounded := evidence.Challenged || !ev.ByReader && ev.Replied && commitment.DecidingCallFailed(evidence)
	if end.turn.Outcome == observed.OK && (ev.Admits || len(ev.Faults) > 0 || unfounded) {
		work.FaultRun(end.Tx, j)
		for _, id := range end.readable(j.Commitments) { // the run may have closed them while its reply was being read
			if c := end.Commitment(id); c.End.Cause == entry.CauseJob && !c.Terms.Reminder && c.Link(j.ID) != nil && c.Link(j.ID).RanAt.Equal(j.RanAt) {
				work.Observe(end.Tx, work.Watchdog, c, commitment.Confirmation{})
			}
		}
	}
	if j.Recurs {
		work.ReviewRoutine(end.Tx, j)
	}
}
