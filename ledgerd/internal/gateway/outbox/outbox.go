// Package outbox gives gateways the messages that they are to put in a chat, and takes their acknowledgements.
//
// A message is either notices, which tell an audience of its commitments, or alerts for the owner. It is given out
// again until it is acknowledged, but not while the gateway says that it is still sending it.
package outbox

import (
	"context"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/watch/alert"
)

// alertPrefix begins the id of a message of alerts. Any other id is a notice's.
const alertPrefix = "alert/"

// Outbox is the messages of one ledger.
type Outbox struct {
	Writer *writer.Writer
	Alerts *alert.Outbox
}

// Next returns the messages that a gateway is to send now.
func (o Outbox) Next(ctx context.Context, p roster.Producer) ([]wire.ChatMessage, error) {
	if notices, err := o.NextNotices(ctx, p); err != nil || notices != nil {
		return notices, err
	}
	return o.NextAlerts(ctx, p)
}

// NextAlerts is the part of [Outbox.Next] that works while the store cannot be written.
func (o Outbox) NextAlerts(ctx context.Context, p roster.Producer) ([]wire.ChatMessage, error) {
	// The next message would repeat the alerts of one that is still being sent.
	if slices.ContainsFunc(p.Holding, func(id string) bool { return strings.HasPrefix(id, alertPrefix) }) {
		return nil, nil
	}
	next, err := o.Alerts.ForChat(ctx, p)
	if err != nil || next == nil {
		return nil, err
	}
	return []wire.ChatMessage{{IDs: []string{alertPrefix + next.ID}, Audience: audience.OwnersChat, Text: next.Text, Buttons: next.Buttons}}, nil
}

// Acknowledge takes a gateway's word on messages that it was given. It needs only the gateway's name and site.
// Alerts that did not arrive are given out again. A notice that did not arrive raises an alert instead.
func (o Outbox) Acknowledge(ctx context.Context, p roster.Producer, deliveries []wire.Delivery) error {
	var notices []wire.Delivery
	for _, d := range deliveries {
		switch id, isAlert := strings.CutPrefix(d.ID, alertPrefix); {
		case !isAlert:
			notices = append(notices, d)
		case d.Arrived:
			if err := o.Alerts.Confirm(ctx, p, id); err != nil {
				o.Writer.Log.Warn("an alert was delivered, but may be sent again after a restart", "receiver", "chat", "error", err)
			}
		}
	}
	return o.acknowledgeNotices(ctx, p.Gateway, notices)
}
