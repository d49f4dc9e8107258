package coder

import (
	"context"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/gateway/outbox"
	"kept/ledgerd/internal/text/display"
)

// messagesForPerson returns Kept's notices about this program's sessions and, if there is no receiver, its alerts. In a
// headless run nobody may read them, so they stay for a later prompt.
func (h *host) messagesForPerson(ctx context.Context, s *session) string {
	attended := h.program.attended(s)
	alerts, err := h.all.Alerts.AtPrompt(ctx, attended)
	h.warn("alerts were not shown", err)
	lines := strings.Split(alerts, "\n")

	messages := outbox.Outbox{Writer: h.writer, Alerts: h.all.Alerts}
	notices, err := messages.NextNotices(ctx, h.producer)
	h.warn("notices were not shown", err)
	var shown []wire.Delivery
	for _, notice := range notices {
		lines = append(lines, strings.Split(notice.Text, "\n")...)
		for _, id := range notice.IDs {
			shown = append(shown, wire.Delivery{ID: id, Arrived: true})
		}
	}
	if attended {
		h.warn("notices may be shown again", messages.Acknowledge(ctx, h.producer, shown))
	}
	for i := range lines {
		lines[i] = display.Line(lines[i])
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
