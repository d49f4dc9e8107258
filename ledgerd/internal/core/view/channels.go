package view

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// WindowSize is how many of a channel's messages can be read.
const WindowSize = 100

const messageCounter = "#window"

// message is a row of a channel.
type message struct {
	Channel    string            `json:"channel"`
	MessageSeq int64             `json:"window"`
	Type       entry.MessageType `json:"type"`
	Sender     string            `json:"sender"`
	Commitment string            `json:"commitment,omitempty"`
	InReplyTo  int64             `json:"inReplyTo,omitempty"`
	Text       entry.Ref         `json:"text,omitempty"`
	At         time.Time         `json:"at"`
}

func (s State) applyToChannels(e *entry.Entry) {
	if e.Kind == entry.Restored {
		s.Tx.Put(store.Counters, messageCounter, e.MessageSeq)
	}
	if e.Post == nil {
		return
	}
	s.Tx.Put(store.Counters, messageCounter, e.Post.MessageSeq)
	for _, channel := range e.Post.Channels {
		s.Tx.Put(store.Messages, messageKey(channel, e.Post.MessageSeq), message{
			channel, e.Post.MessageSeq, e.Post.Type, e.Actor, e.Commitment, e.Post.InReplyTo, e.Text, e.At,
		})
	}
}

func messageKey(channel string, seq int64) string {
	return store.Key(channel, store.Number(seq))
}

// MessageSeq is the number of the latest message on any channel.
func (s State) MessageSeq() int64 {
	return s.counter(messageCounter)
}

// HasCommand reports whether the message that opened c is where it should be.
func (s State) HasCommand(c *commitment.Command) bool {
	return s.Tx.Raw(store.Messages, messageKey(c.Channel, c.MessageSeq)) != nil
}

// Recent returns the messages after since that are still in their channels' windows, oldest first, and
// the number of the latest one after since that no longer is, or -1.
func (s State) Recent(channels []string, since int64) (messages []wire.Message, evicted int64) {
	evicted = -1
	if since >= s.MessageSeq() {
		return nil, evicted
	}
	seen := map[int64]bool{} // a message may be on two of the channels
	for _, channel := range channels {
		id, n := party.ChannelID(channel), 0
		after := store.Under(store.Key(channel) + "/").After(messageKey(channel, since))
		for m := range store.ScanIntact[message](s.Tx, store.Messages, after.Backward()) {
			if n++; n > WindowSize {
				evicted = max(evicted, m.MessageSeq)
				break
			}
			if !seen[m.MessageSeq] {
				seen[m.MessageSeq] = true
				var content string
				s.Isolate(m.Commitment, func() { content = s.Words(m.Text) })
				messages = append(messages, wire.Message{
					WindowSeq: m.MessageSeq, ChannelID: id, ChannelName: channel, MessageType: string(m.Type), SenderID: m.Sender,
					CorrelationID: m.Commitment, InReplyTo: m.InReplyTo, Content: content, ReceivedAt: m.At,
				})
			}
		}
	}
	slices.SortFunc(messages, func(a, b wire.Message) int { return cmp.Compare(a.WindowSeq, b.WindowSeq) })
	return messages, evicted
}
