package watchdog

import (
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
)

// findings is what the watchdog must act on that has no commitment, and so is not in the list of timers.
type findings struct {
	routines []*job.Job
	hung     []*commitment.Turn
	// unread is the gateways that went away while the reader was at work.
	unread []roster.Producer
}

func (f findings) any() bool {
	return f.routines != nil || f.hung != nil || f.unread != nil
}

// patrol finds routines that have missed their time, and turns that hang before their first tool call. After the daemon's
// downtime it waits one grace period, so that nobody is blamed for that time.
func patrol(s writer.Snapshot, resumed time.Time) (f findings) {
	if s.Now.Sub(resumed) >= s.Config.Grace {
		for j := range s.RoutinesDue(s.Now) {
			// A gateway that has not pinged since may still bring the run's events, or be found silent as a whole.
			p := roster.Gateway(s.State, j.Gateway)
			caughtUp := p.LastContact.After(j.CheckAt) && p.Backlog == 0
			if watchedForGrace(s, p, resumed) && (caughtUp || !p.Can(wire.Pings) || p.Goodbye || s.Gateway(j.Gateway).Silent) {
				f.routines = append(f.routines, j)
			}
		}
	}
	for _, p := range roster.Producers(s.State) {
		s.Isolate("", func() {
			if recorder.AbandonsReadings(s, p, resumed) {
				f.unread = append(f.unread, p)
			}
		})
		if s.Len(view.RunningIn(p.Gateway)) == 0 {
			continue
		}
		for id := range s.IDs(view.RunningIn(p.Gateway).Range()) {
			s.Isolate(id, func() {
				t := s.Turn(id)
				if t == nil || !t.Watched || t.Running(s.Now) || t.Committed != nil {
					return
				}
				if s.Commitment(id) == nil && watchedForGrace(s, p, resumed) {
					f.hung = append(f.hung, t)
				}
			})
		}
	}
	return f
}

// act gives a turn that hung before any tool its commitment, which then expires as any silent turn's does.
func (f findings) act(tx *writer.Tx) {
	for _, p := range f.unread {
		tx.Isolate("", func() { recorder.GiveUpReadings(tx, p) })
	}
	for _, j := range f.routines {
		if !tx.Full() {
			tx.Isolate(j.ID, func() { work.RoutineTimeUp(tx, j) })
		}
	}
	for _, t := range f.hung {
		if !tx.Full() {
			tx.Isolate(t.ID, func() { work.OpenTurn(tx, t, "no answer from the model") })
		}
	}
}
