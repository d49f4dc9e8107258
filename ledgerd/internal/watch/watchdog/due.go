package watchdog

import (
	"log/slog"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger/entry"
)

// actOn takes the next step for a commitment whose time has come.
func actOn(tx *writer.Tx, c *commitment.Commitment, resumed time.Time) {
	if c.CheckAt.IsZero() { // a ballot that the end of another has just withdrawn
		return
	}
	event := commitment.TimeUp{Resumed: resumed, Turn: tx.Turn(c.Wake.Turn)}
	switch {
	case c.Wait.On == commitment.InTurn:
		event.Turn = tx.Turn(c.ID)
	case c.Terms.Lack == observed.NoRun:
		event.Turn = runningAt(tx.Snapshot, c.Holder)
	case c.Wake.Unstarted():
		gateway := roster.Gateway(tx.State, c.Wake.Gateway)
		event.WakeQueued = gateway.Connected(tx.Now) && slices.Contains(gateway.Holding, c.Wake.ID)
	}
	event.AwaitsReading = recorder.AwaitsReading(tx.Snapshot, event.Turn)
	work.Observe(tx, work.Watchdog, c, event)
}

// runningAt returns a turn that is running in a seat's conversation, or nil.
func runningAt(s writer.Snapshot, seat commitment.Seat) *commitment.Turn {
	for id := range s.IDs(view.RunningIn(seat.Gateway).Range()) {
		if t := s.Turn(id); t.Running(s.Now) && t.Agent == seat.Agent && t.Conversation == seat.Conversation {
			return t
		}
	}
	return nil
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
