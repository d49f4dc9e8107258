package alert

import (
	"context"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

// AtPrompt returns the alerts to show at a coding agent's prompt. It is empty if there are none, or if they go to receivers.
// They count as delivered only if a person is known to be there.
func (o *Outbox) AtPrompt(ctx context.Context, attended bool) (string, error) {
	if o.direct() != nil {
		return "", nil
	}
	msg, err := writer.Read(ctx, o.writer, func(s writer.Snapshot) (*message, error) { return o.chat.next(s, wording.Terminal), nil })
	if err != nil || msg == nil {
		return "", err
	}
	if attended {
		err = o.chat.settle(ctx, msg, nil)
	}
	if msg.moot {
		return "", err
	}
	return msg.String(), err
}
