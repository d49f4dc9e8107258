package outbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

// maxLines is how many commitments the notices in one answer to a ping are about.
const maxLines = 20

// NextNotices is the notices' part of [Outbox.Next]: one message for each chat, with a part for each commitment.
func (o Outbox) NextNotices(ctx context.Context, p roster.Producer) ([]wire.ChatMessage, error) {
	return writer.Read(ctx, o.Writer, func(s writer.Snapshot) (notices []wire.ChatMessage, _ error) {
		lines := 0
		for c := range s.In(view.ToTell) {
			s.Isolate(c.ID, func() {
				id := noticeID(c)
				if slices.Contains(p.Holding, id) || !work.SendsNoticeFor(s, p, c) {
					return
				}
				notices = join(notices, notice(s, p, c))
				lines++
			})
			if lines == maxLines {
				break
			}
		}
		return notices, nil
	})
}

// notice writes the one that waits for c's audience. Only the owner's direct chat gets buttons.
func notice(s writer.Snapshot, p roster.Producer, c *commitment.Commitment) wire.ChatMessage {
	chat := audience.Of(s.State, c).Address()
	channel := cmp.Or(chat.Channel, p.OwnerChannel)
	surface := wording.ChatOn(channel, p.OwnerButtons && chat.Owner && chat.Direct && channel == p.OwnerChannel)
	m := wording.Notice(s, c, entry.News(s.Entry(c.Told.Notice).Cause))
	n := wire.ChatMessage{IDs: []string{noticeID(c)}, Agent: party.Local(c.Home().Agent), Audience: chat, Text: surface.Finish(surface.Write(m), false)}
	if buttons := surface.Buttons(m.Next, ""); buttons != nil {
		n.Buttons = [][]wire.Button{buttons}
	}
	return n
}

// join adds n to the notice for the same chat, if there is one. A notice with buttons stays alone.
func join(notices []wire.ChatMessage, n wire.ChatMessage) []wire.ChatMessage {
	i := slices.IndexFunc(notices, func(other wire.ChatMessage) bool {
		return audience.SameChat(other.Audience, n.Audience) && other.Buttons == nil && n.Buttons == nil
	})
	if i < 0 {
		return append(notices, n)
	}
	notices[i].IDs = append(notices[i].IDs, n.IDs...)
	notices[i].Text += "\n" + n.Text
	return notices
}

// noticeID names the notice that waits for c's audience, by the number of the entry that raised it.
func noticeID(c *commitment.Commitment) string {
	return fmt.Sprintf("%s/%d", c.ID, c.Told.Notice)
}

// acknowledgeNotices writes only if some notice still waits, since each ping repeats old acknowledgements.
func (o Outbox) acknowledgeNotices(ctx context.Context, gateway string, deliveries []wire.Delivery) error {
	if deliveries == nil {
		return nil
	}
	fresh, err := writer.Read(ctx, o.Writer, func(s writer.Snapshot) ([]wire.Delivery, error) {
		return slices.DeleteFunc(slices.Clone(deliveries), func(d wire.Delivery) bool { return waitingFor(s, gateway, d) == nil }), nil
	})
	if err != nil {
		return err
	}
	for _, d := range fresh {
		outcome := observed.Failed
		if d.Arrived {
			outcome = observed.OK
		}
		err := o.Writer.Do(ctx, func(tx *writer.Tx) error {
			if c := waitingFor(tx.Snapshot, gateway, d); c != nil {
				tx.Isolate(c.ID, func() {
					work.Observe(tx, work.Watchdog, c, commitment.NoticeSent{Seq: c.Told.Notice, Outcome: outcome})
				})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// waitingFor returns the commitment whose notice waits for this acknowledgement from this gateway, or nil.
func waitingFor(s writer.Snapshot, gateway string, d wire.Delivery) (waiting *commitment.Commitment) {
	id, _, _ := strings.Cut(d.ID, "/")
	if uuid.Validate(id) != nil {
		return nil
	}
	s.Isolate(id, func() {
		if c := s.Commitment(id); c != nil && c.Told.Notice != 0 && noticeID(c) == d.ID && work.SendsNoticeFor(s, roster.Gateway(s.State, gateway), c) {
			waiting = c
		}
	})
	return waiting
}
