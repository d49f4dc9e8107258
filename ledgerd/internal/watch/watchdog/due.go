package watchdog

import (
	"log/slog"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// actOn takes the next step for a commitment whose time has come.
func actOn(tx *writer.Tx, c *commitment.Commitment, resumed time.Time) {
	turn := c.WakeTurn
	if c.Turnbound {
		turn = c.ID
	}
	e := c.Due(commitment.Watch{
		Now: tx.Now, Resumed: resumed, TurnTTL: tx.Config.TurnTTL, Grace: tx.Config.Grace,
		Turn: tx.Turn(turn), Wakeable: work.AgentToWake(tx.Snapshot, c.Obligor) != "",
	})
	e.Commitment, e.Actor = c.ID, work.Watchdog.Agent
	if e.Kind != entry.Expired {
		work.Record(tx, c, &e)
		return
	}
	work.Close(tx, c, &e)
	tx.Report(slog.LevelWarn, "commitment expired", "commitment", c.ID, "obligor", c.Obligor)
	if !c.Alerted {
		work.Alert(tx, c, entry.AlertExpired)
	}
}

// silent returns the gateways that have stopped pinging without a goodbye.
func silent(s writer.Snapshot, now, resumed time.Time) []roster.Producer {
	patience := max(s.Config.Grace, time.Minute)
	if now.Sub(resumed) < patience {
		return nil
	}
	var producers []roster.Producer
	for _, p := range expected(s) {
		if now.Sub(p.LastContact) >= patience {
			producers = append(producers, p)
		}
	}
	return producers
}

func reportSilent(tx *writer.Tx, p roster.Producer) {
	for _, kind := range []entry.Kind{entry.GatewaySilent, entry.AlertRaised} {
		e := work.Watchdog.Entry(kind, "")
		e.Gateway, e.DurationMs = p.Gateway, tx.Now.Sub(p.LastContact).Milliseconds()
		if kind == entry.AlertRaised {
			e.Alert = entry.AlertSilent
		}
		tx.Append(e)
	}
	tx.Report(slog.LevelWarn, "a gateway has gone silent", "gateway", p.Gateway)
}

// digestDue reports whether the digest's hour has struck since its first note.
func digestDue(s writer.Snapshot) bool {
	d := s.Digest()
	return len(d.Notes) > 0 && s.Config.DigestAt.Last(s.Local()).After(d.Since)
}

func raiseDigest(tx *writer.Tx) {
	e := work.Watchdog.Entry(entry.AlertRaised, "")
	e.Alert, e.Summary = entry.AlertDigest, tx.Digest().Notes
	tx.Append(e)
}
