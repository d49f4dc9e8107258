package roster

import (
	"slices"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/store"
)

// Serves reports whether p may act for work that is pinned to a gateway. Work that is pinned to none, or to one that
// has been forgotten, goes to any gateway of that site.
func Serves(s view.State, p Producer, pinned string) bool {
	if pinned == "" || pinned == p.Gateway {
		return true
	}
	_, site, _ := strings.Cut(pinned, "@")
	return site == p.Site && s.Tx.Raw(store.Producers, store.Key(pinned)) == nil
}

// Runs reports whether p is the gateway for an agent's work, which may be pinned to a gateway.
func Runs(s view.State, p Producer, agent, pinned string) bool {
	return pinned == p.Gateway || slices.Contains(p.Agents, agent) && Serves(s, p, pinned)
}

// Forget drops a gateway. It comes back if it reports again.
func Forget(s view.State, gateway string) {
	s.Tx.Delete(store.Producers, store.Key(gateway))
}

// ForgetAgent drops an agent. It comes back if it calls again, or a gateway names it.
func ForgetAgent(s view.State, agent string) {
	s.Tx.Delete(store.Agents, store.Key(agent))
	for _, p := range Producers(s) {
		if i := slices.Index(p.Agents, agent); i >= 0 {
			p.Agents = slices.Delete(p.Agents, i, i+1)
			put(s, p)
		}
	}
}

// MarkRestored notes that every gateway is known only from a backup.
func MarkRestored(s view.State) {
	for _, p := range Producers(s) {
		p.Restored, p.Unstopped = true, ""
		put(s, p)
	}
}

// Predecessor returns the gateway that p replaces, as after a restore on a new machine. It finds one only if p's site has
// exactly one other gateway, and that one has made no contact since the restore.
func Predecessor(s view.State, p Producer) (old Producer, found bool) {
	others := slices.DeleteFunc(
		Producers(s),
		func(other Producer) bool {
			return other.Site != p.Site || other.Gateway == p.Gateway || other.Program != ""
		},
	)
	if len(others) != 1 || !others[0].Restored {
		return old, false
	}
	return others[0], true
}

// RequestPing is for two boots (runs of a gateway) that use one gateway id. If the stored boot differs from boot and may still be
// running, CallRoll asks it to ping at once, and returns it. Otherwise it returns "".
func RequestPing(s view.State, gateway, boot string, now time.Time) string {
	p := Gateway(s, gateway)
	if p.Boot == "" || p.Boot == boot || !p.Connected(now) || p.Restored || !p.Can(wire.Pings) {
		return ""
	}
	p.Called = true
	put(s, p)
	return p.Boot
}

func put(s view.State, p Producer) {
	s.Tx.Put(store.Producers, store.Key(p.Gateway), p)
}
