package alert

import (
	"context"
	"fmt"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

// A message's id says all that its arrival means, so any daemon can take a confirmation, however late it comes.
const (
	alertsID = "%d-%d-%s"
	noticeID = "notice-%d-%s"
)

// ChatMessage is alerts for the owner's direct chat.
type ChatMessage struct {
	ID, Text string
	Buttons  [][]wire.Button
}

// ForChat returns the next message for a gateway to send to its owner, if alerts go that way.
//
// Only the daemon's own gateway is given any: alerts speak of every site's work.
func (o *Outbox) ForChat(ctx context.Context, p roster.Producer) (*ChatMessage, error) {
	if !o.usesChat(p) {
		return nil, nil
	}
	surface := wording.ChatOn(p.OwnerChannel, p.OwnerButtons)
	msg, err := o.chat.take(ctx, surface)
	if err != nil || msg == nil {
		return nil, err
	}
	id := fmt.Sprintf(alertsID, msg.to.Delivered, msg.to.Pressing, msg.mark)
	if msg.lastNotice > 0 {
		id = fmt.Sprintf(noticeID, msg.lastNotice, process)
	}
	return &ChatMessage{ID: id, Text: surface.Finish(msg.String(), false), Buttons: msg.buttons}, nil
}

func (o *Outbox) usesChat(p roster.Producer) bool {
	return o.direct() == nil && p.ReachesOperator() && !p.Mismatched()
}

// Confirm notes that a gateway sent the message with this id. An id from a history that was lost confirms nothing.
func (o *Outbox) Confirm(ctx context.Context, p roster.Producer, id string) error {
	if o.direct() != nil || p.Site != "" {
		return nil
	}
	var msg message
	if _, err := fmt.Sscanf(id, noticeID, &msg.lastNotice, &msg.mark); err == nil && msg.mark == process && msg.lastNotice > 0 {
		return o.chat.settle(ctx, &msg, nil)
	}
	msg = message{}
	if read, _ := fmt.Sscanf(id, alertsID, &msg.to.Delivered, &msg.to.Pressing, &msg.mark); read < 3 {
		return nil
	}
	news, err := writer.Read(ctx, o.writer, func(s writer.Snapshot) (bool, error) {
		c := o.chat.cursor(s)
		msg.from.cursor = c
		return c.furthest(msg.to) != c.position && msg.to.mark(s.State) == msg.mark, nil
	})
	if err != nil || !news {
		return err
	}
	return o.chat.settle(ctx, &msg, nil)
}
