package commitment

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
)

// Watch is what the watchdog knows when a commitment's time comes.
type Watch struct {
	Now time.Time
	// Resumed is when the daemon last began to watch, after downtime or sleep. Nobody is blamed for what
	// fell due before it.
	Resumed        time.Time
	TurnTTL, Grace time.Duration
	// Turn is the commitment's own turn or its running wake-up, if it has either.
	Turn *Turn
	// Wakeable says that there is an agent to wake.
	Wakeable bool
}

// Due returns what happens to a commitment whose CheckAt has come.
func (c *Commitment) Due(w Watch) entry.Entry {
	unwatched := c.CheckAt.Before(w.Resumed)
	var e entry.Entry
	switch {
	case c.Turnbound && w.Turn.Running(w.Now):
		e.Kind, e.Cause, e.Deadline = entry.Extended, entry.CauseTurn, w.Turn.AliveUntil
	case c.Turnbound && unwatched:
		e.Kind, e.Cause, e.Deadline = entry.Extended, entry.CauseDowntime, w.Now.Add(w.TurnTTL)
	case c.Turnbound:
		e.Kind, e.Cause = entry.Expired, entry.CauseSilence
	case !c.Overdue:
		e.Kind, e.Until = entry.Overdue, w.Now.Add(w.Grace)
		if w.Wakeable {
			e.WakeFor = entry.WakeDue
		}
	case w.Turn.Running(w.Now):
		e.Kind, e.Cause, e.Until = entry.GraceExtended, entry.CauseTurn, w.Turn.AliveUntil
	case unwatched && w.Grace > 0: // an extension by nothing would fall due again at once, for ever
		e.Kind, e.Cause, e.Until = entry.GraceExtended, entry.CauseDowntime, w.Now.Add(w.Grace)
	default:
		e.Kind = entry.Expired
	}
	return e
}
