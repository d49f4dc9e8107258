// Package roster remembers which gateways and agents the daemon has heard from. It is working state, not
// history: nothing here is an entry.
package roster

import (
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/store"
)

// Producer is a gateway as it last reported itself. Its Gateway and Agents are full names.
type Producer struct {
	wire.Ping
	Site        string    `json:"site,omitempty"`
	LastContact time.Time `json:"lastContact"`
	LastHook    time.Time `json:"lastHook,omitzero"`
	Goodbye     bool      `json:"goodbye,omitempty"`
}

// Producers returns every gateway that has ever reported.
func Producers(tx *store.Tx) []Producer {
	var producers []Producer
	for _, p := range store.Scan[Producer](tx, store.Producers, store.Under("")) {
		producers = append(producers, p)
	}
	return producers
}

// Contact notes that a gateway was heard from, with whatever change brings.
func Contact(tx *store.Tx, gateway, site string, now time.Time, change func(*Producer)) {
	p, _ := store.Get[Producer](tx, store.Producers, store.Key(gateway))
	change(&p)
	p.Gateway, p.Site, p.LastContact = gateway, site, now
	tx.Put(store.Producers, store.Key(gateway), p)
}

// Caller is an agent that has used the tools or the routes.
type Caller struct {
	Agent string `json:"agent"`
	// LastClaimed is its last tool call that no hook announced.
	LastClaimed time.Time `json:"lastClaimed,omitzero"`
}

// Called notes that agent exists. A claimed time that is not zero becomes its LastClaimed.
func Called(tx *store.Tx, agent string, claimed time.Time) {
	if !claimed.IsZero() || !HasCalled(tx, agent) {
		tx.Put(store.Agents, store.Key(agent), Caller{agent, claimed})
	}
}

// HasCalled reports whether agent has ever used a tool or a route.
func HasCalled(tx *store.Tx, agent string) bool {
	return tx.Raw(store.Agents, store.Key(agent)) != nil
}

// Callers returns every agent that has called.
func Callers(tx *store.Tx) []Caller {
	var callers []Caller
	for _, c := range store.Scan[Caller](tx, store.Agents, store.Under("")) {
		callers = append(callers, c)
	}
	return callers
}

// Named returns the agents that gateways have named.
func Named(tx *store.Tx) []string {
	var agents []string
	for _, p := range Producers(tx) {
		agents = append(agents, p.Agents...)
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// Knows reports whether work may be given to agent. Until a gateway has named its agents, any may exist.
func Knows(tx *store.Tx, agent string) bool {
	return Heard(tx, agent) || (len(Named(tx)) == 0 && party.IsAgent(agent))
}

// Heard reports whether agent has called, or a gateway has named it.
func Heard(tx *store.Tx, agent string) bool {
	return HasCalled(tx, agent) || slices.Contains(Named(tx), agent)
}
