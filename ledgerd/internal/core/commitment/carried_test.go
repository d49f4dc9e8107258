package commitment_test

import (
	"slices"
	"testing"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
)

// After a start, a gateway's backlog can reach the daemon before the watchdog has looked.
func TestNewsOfARunningJobLeavesItsCatchUpToTheWatchdog(t *testing.T) {
	due := time.Date(2027, 3, 10, 17, 0, 0, 0, time.UTC)
	world := commitment.World{Now: due.Add(time.Hour)}
	world.Grace = 5 * time.Minute
	job := entry.Job{ID: "soup", Kind: observed.JobScheduled, State: observed.JobDue, At: due, Next: due}
	carried := commitment.Commitment{
		ID: "c", Holder: commitment.Seat{Place: commitment.Place{Agent: "main"}}, Due: commitment.Due{At: due},
		Wait: commitment.Wait{On: commitment.OnJob, Until: due.Add(world.Grace)}, CheckAt: due.Add(world.Grace),
		Jobs: []commitment.Link{{Job: job}},
	}
	job.State = observed.JobRunning

	for name, test := range map[string]struct {
		event commitment.Event
		want  entry.Kind
	}{
		"the job's news":               {commitment.JobNews{Job: job}, entry.Linked},
		"a watchdog that was down":     {commitment.TimeUp{Resumed: world.Now}, entry.Carried},
		"a watchdog that was watching": {commitment.TimeUp{}, entry.Returned},
	} {
		decided, err := commitment.Decide(carried, commitment.Actor{}, test.event, world)
		var kinds []entry.Kind
		for _, d := range decided {
			kinds = append(kinds, d.Kind)
		}
		if err != nil || !slices.Equal(kinds, []entry.Kind{test.want}) {
			t.Errorf("%s gives %v, %v; want %s alone", name, kinds, err, test.want)
		}
	}
}
