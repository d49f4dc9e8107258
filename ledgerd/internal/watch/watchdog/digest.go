package watchdog

import (
	"context"
	"slices"
	"time"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

// believable returns t, or the zero time if t is from when the clock was set far ahead.
func believable(s writer.Snapshot, t time.Time) time.Time {
	if s.FarAhead(t) {
		return time.Time{}
	}
	return t
}

// digestDue reports whether to send the digest: its daily time has passed, and before that time a note was added, the reader was
// failing, or a decision was already waiting for the operator.
func (w *Watchdog) digestDue(s writer.Snapshot) bool {
	d, hour := s.Digest(), s.Config.DigestAt.Last(s.Local())
	if s.Pause() != nil || believable(s, w.digestFailed).After(hour) {
		return false
	}
	if len(d.Notes) > 0 && hour.After(believable(s, d.Since)) {
		return true
	}
	if !believable(s, s.LastDigest()).Before(hour) {
		return false
	}
	readerFailed := func(p roster.Producer) bool { return p.Reads.Failing(s.Now) && p.Reads.At.Before(hour) }
	if slices.ContainsFunc(roster.Producers(s.State), readerFailed) {
		return true
	}
	const fresh = time.Hour // a newer decision has just had its own alert
	for c := range s.Undecided() {
		waited := false
		s.Isolate(c.ID, func() { waited = s.Entry(c.Last).At.Before(hour.Add(-fresh)) })
		if waited {
			return true
		}
	}
	return false
}

// digestSince is where the digest begins: a day ago, or earlier for an older note, and never before the last one.
func digestSince(s writer.Snapshot) time.Time {
	gathered, since := s.Digest(), s.Now.AddDate(0, 0, -1)
	if len(gathered.Notes) > 0 && gathered.Since.Before(since) {
		since = gathered.Since
	}
	if last := s.LastDigest(); last.After(since) && !last.After(s.Now) {
		since = last
	}
	return since
}

// raiseDigest raises the digest if it is due, and stores what it is to say, however late it is sent. The day is read outside
// the writer.
func (w *Watchdog) raiseDigest(ctx context.Context) error {
	day, err := writer.Read(ctx, w.Writer, func(s writer.Snapshot) (day *wording.Day, _ error) {
		if w.digestDue(s) && !s.Isolate("", func() { day = new(wording.DigestOf(s, digestSince(s), s.Now)) }) {
			w.digestFailed = s.Now
		}
		return day, nil
	})
	if err != nil || day == nil {
		return err
	}
	return w.Writer.Do(ctx, func(tx *writer.Tx) error {
		raise := func() {
			e := work.Watchdog.Entry(entry.AlertRaised, "")
			e.Alert, e.Summary, e.DurationMs = entry.AlertDigest, tx.Digest().Notes, tx.Now.Sub(day.Since).Milliseconds()
			e.Until = day.Until
			tx.Append(e)
			wording.StoreDigest(tx, e.Seq, *day)
		}
		if w.digestDue(tx.Snapshot) && !tx.Isolate("", raise) { // another daemon may have raised it
			w.digestFailed = tx.Now
		}
		return nil
	})
}
