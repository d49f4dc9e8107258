package roster

import (
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/store"
)

// HasOneAgent reports whether at most one agent has called, or has been named by a gateway. It reads no further than the second.
func HasOneAgent(s view.State) bool {
	agents := map[string]bool{}
	for caller := range store.ScanIntact[Caller](s.Tx, store.Agents, store.Under("")) {
		if agents[caller.Agent] = true; len(agents) > 1 {
			return false
		}
	}
	for p := range store.ScanIntact[Producer](s.Tx, store.Producers, store.Under("")) {
		for _, agent := range p.Agents {
			if agents[agent] = true; len(agents) > 1 {
				return false
			}
		}
	}
	return true
}
