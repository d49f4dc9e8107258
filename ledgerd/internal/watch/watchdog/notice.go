package watchdog

import (
	"context"
	"fmt"
	"slices"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/news"
)

// maxLines is how many commitments the notices in one answer to a ping are about.
const maxLines = 20

// Notices returns the notices that a gateway is to send and does not hold yet, one for each chat. Each line
// comes again until the gateway has said how it went.
func Notices(ctx context.Context, w *writer.Writer, p roster.Producer) ([]wire.Notice, error) {
	return writer.Read(ctx, w, func(s writer.Snapshot) (notices []wire.Notice, _ error) {
		lines := 0
		for c := range s.In(view.ToTell) {
			s.Isolate(c.ID, func() {
				id := fmt.Sprintf("%s/%d", c.ID, c.Told.Notice)
				if slices.Contains(p.Holding, id) || !work.Tells(s, p, c) {
					return
				}
				notices = join(notices, wire.Notice{
					IDs: []string{id}, Agent: party.Local(c.Home().Agent), Audience: audience.Of(s.State, c).Address(),
					Text: "Kept: " + display.Unlinked(news.Line(s, c, entry.News(s.Entry(c.Told.Notice).Cause))),
				})
				lines++
			})
			if lines == maxLines {
				break
			}
		}
		return notices, nil
	})
}

// join adds n to the notice for the same chat, if there is one.
func join(notices []wire.Notice, n wire.Notice) []wire.Notice {
	i := slices.IndexFunc(notices, func(other wire.Notice) bool { return sameChat(other.Audience, n.Audience) })
	if i < 0 {
		return append(notices, n)
	}
	notices[i].IDs = append(notices[i].IDs, n.IDs...)
	notices[i].Text += "\n" + n.Text
	return notices
}

func sameChat(a, b wire.Audience) bool {
	return a.Same(b) || a == audience.OwnersChat && b == audience.OwnersChat
}
