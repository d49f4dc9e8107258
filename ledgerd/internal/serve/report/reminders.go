package report

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

// maxReminders is how many times one line in a chat names.
const maxReminders = 3

// reminders returns the times, in the person's zone, at which the agent will be woken for what a turn has promised its
// chat or has moved.
func reminders(s writer.Snapshot, v audience.Viewer, turn string) (times []time.Time) {
	if turn == "" {
		return nil
	}
	t := s.Turn(turn)
	if t == nil {
		return nil
	}
	add := func(c *commitment.Commitment) {
		if c != nil && wakesOnTime(s, c) && v.Shares(s.State, c) {
			times = append(times, c.Due.At.In(s.Config.Location).Truncate(time.Minute))
		}
	}
	for _, id := range slices.Concat(t.Promised, t.Committed) {
		add(s.Commitment(id))
	}
	looked := 0
	for c := range s.In(view.OwedIn(v.Place)) {
		if s.Entry(c.Last).Turn == turn {
			add(c)
		}
		if looked++; looked == maxLooked {
			break
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	times = slices.CompactFunc(times, time.Time.Equal)
	return times[:min(len(times), maxReminders)]
}

// wakesOnTime reports whether c is due at a stated time, rests on no job, and will not be held back then.
func wakesOnTime(s writer.Snapshot, c *commitment.Commitment) bool {
	stated := !c.Due.Vague && (c.Due.Exact || !c.Kind().ReadFromWords)
	if !stated || !c.Ticking() || len(c.Jobs) > 0 || !work.CanWake(s, c.WakeSeat()) {
		return false
	}
	pause := s.Pause()
	held := pause != nil && pause.Until.After(c.Due.At) || s.Config.Quiet.Contains(c.Due.At.In(s.Config.Location))
	return !held || c.Terms.Reminder && c.Due.Exact
}
