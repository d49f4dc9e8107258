// Package roster remembers which gateways and agents have contacted the daemon. It is working state, not history: nothing here
// is an entry.
package roster

import (
	"math/bits"
	"slices"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/store"
)

// Producer is a gateway as it last reported itself. Its Gateway and Agents are full names.
type Producer struct {
	wire.Ping
	Site        string    `json:"site,omitempty"`
	LastContact time.Time `json:"lastContact"`
	LastHook    time.Time `json:"lastHook,omitzero"`
	Goodbye     bool      `json:"goodbye,omitempty"`
	// Unstopped is the boot that has run since the gateway last said goodbye. If another starts, that one was killed.
	Unstopped string `json:"unstopped,omitempty"`
	// Restored says that it is known only from a backup, and Called that it is asked to ping at once.
	Restored bool `json:"restored,omitempty"`
	Called   bool `json:"called,omitempty"`
	// ClocksStopped lasts from a ping in another protocol until the events that waited meanwhile have arrived, which
	// was at ClocksResumed. In between the daemon cannot know what the gateway's agents have done.
	ClocksStopped bool      `json:"clocksStopped,omitempty"`
	ClocksResumed time.Time `json:"clocksResumed,omitzero"`
	// Unread has a bit for each of its latest 32 replies to a person, which is set if grammar could not read it.
	Unread  uint32 `json:"unread,omitempty"`
	Replies int    `json:"replies,omitempty"` // how many of those there have been
	Reads   Reads  `json:"reads,omitzero"`
}

// NoteReply counts a reply. foreign says that Kept could not read it: it was not in English, and the reader is off.
func (p *Producer) NoteReply(foreign bool) {
	p.Unread, p.Replies = p.Unread<<1, min(p.Replies+1, 32)
	if foreign {
		p.Unread |= 1
	}
}

// NeedsReader reports whether most of its latest replies went unread.
func (p Producer) NeedsReader() bool {
	const enough = 3
	return p.Replies >= enough && 2*bits.OnesCount32(p.Unread) > p.Replies
}

// Producers returns every gateway that has ever reported.
func Producers(s view.State) []Producer {
	return slices.Collect(store.ScanIntact[Producer](s.Tx, store.Producers, store.Under("")))
}

// Contact records that a gateway made contact now, and applies change to its row.
func Contact(s view.State, gateway, site string, now time.Time, change func(*Producer)) {
	p := Gateway(s, gateway)
	change(&p)
	p.Gateway, p.Site, p.LastContact, p.Restored = gateway, site, now, false
	put(s, p)
}

// Caller is an agent that has used the tools or the routes.
type Caller struct {
	Agent string `json:"agent"`
	// LastClaimed is its last tool call that no hook announced.
	LastClaimed time.Time `json:"lastClaimed,omitzero"`
}

// Called records that agent exists. If claimed is not zero, it becomes the agent's LastClaimed.
func Called(s view.State, agent string, claimed time.Time) {
	if !claimed.IsZero() || !HasCalled(s, agent) {
		s.Tx.Put(store.Agents, store.Key(agent), Caller{agent, claimed})
	}
}

// HasCalled reports whether agent has ever used a tool or a route.
func HasCalled(s view.State, agent string) bool {
	return s.Tx.Raw(store.Agents, store.Key(agent)) != nil
}

// Callers returns every agent that has called.
func Callers(s view.State) []Caller {
	return slices.Collect(store.ScanIntact[Caller](s.Tx, store.Agents, store.Under("")))
}

// Named returns the agents that gateways have named.
func Named(s view.State) []string {
	var agents []string
	for _, p := range Producers(s) {
		agents = append(agents, p.Agents...)
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// HasGateway reports whether any gateway has reported with a site's token.
func HasGateway(s view.State, site string) bool {
	for row := range s.Tx.Rows(store.Producers, store.Under("")) { // by the keys, so that a damaged row counts too
		if _, at, _ := strings.Cut(row.Key, "@"); at == store.Key(site) {
			return true
		}
	}
	return false
}

// MayRunInGateway reports whether a gateway has named agent, or one of its site has named none yet.
func MayRunInGateway(s view.State, agent string) bool {
	return slices.ContainsFunc(Producers(s), func(p Producer) bool {
		return p.Site == party.Site(agent) && (len(p.Agents) == 0 || slices.Contains(p.Agents, agent))
	})
}

// Knows reports whether work may be given to agent. Until a gateway has named its agents, any may exist.
func Knows(s view.State, agent string) bool {
	return IsKnownAgent(s, agent) || (len(Named(s)) == 0 && party.IsAgent(agent))
}

// IsKnownAgent reports whether agent has called, or a gateway has named it.
func IsKnownAgent(s view.State, agent string) bool {
	return HasCalled(s, agent) || slices.Contains(Named(s), agent)
}

// Gateway returns a gateway as it last reported itself, or the zero Producer.
func Gateway(s view.State, name string) Producer {
	return store.GetOrZero[Producer](s.Tx, store.Producers, store.Key(name))
}
