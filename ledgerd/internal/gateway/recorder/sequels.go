package recorder

import (
	"slices"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/settle"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
)

// maxSequels bounds the row of a turn that waits for the reader. The latest are kept.
const maxSequels = 32

// keepForUnread stores a sequel with each turn that waits for the reader, and that it concerns.
func (in *batch) keepForUnread(sequel settle.Sequel, concerns func(*commitment.Turn) bool) {
	var concerned []unread
	for _, waiting := range unreads.Under(in.State, working.ReadingKey(in.gateway, "")) {
		in.Isolate(waiting.Event.Turn, func() {
			if concerns(in.Turn(waiting.Event.Turn)) {
				concerned = append(concerned, waiting)
			}
		})
	}
	for _, waiting := range concerned {
		waiting.Sequels = append(slices.Clip(waiting.Sequels[max(0, len(waiting.Sequels)-maxSequels+1):]), sequel)
		unreads.Put(in.State, working.ReadingKey(in.gateway, waiting.Event.Turn), waiting)
	}
}

// keepReplyForUnread stores the end of a turn that has spoken in its chat.
func (in *batch) keepReplyForUnread(t *commitment.Turn, ev *wire.Event) {
	chat := audience.OfTurn(in.State, t.ID)
	if !ev.Replied || chat.Channel == "" {
		return
	}
	sequel := settle.Sequel{Kind: ev.Kind, Chat: chat, Turn: t.ID, Lack: ev.Lack, Progress: ev.Progress, Reports: ev.Reports}
	in.keepForUnread(sequel, in.ranIn(work.InTurn(t).Place(), chat))
}

// ranIn matches the turns of one chat or, if that is not known, of the whole conversation.
func (in *batch) ranIn(place commitment.Place, chat wire.Audience) func(*commitment.Turn) bool {
	return func(t *commitment.Turn) bool {
		return work.InTurn(t).Place() == place && (chat.Channel == "" || chat.Same(audience.OfTurn(in.State, t.ID)))
	}
}
