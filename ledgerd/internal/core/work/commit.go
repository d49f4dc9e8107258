package work

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Commit opens a commitment that the caller owes. If its turn already has an automatic commitment, that one becomes it.
func Commit(tx *writer.Tx, by Caller, task, due string) (*commitment.Commitment, error) {
	deadline, err := deadlineOr(tx.Snapshot, due, tx.Config.TTL)
	if err != nil {
		return nil, err
	}
	if err := withinLimits(tx.Snapshot, by); err != nil {
		return nil, err
	}
	e := by.Entry(entry.Opened, "")
	if own := tx.Commitment(by.Turn); own != nil && own.Wait.On == commitment.InTurn {
		e.Kind, e.Commitment = entry.Adopted, own.ID
	}
	e.Origin, e.Obligor, e.Requester, e.Conversation = entry.FromSelf, by.Agent, by.Agent, by.Place().Conversation
	e.Text, e.Deadline, e.Vague = tx.StoreText(task), deadline, due == ""
	return Open(tx, e, by.Turn), nil
}

func deadlineOr(s writer.Snapshot, due string, allow time.Duration) (time.Time, error) {
	if due == "" {
		return s.Now.Add(allow), nil
	}
	return ParseDeadline(s, "deadline", due)
}

// TakeUp acknowledges the caller's oldest open COMMAND on a channel, or claims a queue's next one.
func TakeUp(tx *writer.Tx, by Caller, channelID, note, due string) (*commitment.Commitment, error) {
	channel, err := ownChannel(tx.Snapshot, by, channelID)
	if err != nil {
		return nil, err
	}
	var deadline time.Time
	if due != "" {
		if deadline, err = ParseDeadline(tx.Snapshot, "deadline", due); err != nil {
			return nil, err
		}
	}
	c := next(tx.Snapshot, by, channel)
	if c == nil || commandMissing(tx.Snapshot, c) {
		return nil, refusal.New(refusal.CommandNotFound, "no open COMMAND waits on %s; to commit to work of your own, leave channelId out", channel)
	}
	return act(tx, by, c, commitment.TakeUp{Note: note, Deadline: deadline})
}

// next is the work on a channel that the caller takes up: what it was woken for, or else the first in line.
func next(s writer.Snapshot, by Caller, channel string) *commitment.Commitment {
	if channel == party.Channel(by.Agent) {
		for _, id := range WokenFor(s, s.Turn(by.Turn)) {
			if c := s.Commitment(id); c.Offered() && c.Route.Channel == channel {
				return c
			}
		}
	}
	return s.First(view.OfferedOn(channel).Range())
}

// claimIfWoken gives a queue's item to the turn that was woken for it, which need not claim it first.
func claimIfWoken(tx *writer.Tx, by Caller, c *commitment.Commitment) {
	if _, queued := party.AsQueue(c.Holder.Agent); !queued || !c.Live() {
		return
	}
	if slices.Contains(WokenFor(tx.Snapshot, tx.Turn(by.Turn)), c.ID) {
		Observe(tx, by, c, commitment.TakeUp{})
	}
}

// ownChannel returns the name of the caller's channel that has this id or name.
func ownChannel(s writer.Snapshot, by Caller, id string) (string, error) {
	id = party.Fold(id)
	names := func(channel string) bool {
		return id == channel || "work/"+id == channel || id == party.ChannelID(channel)
	}
	channels := s.Config.Channels(by.Agent)
	if names(party.Channel(party.Local(by.Agent))) {
		return channels[0], nil
	}
	for _, channel := range channels {
		if names(channel) {
			return channel, nil
		}
	}
	for _, q := range s.Config.Queues {
		if names(party.Channel(party.Queue(q.Name))) {
			return "", refusal.New(refusal.Unauthorized, "%s is not a member of queue %s; its members are %s", by.Agent, q.Name, strings.Join(q.Members, ", "))
		}
	}
	return "", refusal.New(refusal.InvalidChannelID, "%s is not a channel of %s; its channels are %s", display.Quote(id, 80), by.Agent, strings.Join(channels, ", "))
}

// OpenTurn opens a turn's own commitment, which is named by its trigger and by its job or else its first tool.
func OpenTurn(tx *writer.Tx, t *commitment.Turn, name string) *commitment.Commitment {
	trigger := cmp.Or(t.Trigger, "unknown")
	e := InTurn(t).Entry(entry.Opened, t.ID)
	e.Origin, e.Obligor, e.Requester, e.Deadline = entry.FromTurn, t.Agent, party.Trigger(trigger), t.AliveUntil
	e.Text = tx.StoreText(trigger + " turn: " + name)
	return Open(tx, e, "") // it shares its id, and so its audience, with the turn
}
