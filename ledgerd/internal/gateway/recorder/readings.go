package recorder

import (
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/settle"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/announce"
)

// readerTime is how long a turn's end waits for the reader, which the plugin gives up on sooner.
const readerTime = 40 * time.Second

// unread is a turn's last event, stored while the reader (a model) reads the reply. It has the grammar's reading as a fallback.
type unread struct {
	Event wire.Event `json:"event"`
	Since time.Time  `json:"since"` // when the turn ended, on the daemon's clock
	// Sequels is what has happened since, and bears on what the turn will leave owed.
	Sequels []settle.Sequel `json:"sequels,omitempty"`
}

var unreads = working.Readings[unread]()

func (in *batch) endOrAwaitReading(t *commitment.Turn, ev *wire.Event) {
	announce.Retire(in.Tx, in.site, t.ID, "")
	if !ev.Rereading {
		in.settler().TurnEnded(t, ev, in.when(ev))
		return
	}
	unreads.Put(in.State, working.ReadingKey(in.gateway, t.ID), unread{Event: *ev, Since: in.when(ev)})
}

// replyRead ends a turn with the reader's reading in place of grammar's.
func (in *batch) replyRead(read *wire.Event) {
	waiting, found := unreads.Get(in.State, working.ReadingKey(in.gateway, read.Turn))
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
	unreads.Delete(in.State, working.ReadingKey(in.gateway, ev.Turn))
	in.settler().TurnEnded(in.Turn(ev.Turn), ev, waiting.Since)
	for _, sequel := range waiting.Sequels {
		in.settler().CatchUp(in.Turn(ev.Turn), sequel)
	}
}

// giveUpReadings stops waiting for the reader on turns that ended by the given time, and uses the grammar's reading.
func (in *batch) giveUpReadings(before time.Time) {
	var late []unread
	for _, waiting := range unreads.Under(in.State, working.ReadingKey(in.gateway, "")) {
		if !waiting.Since.After(before) {
			late = append(late, waiting)
		}
	}
	for _, waiting := range late {
		if !in.Full() && !in.Isolate(waiting.Event.Turn, func() { in.endUnread(waiting) }) {
			unreads.Delete(in.State, working.ReadingKey(in.gateway, waiting.Event.Turn))
			in.gap(&waiting.Event, causeSetAside, 1)
		}
	}
}

// AwaitsReading reports whether a turn has ended, and what follows from that still waits for the reader. t may be nil.
func AwaitsReading(s writer.Snapshot, t *commitment.Turn) (waits bool) {
	if t != nil && t.Outcome != "" {
		_, waits = unreads.Get(s.State, working.ReadingKey(t.Gateway, t.ID))
	}
	return waits
}

// AbandonsReadings reports whether a gateway has readings to bring, and has been silent for too long since the daemon
// resumed watching. It may never come back.
func AbandonsReadings(s writer.Snapshot, p roster.Producer, resumed time.Time) bool {
	if s.Now.Sub(p.LastContact) < readerTime || s.Now.Sub(resumed) < readerTime {
		return false
	}
	for range unreads.Under(s.State, working.ReadingKey(p.Gateway, "")) {
		return true
	}
	return false
}

// GiveUpReadings has the grammar's reading stand for all of a gateway's turns that wait for the reader.
func GiveUpReadings(tx *writer.Tx, p roster.Producer) {
	in := &batch{Tx: tx, site: p.Site, gateway: p.Gateway, boot: p.Boot, sentAt: tx.Now.UnixMilli()}
	in.giveUpReadings(tx.Now)
}
