package recorder

import (
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/settle"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/gateway/announce"
)

// readerTime is how long a turn's end waits for the reader, which the plugin gives up on sooner.
const readerTime = 40 * time.Second

// unread is a turn's last event, stored while the reader (a model) reads the reply. It has the grammar's reading as a fallback.
type unread struct {
	Event wire.Event `json:"event"`
	Since time.Time  `json:"since"` // when the turn ended, on the daemon's clock
}

var unreads = working.Readings[unread]()

func unreadKey(gateway, turn string) string {
	return "reading/" + working.Key(gateway) + "/" + turn
}

func (in *batch) endOrAwaitReading(t *commitment.Turn, ev *wire.Event) {
	announce.Retire(in.Tx, in.site, t.ID, "")
	if !ev.Rereading {
		in.settler().TurnEnded(t, ev, in.when(ev))
		return
	}
	unreads.Put(in.State, unreadKey(in.gateway, t.ID), unread{Event: *ev, Since: in.when(ev)})
}

// replyRead ends a turn with the reader's reading in place of grammar's.
func (in *batch) replyRead(read *wire.Event) {
	waiting, found := unreads.Get(in.State, unreadKey(in.gateway, read.Turn))
	if !found {
		return
	}
	ev := &waiting.Event
	ev.Reading, ev.Backed, ev.Request = read.Reading, read.Backed, read.Request
	in.endUnread(waiting)
}

// settler returns the Settler that applies this batch's events to commitments.
func (in *batch) settler() settle.Settler {
	return settle.Settler{Tx: in.Tx, Gateway: in.gateway}
}

func (in *batch) endUnread(waiting unread) {
	ev := &waiting.Event
	unreads.Delete(in.State, unreadKey(in.gateway, ev.Turn))
	in.settler().TurnEnded(in.Turn(ev.Turn), ev, waiting.Since)
}

// giveUpReadings stops waiting for the reader on turns that ended by the given time, and uses the grammar's reading.
func (in *batch) giveUpReadings(before time.Time) {
	var late []unread
	for _, waiting := range unreads.Under(in.State, unreadKey(in.gateway, "")) {
		if !waiting.Since.After(before) {
			late = append(late, waiting)
		}
	}
	for _, waiting := range late {
		if !in.Full() && !in.Isolate(waiting.Event.Turn, func() { in.endUnread(waiting) }) {
			unreads.Delete(in.State, unreadKey(in.gateway, waiting.Event.Turn))
			in.gap(&waiting.Event, causeSetAside, 1)
		}
	}
}
