package watchdog

import (
	"context"
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// trouble is a time in which the store cannot be written.
type trouble struct {
	since time.Time
	// toldTo is how far a person has been told of the deadlines that passed meanwhile.
	toldTo time.Time
}

// report tells a person when the store fails and when it works again. In between, expiries cannot be recorded, so it tells the
// person of missed deadlines directly, if the store can still be read.
func (w *Watchdog) report(ctx context.Context, err error) {
	now := writer.Instant(w.Writer.Now())
	switch was := !w.trouble.since.IsZero(); {
	case err != nil && !was:
		w.trouble = trouble{since: now}
		w.Writer.Log.Error("the store cannot be written", "error", err)
		w.Notify(wording.StoreFailed(err))
	case err != nil:
		w.tellOfDeadlines(ctx, now)
	case was:
		w.Writer.Log.Info("the store works again")
		w.Notify(wording.StoreRecovered(now.Sub(w.trouble.since)))
		w.trouble = trouble{}
	}
}

func (w *Watchdog) tellOfDeadlines(ctx context.Context, now time.Time) {
	const most = 10
	through := now.Add(-w.Writer.Config().Grace)
	more := false
	lines, err := writer.Read(ctx, w.Writer, func(s writer.Snapshot) (lines []string, _ error) {
		for c := range s.Commitments(view.TimersBetween(w.trouble.toldTo, through)) {
			if len(lines) == most {
				more = true
				break
			}
			if c.Ticking() { // a turn's end may be waiting in a spool
				var task string
				s.Isolate(c.ID, func() { task = display.Quote(s.Words(c.Terms.Task), 100) })
				lines = append(lines, wording.Late(c, task, now))
			}
		}
		return lines, nil
	})
	if err != nil {
		return
	}
	if w.trouble.toldTo = through.Add(time.Millisecond); lines != nil {
		w.Notify(wording.StoreStillFails(lines, more))
	}
}

// reportFaults records the faults that were isolated. If even that write fails, it tells a person directly, once.
func (w *Watchdog) reportFaults(ctx context.Context) {
	if fault := w.Writer.RecordFaults(ctx); fault != nil && !w.toldOfFault {
		w.toldOfFault = true
		w.Notify(wording.SetAside(fault.String()))
	}
}
