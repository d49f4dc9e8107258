package report

import (
	"slices"
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

// addForReader adds what only the reader needs of a turn's context.
func addForReader(s writer.Snapshot, v audience.Viewer, ctx *wire.Context) {
	ctx.Zone, ctx.Offset = s.Local().Zone()
	ctx.BudgetWarned = slices.ContainsFunc(work.Allowances(s, v.Agent), work.Allowance.NearlySpent)
	for i, item := range ctx.Owed {
		ctx.Owed[i].JobAt = jobTime(s, s.Commitment(item.ID))
	}
	looked := 0
	for j := range s.Jobs(view.Routines) {
		if j.Agent == v.Agent {
			if texts := audience.OfJob(s.State, j.ID); v.Chat.Same(texts.Chat) || v.SeesAll() {
				ctx.Routines = append(ctx.Routines, wire.Routine{Name: texts.Name, Next: j.Next})
			}
		}
		if looked++; looked == maxLooked || len(ctx.Routines) == wire.MaxListed {
			break
		}
	}
}

// jobTime is when the scheduled job behind c will run, or zero.
func jobTime(s writer.Snapshot, c *commitment.Commitment) time.Time {
	for _, link := range slices.Backward(c.Jobs) {
		if j := s.Job(link.ID); j != nil && j.State == observed.JobDue {
			return j.Next
		}
	}
	return time.Time{}
}
