package prune

import (
	"context"
	"errors"
	"time"

	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
)

const (
	// lookEvery is how soon a change of the setting is noticed, and retryAfter how long a pass that failed is left.
	lookEvery  = time.Second
	retryAfter = time.Hour
	// longestBetween is the most time between two passes.
	longestBetween = 24 * time.Hour
	// leap is the longest time without a pass that is believed at once. After a longer one the clock may be wrong, and
	// would make everything old. So it must first hold for this long.
	leap = 7 * 24 * time.Hour
)

// schedule is when the setting retain was last applied.
type schedule struct {
	At     time.Time     `json:"at"`
	Retain time.Duration `json:"retain"`
	// LeaptTo is what the clock showed after its last leap.
	LeaptTo time.Time `json:"leaptTo,omitzero"`
}

var schedules = working.Pruning[schedule]()

const scheduleKey = "prune/schedule"

// Run finishes a prune that was cut short, and applies the setting retain until ctx ends.
func Run(ctx context.Context, w *writer.Writer) {
	for r := (&Retainer{Writer: w}); ctx.Err() == nil; {
		pause := lookEvery
		if err := r.Step(ctx, func(float64) {}); err != nil && ctx.Err() == nil {
			w.Log.Error("old turns were not pruned", "error", err)
			pause = retryAfter
		}
		writer.Await(ctx, nil, pause)
	}
}

// Retainer applies one daemon's setting retain.
type Retainer struct {
	Writer *writer.Writer

	// off says that retain is off, and its schedule was dropped. That is done once, since another daemon may have it on.
	off bool
	// finished says that no pass has run since [finish] last succeeded.
	finished bool
}

// Step removes what is older than retain allows, if it is time for that, and finishes any prune that was cut short.
func (r *Retainer) Step(ctx context.Context, progress func(float64)) error {
	var passErr, finishErr error
	if r.Writer.Config().Retain > 0 {
		r.off, passErr = false, r.passIfDue(ctx, progress)
	} else if !r.off {
		passErr = dropSchedule(ctx, r.Writer)
		r.off = passErr == nil
	}
	if !r.finished {
		finishErr = finish(ctx, r.Writer)
		r.finished = finishErr == nil
	}
	return errors.Join(passErr, finishErr)
}

// dropSchedule keeps the time in which retain is off from being taken for a leap of the clock.
func dropSchedule(ctx context.Context, w *writer.Writer) error {
	was, err := writer.Read(ctx, w, func(s writer.Snapshot) (schedule, error) { return schedules.GetOrZero(s.State, scheduleKey), nil })
	if err != nil || was.At.IsZero() {
		return err
	}
	return w.Do(ctx, func(tx *writer.Tx) error {
		schedules.Delete(tx.State, scheduleKey)
		return nil
	})
}

func (r *Retainer) passIfDue(ctx context.Context, progress func(float64)) error {
	w := r.Writer
	var was, next schedule
	due, err := writer.Read(ctx, w, func(s writer.Snapshot) (bool, error) {
		was = schedules.GetOrZero(s.State, scheduleKey)
		next = schedule{At: s.Now, Retain: s.Config.Retain, LeaptTo: was.LeaptTo}
		return next.Retain > 0 && (next.Retain < was.Retain || s.Now.Sub(was.At).Abs() >= min(next.Retain/10, longestBetween)), nil
	})
	if err != nil || !due {
		return nil //nolint:nilerr // the watchdog tells of a store that cannot be read, and the next look comes soon
	}
	if !was.At.IsZero() && next.At.Sub(was.At) > leap {
		next.LeaptTo = next.At
		w.Log.Warn("retain waits a week, since the clock has leapt or the daemon was down", "lastPass", was.At, "until", next.At.Add(leap))
	}
	if next.At.Sub(next.LeaptTo).Abs() >= leap {
		r.finished = false
		before := next.At.Add(-next.Retain)
		removed, err := removeAll(ctx, w, Scope{Before: before}, next.Retain, progress)
		if removed.Turns > 0 {
			w.Log.Info("pruned old turns", "turns", removed.Turns, "entries", removed.Entries, "before", before)
		}
		if errors.Is(err, errRetainChanged) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return w.Do(ctx, func(tx *writer.Tx) error {
		schedules.Put(tx.State, scheduleKey, next)
		return nil
	})
}
