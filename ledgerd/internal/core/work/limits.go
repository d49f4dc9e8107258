package work

import (
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// HasRoom reports whether an agent may open one more commitment. Tools, speech, jobs and claims share this bound.
func HasRoom(s writer.Snapshot, agent string) bool {
	return s.Len(view.OpenedBy(agent)) < s.Config.MaxLive
}

// withinLimits stops an agent that opens commitments in a loop.
func withinLimits(s writer.Snapshot, by Caller) error {
	if !HasRoom(s, by.Agent) {
		return refusal.New(refusal.InvalidArgument,
			"%s has opened %d commitments that are still live, which is the limit (max_live); close some first", by.Agent, s.Config.MaxLive)
	}
	if t := s.Turn(by.Turn); t != nil && len(t.Committed)+len(t.Continued) >= commitment.MaxPerTurn {
		return refusal.New(refusal.InvalidArgument, "one turn may open %d commitments, which is the limit; end this turn", commitment.MaxPerTurn)
	}
	return nil
}

// prolong is [act] for an event after which a turn's own commitment outlives its turn, and so needs room.
func prolong(tx *writer.Tx, by Caller, c *commitment.Commitment, event commitment.Event) (*commitment.Commitment, error) {
	if c.Wait.On == commitment.InTurn {
		if err := withinLimits(tx.Snapshot, by); err != nil {
			return nil, err
		}
	}
	return act(tx, by, c, event)
}

var fullAlerts = working.FullAlerts[time.Time]()

// HasRoomOrAlert is [HasRoom] for a promise, which cannot be refused because the person has already read it. With no room, the
// operator is told that promises are not being tracked, once a day at most.
func HasRoomOrAlert(tx *writer.Tx, agent string) bool {
	if HasRoom(tx.Snapshot, agent) {
		return true
	}
	key := "full/" + agent
	if last, _ := fullAlerts.Get(tx.State, key); tx.Now.Sub(last).Abs() >= 24*time.Hour {
		fullAlerts.Put(tx.State, key, tx.Now)
		e := Watchdog.Entry(entry.AlertRaised, "")
		e.Alert, e.Obligor, e.Count = entry.AlertFull, agent, tx.Config.MaxLive
		tx.Append(e)
	}
	return false
}
