// Package watchdog acts when time passes: it marks what is overdue, has its agent woken, gives up on it,
// and notices a gateway that has gone silent. All of its state is in the store, so any daemon can be it.
package watchdog

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

const (
	// heartbeat is the longest that the watchdog sleeps.
	heartbeat = time.Second
	// blackout is the longest normal time between two passes. More means downtime, sleep or a jump of the clock.
	blackout = 5 * time.Second
	// After a blackout, the watchdog waits this long for gateways to call, and for their backlogs to arrive.
	reconnectWait = 5 * time.Second
	backlogWait   = 2 * time.Minute
	// probeAfter is how long the store may go unwritten before the watchdog tries it.
	probeAfter = 15 * time.Second
	// lookBack is how far before its last pass the watchdog searches for timers. Once a minute it searches them all.
	lookBack = 15 * time.Second
)

// Watchdog watches one ledger.
type Watchdog struct {
	Writer *writer.Writer
	// Notify tells a person what cannot go through the store.
	Notify func(wording.Message)

	// Stride is added to [blackout], for a caller that skips idle time.
	Stride time.Duration

	resumed, lastLook time.Time
	clearTo, swept    time.Time // nothing before clearTo is due; swept is when that was last proved in full
	patrolled         time.Time
	turnsSafeUntil    time.Time // no running turn can hang or be lost before this
	trouble           trouble
	digestFailed      time.Time
	toldOfFault       bool
	lookedAt          atomic.Int64 // the last pass that succeeded, in Unix milliseconds
}

// Run watches until ctx ends.
func (w *Watchdog) Run(ctx context.Context) {
	for {
		changed := w.Writer.Changed()
		sleep, err := w.Step(ctx)
		if err != nil {
			changed, sleep = nil, heartbeat
		}
		if !writer.AwaitInBackground(ctx, changed, sleep) {
			return
		}
	}
}

// Step runs [Watchdog.Look], and tells a person when that begins to fail or works again.
func (w *Watchdog) Step(ctx context.Context) (time.Duration, error) {
	sleep, err := w.RunPass(ctx)
	if errors.Is(err, view.ErrRebuilding) { // whoever began it may have been killed
		if err = view.Upgrade(ctx, w.Writer.Store, func(float64) {}); err == nil {
			return 0, nil
		}
	}
	if ctx.Err() == nil {
		w.report(ctx, err)
		w.reportFaults(ctx)
	}
	return sleep, err
}

// Watching reports whether a pass has succeeded in the last 30 seconds.
func (w *Watchdog) Watching() bool {
	return w.Writer.Now().Sub(time.UnixMilli(w.lookedAt.Load())).Abs() < 30*time.Second
}

// RunPass makes one pass: it handles as much of what is due as fits in one transaction. It returns how long to sleep before the
// next.
func (w *Watchdog) RunPass(ctx context.Context) (time.Duration, error) {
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
	w.lookedAt.Store(now.UnixMilli())
	return sleep, nil
}

func (w *Watchdog) look(ctx context.Context, now time.Time) (time.Duration, error) {
	if err := w.Writer.Check(ctx, probeAfter); err != nil {
		return 0, err
	}
	next, err := writer.Read(ctx, w.Writer, func(s writer.Snapshot) (time.Time, error) { return w.next(s, now), nil })
	if err != nil || next.After(now) {
		return next.Sub(w.Writer.Now()), err
	}
	err = w.Writer.Do(ctx, func(tx *writer.Tx) error {
		if work.PauseIsUp(tx.Snapshot) {
			work.EndPause(tx)
			return nil
		}
		clocks := clocksOf(tx.Snapshot)
		for c := range tx.Commitments(view.TimersBetween(w.clearTo, now)) {
			if tx.Full() {
				break
			}
			if stopped, resumed := clocks.of(c); !stopped {
				tx.IsolateIn(view.Timers, c, func() { actOn(tx, c, later(w.resumed, resumed)) })
			}
		}
		for _, p := range silent(tx.Snapshot, now, w.resumed) {
			if tx.Full() {
				break
			}
			if !tx.Isolate("", func() { reportSilent(tx, p) }) { // or each pass would find it again
				roster.Contact(tx.State, p.Gateway, p.Site, p.LastContact, func(p *roster.Producer) { p.Goodbye = true })
			}
		}
		if w.patrolDue(now) {
			w.patrolled = now
			w.patrol(tx.Snapshot).act(tx)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return 0, w.raiseDigest(ctx)
}

// next returns when there is next something to do, and at most one [heartbeat] from now.
func (w *Watchdog) next(s writer.Snapshot, now time.Time) time.Time {
	if w.catchingUp(s, now) {
		return now.Add(100 * time.Millisecond)
	}
	if work.PauseIsUp(s) || w.digestDue(s) || silent(s, now, w.resumed) != nil {
		return now
	}
	if w.patrolDue(now) {
		if w.patrol(s).any() {
			return now
		}
		w.patrolled = now
	}
	next, clocks := now.Add(heartbeat), clocksOf(s)
	if clocks.resumedSince(w.clearTo) { // the timers that were skipped lie further back
		w.clearTo = time.Time{}
	}
	if c := clocks.first(w.clearTo, next); c != nil {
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
