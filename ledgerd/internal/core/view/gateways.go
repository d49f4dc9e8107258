package view

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Gaps lists the gap entries, by seq.
const Gaps List = "gaps"

// Gateway is what the ledger says of one gateway.
type Gateway struct {
	Gaps    int       `json:"gaps,omitempty"`
	Lost    int       `json:"lost,omitempty"`
	LastGap int64     `json:"lastGap,omitempty"`
	Silent  bool      `json:"silent,omitempty"` // a person was told, and it has not returned
	Started time.Time `json:"started,omitzero"`
	Missed  Backlog   `json:"missed,omitzero"`
}

// Backlog counts a gateway's routines that have missed their time. Waiting is those that have still not run. InAll is all that
// have missed since Waiting was last 0.
type Backlog struct {
	Waiting int `json:"waiting,omitempty"`
	InAll   int `json:"inAll,omitempty"`
}

func (b *Backlog) count(missed bool) {
	if !missed {
		b.Waiting--
		return
	}
	if b.Waiting == 0 {
		b.InAll = 0
	}
	b.Waiting++
	b.InAll++
}

// Gateway returns what is known of a gateway, which is nothing if it is new or its row is damaged.
func (s State) Gateway(id string) Gateway {
	return store.GetOrZero[Gateway](s.Tx, store.Gateways, store.Key(id))
}

func (s State) applyToGateway(e *entry.Entry) {
	change := func(f func(*Gateway)) { update(s, store.Gateways, store.Key(e.Gateway), f) }
	switch e.Kind {
	case entry.Gap:
		change(func(g *Gateway) { g.Gaps, g.Lost, g.LastGap = g.Gaps+1, g.Lost+e.Count, e.Seq })
		s.relist(store.Number(e.Seq), nil, []listing{{list: Gaps, order: store.Number(e.Seq)}})
		if e.Count > 0 { // a gateway that was killed may have lost nothing
			s.note(e.At, entry.Note{Topic: TopicGap, Count: e.Count})
		}
	case entry.GatewayStarted:
		change(func(g *Gateway) { g.Started = e.At })
	case entry.GatewaySilent, entry.GatewayReturned, entry.GatewayForgotten:
		change(func(g *Gateway) { g.Silent = e.Kind == entry.GatewaySilent })
	default:
	}
}
