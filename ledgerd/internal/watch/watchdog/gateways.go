package watchdog

import (
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
)

// catchingUp reports whether a gateway may still have unsent events from before the watchdog resumed.
func (w *Watchdog) catchingUp(s writer.Snapshot, now time.Time) bool {
	waited := now.Sub(w.resumed)
	if waited > backlogWait {
		return false
	}
	for _, p := range expected(s) {
		heard := !p.LastContact.Before(w.resumed)
		if (!heard && waited < reconnectWait) || (heard && p.Backlog > 0) {
			return true
		}
	}
	return false
}

// expected returns the gateways that should be pinging.
func expected(s writer.Snapshot) []roster.Producer {
	var producers []roster.Producer
	for _, p := range roster.Producers(s.State) {
		if p.Can(wire.Pings) && !p.Mismatched() && !p.Goodbye && !s.Gateway(p.Gateway).Silent {
			producers = append(producers, p)
		}
	}
	return producers
}
