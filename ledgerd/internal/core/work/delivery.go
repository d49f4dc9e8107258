package work

import (
	"log/slog"
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Delivered is what came of a delivery.
type Delivered struct {
	// Dispatched is DONE, or STATUS if the output could close nothing. It is empty while the done waits at a gate.
	Dispatched entry.MessageType `json:"dispatched,omitempty"`
	Finished
}

// Deliver takes an agent's output on a channel as the done of its one open COMMAND there.
func Deliver(tx *writer.Tx, by Caller, channelID, id, output string) (Delivered, error) {
	channel, err := ownChannel(tx.Snapshot, by, channelID)
	if err != nil {
		return Delivered{}, err
	}
	var candidates []*commitment.Commitment
	if id == "" {
		candidates = deliverable(tx.Snapshot, by.Agent, channel)
	} else {
		c, err := Find(tx.Snapshot, id)
		if err != nil {
			return Delivered{}, err
		}
		if !slices.Contains(c.Route.Former, by.Agent) {
			if err := c.Permit(by.Agent); err != nil {
				return Delivered{}, err
			}
		}
		candidates = append(candidates, c)
	}

	switch {
	case len(candidates) > 1:
		return status(tx, by, nil, channel, output, slog.LevelWarn, "several COMMANDs are open and no commitmentId was given"), nil
	case len(candidates) == 0 || (candidates[0].Route.Channel != channel && candidates[0].Holder.Agent == by.Agent):
		return status(tx, by, nil, channel, output, slog.LevelWarn, "no COMMAND is open"), nil
	}
	return deliverTo(tx, by, candidates[0], channel, output)
}

// deliverable returns up to two of the agent's open commitments on a channel or, with none, its latest.
func deliverable(s writer.Snapshot, agent, channel string) []*commitment.Commitment {
	var open []*commitment.Commitment
	for c := range s.In(view.OwedBy(agent)) {
		if c.Route.Channel == channel {
			open = append(open, c)
		}
		if len(open) == 2 {
			break
		}
	}
	if open != nil {
		return open
	}
	const lookBack = 50
	n := 0
	for c := range s.Commitments(view.AssignedTo(agent).Range().Backward()) {
		if c.Route.Channel == channel {
			return []*commitment.Commitment{c}
		}
		if n++; n == lookBack {
			break
		}
	}
	return nil
}

func deliverTo(tx *writer.Tx, by Caller, c *commitment.Commitment, channel, output string) (Delivered, error) {
	switch {
	case c.Holder.Agent != by.Agent || c.End.Cause == entry.CauseSaid:
		return status(tx, by, c, channel, output, slog.LevelInfo, "a tool had already closed the COMMAND"), nil
	case !c.Live() && c.State() != commitment.Expired:
		return status(tx, by, c, channel, output, slog.LevelWarn, "no COMMAND is open"), nil
	case commandMissing(tx.Snapshot, c):
		return status(tx, by, c, channel, output, slog.LevelError, "the open commitment's COMMAND is missing: the data is damaged; run ledgerd verify"), nil
	}
	finished, err := Finish(tx, by, c, output, entry.CauseDelivery)
	switch {
	case finished.Closed:
		return Delivered{entry.MsgDone, finished}, err
	case finished.ResolvedLate:
		return Delivered{entry.MsgStatus, finished}, err
	}
	return Delivered{Finished: finished}, err
}

// status puts output on the channel without closing anything, and logs why.
func status(tx *writer.Tx, by Caller, c *commitment.Commitment, channel, output string, level slog.Level, why string) Delivered {
	d := Delivered{Dispatched: entry.MsgStatus}
	if c != nil {
		d.CommitmentID, d.State = c.ID, c.State()
	}
	e := by.Entry(entry.Status, d.CommitmentID)
	e.Cause, e.Text = entry.CauseDelivery, tx.StoreText(output)
	e.Post = &entry.Post{Type: entry.MsgStatus, MessageSeq: tx.MessageSeq() + 1, Channels: []string{channel}}
	tx.Append(e)
	d.LedgerSeq = e.Seq
	tx.Report(level, "delivery dispatched as STATUS: "+why, "agent", by.Agent, "channel", channel, "commitment", d.CommitmentID)
	return d
}
