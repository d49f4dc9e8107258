package recorder

import (
	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
)

// The causes of the gaps that the daemon finds by itself.
const (
	causeUnreadable = "unreadable"   // the event makes no sense
	causeSetAside   = "set_aside"    // storing it met a damaged row, or a bug
	causeMissing    = "missing"      // only the events' numbers show it, as after a restore
	causeKilled     = "unclean_stop" // nobody knows how many events were lost, if any
)

// gap records that count events are lost at the place of ev.
func (in *batch) gap(ev *wire.Event, cause string, count int) {
	in.Isolate("", func() { in.event(&wire.Event{At: ev.At, Kind: wire.Gap, Seen: wire.Seen{Count: count, Cause: cause}}) })
}

// noteJump records a gap for the events that are missing between the last one stored and ev. If ev is itself a gap from the
// plugin, the events that it counts are not counted again.
func (in *batch) noteJump(stored *progress, ev *wire.Event) {
	if ev.Seq <= stored.through {
		return
	}
	missing := int(min(ev.Seq-stored.through-1, 1<<30))
	if ev.Kind == wire.Gap {
		missing -= ev.Count
	}
	if missing > 0 {
		in.gap(ev, causeMissing, missing)
		stored.skipped = append(stored.skipped, span{First: stored.through + 1, Last: ev.Seq - 1})
	}
	stored.through = ev.Seq - 1
}

// noteKill records a gap if the gateway's previous boot did not report a clean stop. Its last events may be lost.
func (in *batch) noteKill(started *wire.Event) {
	if before := roster.Gateway(in.State, in.gateway).Unstopped; before != "" && before != in.boot {
		in.gap(started, causeKilled, 0)
		roster.Contact(in.State, in.gateway, in.site, in.Now, func(p *roster.Producer) { p.Unstopped = in.boot })
	}
}
