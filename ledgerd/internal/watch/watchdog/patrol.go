package watchdog

import (
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	// turnsEvery is the longest between two looks at the running turns.
	turnsEvery = time.Minute
	// lostAfter is how long a silent turn's end may still come, from a gateway that has sent all else.
	lostAfter = 24 * time.Hour
)

// findings is what the watchdog must act on that has no commitment, and so is not in the list of timers.
type findings struct {
	routines   []*job.Job
	hung, lost []*commitment.Turn
	// unread is the gateways that went away while the reader was at work.
	unread []roster.Producer
}

func (f findings) any() bool {
	return f.routines != nil || f.hung != nil || f.lost != nil || f.unread != nil
}

// patrol finds routines that have missed their time, and turns that hang before their first tool call. After the daemon's
// downtime it waits one grace period, so that nobody is blamed for that time.
func (w *Watchdog) patrol(s writer.Snapshot) (f findings) {
	resumed := w.resumed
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
	}
	if wait := w.turnsSafeUntil.Sub(s.Now); wait <= 0 || wait > turnsEvery {
		w.turnsSafeUntil = s.Now.Add(min(s.Config.TurnTTL, turnsEvery)) // which holds for turns that are yet to start
		for _, p := range roster.Producers(s.State) {
			if s.Len(view.RunningIn(p.Gateway)) == 0 {
				continue
			}
			for id := range s.IDs(view.RunningIn(p.Gateway).Range()) {
				s.Isolate(id, func() { w.lookAtTurn(s, p, s.Turn(id), &f) })
			}
		}
	}
	return f
}

// lookAtTurn adds a turn that has no end to f, or else brings the next look forward to when it may belong there.
func (w *Watchdog) lookAtTurn(s writer.Snapshot, p roster.Producer, t *commitment.Turn, f *findings) {
	switch {
	case t == nil:
		return
	case t.Watched && t.Committed == nil && s.Commitment(t.ID) == nil:
		if !t.Running(s.Now) && watchedForGrace(s, p, w.resumed) {
			f.hung = append(f.hung, t)
		}
	case p.LastContact.Sub(t.AliveUntil) > lostAfter && s.Now.Sub(t.AliveUntil) > lostAfter && p.Backlog == 0 && watchedForGrace(s, p, w.resumed):
		f.lost = append(f.lost, t)
	default:
		return
	}
	if t.AliveUntil.Before(w.turnsSafeUntil) {
		w.turnsSafeUntil = t.AliveUntil
	}
}

// endLostTurn ends a turn whose own end never came, so that it is not watched for ever.
func endLostTurn(tx *writer.Tx, t *commitment.Turn) {
	e := &entry.Entry{Kind: entry.TurnCompleted, Actor: t.Agent, Gateway: t.Gateway, Boot: t.Boot, Conversation: t.Conversation, Turn: t.ID}
	e.Derived, e.Outcome, e.Cause = true, observed.Unknown, entry.CauseSilence
	tx.Append(e)
	if tx.Commitment(t.ID) == nil {
		audience.Forget(tx.State, t.ID)
	}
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
	for _, t := range f.lost {
		if !tx.Full() {
			tx.Isolate(t.ID, func() { endLostTurn(tx, t) })
		}
	}
}
