// Package watchdog acts when time passes: it marks what is overdue, has its agent woken, gives up on it,
// and notices a gateway that has gone silent. All of its state is in the store, so any daemon can be it.
package watchdog

import (
	"context"
	"errors"
	"time"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
)

const (
	// heartbeat is the longest that the watchdog sleeps.
	heartbeat = time.Second
	// blackout is a pause between two looks that must have been downtime, sleep or a jump of the clock.
	blackout = 5 * time.Second
	// After one, the watchdog waits this long for gateways to call, and for their backlogs to arrive.
	reconnectWait = 5 * time.Second
	backlogWait   = 2 * time.Minute
	// lookBack is how far behind its last look the watchdog searches. Each minute it searches everything.
	lookBack = 15 * time.Second
)

// Watchdog watches one ledger.
type Watchdog struct {
	Writer *writer.Writer
	// Notify tells a person what cannot go through the store.
	Notify func(text string)

	// Stride is how much longer than usual the pause between two looks may be, for a caller that skips idle time.
	Stride time.Duration

	resumed, lastLook time.Time
	clearTo, swept    time.Time // nothing before clearTo is due; swept is when that was last proved in full
	patrolled         time.Time
	trouble           trouble
}

// Run watches until ctx ends.
func (w *Watchdog) Run(ctx context.Context) {
	for {
		changed := w.Writer.Changed()
		sleep, err := w.Look(ctx)
		if errors.Is(err, view.ErrRebuilding) { // whoever began it may have been killed
			err = view.Upgrade(ctx, w.Writer.Store, func(float64) {})
			sleep = 0
		}
		if ctx.Err() != nil {
			return
		}
		w.report(ctx, err)
		if err != nil {
			changed, sleep = nil, heartbeat
		}
		if !writer.Await(ctx, changed, sleep) {
			return
		}
	}
}

// Look acts on as much of what is due as one transaction holds, and returns how long until more may be.
func (w *Watchdog) Look(ctx context.Context) (time.Duration, error) {
	now := writer.Instant(w.Writer.Now())
	if now.Sub(w.lastLook).Abs() > blackout+w.Stride {
		w.resumed = now
	}
	if now.Sub(w.swept).Abs() > time.Minute || now.Before(w.clearTo) || w.resumed.Equal(now) {
		w.clearTo, w.swept = time.Time{}, now
	}
	w.lastLook = now
	sleep, err := w.look(ctx, now)
	if err != nil {
		w.lastLook = time.Time{} // time without a store is downtime too
		return heartbeat, err
	}
	return sleep, nil
}

func (w *Watchdog) look(ctx context.Context, now time.Time) (time.Duration, error) {
	if err := w.Writer.Store.Check(ctx); err != nil {
		return 0, err
	}
	next, err := writer.Read(ctx, w.Writer, func(s writer.Snapshot) (time.Time, error) { return w.next(s, now), nil })
	if err != nil || next.After(now) {
		return next.Sub(w.Writer.Now()), err
	}
	return 0, w.Writer.Do(ctx, func(tx *writer.Tx) error {
		for c := range tx.Commitments(view.TimersBetween(w.clearTo, now)) {
			if tx.Full() {
				break
			}
			actOn(tx, c, w.resumed)
		}
		for _, p := range silent(tx.Snapshot, now, w.resumed) {
			reportSilent(tx, p)
		}
		if w.patrolDue(now) {
			w.patrolled = now
			patrol(tx.Snapshot, w.resumed).act(tx)
		}
		if digestDue(tx.Snapshot) {
			raiseDigest(tx)
		}
		return nil
	})
}

// next returns when there is next something to do, looking no further than a heartbeat.
func (w *Watchdog) next(s writer.Snapshot, now time.Time) time.Time {
	if w.catchingUp(s, now) {
		return now.Add(100 * time.Millisecond)
	}
	if digestDue(s) || silent(s, now, w.resumed) != nil {
		return now
	}
	if w.patrolDue(now) {
		if patrol(s, w.resumed).any() {
			return now
		}
		w.patrolled = now
	}
	next := now.Add(heartbeat)
	if c := s.First(view.TimersBetween(w.clearTo, next)); c != nil {
		next = c.CheckAt
	}
	w.clearTo = now
	if next.Before(now) {
		w.clearTo = next
	}
	w.clearTo = w.clearTo.Add(-lookBack)
	return next
}

func (w *Watchdog) patrolDue(now time.Time) bool {
	return now.Sub(w.patrolled).Abs() >= heartbeat
}

// catchingUp reports whether a gateway may still hold events from before the watchdog resumed.
func (w *Watchdog) catchingUp(s writer.Snapshot, now time.Time) bool {
	waited := now.Sub(w.resumed)
	if waited > backlogWait {
		return false
	}
	for _, p := range expected(s) {
		heard := !p.LastContact.Before(w.resumed)
		if (!heard && waited < reconnectWait) || (heard && p.Backlog > 0) {
			return true
		}
	}
	return false
}

// expected returns the gateways that should be pinging.
func expected(s writer.Snapshot) []roster.Producer {
	var producers []roster.Producer
	for _, p := range roster.Producers(s.State) {
		if !p.Goodbye && !s.Gateway(p.Gateway).Silent {
			producers = append(producers, p)
		}
	}
	return producers
}
