package watchdog

import (
	"cmp"
	"slices"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

// clocks says whose deadlines are running. While a gateway's plugin uses another protocol than the daemon, its events wait in
// its spool, so the watchdog leaves its agents' work alone. Afterwards that time counts as the daemon's own downtime.
type clocks struct {
	writer.Snapshot
	affected []roster.Producer // the gateways whose clocks are stopped, or once were
}

func clocksOf(s writer.Snapshot) clocks {
	neverStopped := func(p roster.Producer) bool { return !p.ClocksStopped && p.ClocksResumed.IsZero() }
	return clocks{s, slices.DeleteFunc(roster.Producers(s.State), neverStopped)}
}

// of reports whether c's clock is stopped, and when it last resumed.
func (k clocks) of(c *commitment.Commitment) (stopped bool, resumed time.Time) {
	for _, p := range k.affected {
		runs := func(seat commitment.Seat) bool {
			return roster.Runs(k.State, p, cmp.Or(work.AgentToWake(k.Snapshot, seat.Agent), seat.Agent), seat.Gateway)
		}
		if runs(c.Holder) || runs(c.WakeSeat()) {
			stopped, resumed = stopped || p.ClocksStopped, later(resumed, p.ClocksResumed)
		}
	}
	return stopped, resumed
}

// first returns the commitment with the earliest timer from one instant through another, or nil. It skips stopped clocks.
func (k clocks) first(from, through time.Time) *commitment.Commitment {
	for c := range k.Commitments(view.TimersBetween(from, through)) {
		if stopped, _ := k.of(c); !stopped {
			return c
		}
	}
	return nil
}

// resumedSince reports whether some gateway's clocks have resumed at t or later.
func (k clocks) resumedSince(t time.Time) bool {
	return slices.ContainsFunc(k.affected, func(p roster.Producer) bool { return !p.ClocksResumed.Before(t) })
}

// watchedForGrace reports whether a gateway's clocks have run for a whole grace period, with the daemon watching.
func watchedForGrace(s writer.Snapshot, p roster.Producer, resumed time.Time) bool {
	return !p.ClocksStopped && s.Now.Sub(later(resumed, p.ClocksResumed)) >= s.Config.Grace
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
