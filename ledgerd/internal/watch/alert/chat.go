package alert

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
)

// ForChat returns the next message for a gateway to send to its owner, if alerts go that way.
//
// Only the daemon's own gateway is given any: alerts speak of every site's work.
func (o *Outbox) ForChat(ctx context.Context, p roster.Producer) (*wire.ChatAlert, error) {
	if !o.usesChat(p) {
		return nil, nil
	}
	msg, err := o.boxes[0].take(ctx)
	if err != nil || msg == nil {
		return nil, err
	}
	return &wire.ChatAlert{ID: msg.id(), Text: msg.text}, nil
}

func (o *Outbox) usesChat(p roster.Producer) bool {
	return o.urls == nil && p.OwnerChat && p.Site == ""
}

func (msg *message) id() string {
	if msg.through == 0 {
		return fmt.Sprintf("notice-%.8x", sha256.Sum256([]byte(msg.text)))
	}
	return strconv.FormatInt(msg.through, 10)
}

// Confirm notes that a gateway sent the message with this id.
func (o *Outbox) Confirm(ctx context.Context, p roster.Producer, id string) error {
	if id == "" || !o.usesChat(p) {
		return nil
	}
	chat := o.boxes[0]
	if notice := chat.notice(); notice != nil && notice.id() == id {
		return chat.sent(ctx, notice)
	}
	through, _ := strconv.ParseInt(id, 10, 64) // any other id is 0, which confirms nothing
	current, err := writer.Read(ctx, o.writer, func(s writer.Snapshot) (bool, error) {
		c := chat.cursor(s)
		return through > c.Delivered && through <= s.AlertCount() && (through <= c.Sending || o.writer.Store.Check(ctx) != nil), nil
	})
	if err != nil || !current {
		return err
	}
	return chat.sent(ctx, &message{through: through})
}
