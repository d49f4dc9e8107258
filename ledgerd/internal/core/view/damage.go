package view

import (
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/store"
)

// What is written here follows from no entry. It is written only among views that are damaged already, and a rebuild ends it.

const damageKey = "damage"

// KnownDamage is the damage that a person has been told of since the last rebuild, or empty.
func (s State) KnownDamage() string {
	what, _ := store.Get[string](s.Tx, store.Alerts, damageKey)
	return what
}

// NoteDamage sets [State.KnownDamage].
func (s State) NoteDamage(what string) {
	s.Tx.Put(store.Alerts, damageKey, what)
}

// DropTimer stops the watch over a commitment that cannot be acted on, so that it holds up no other.
func (s State) DropTimer(c *commitment.Commitment) {
	for _, l := range slices.DeleteFunc(listings(c), func(l listing) bool { return l.list != Timers }) {
		s.Tx.Delete(store.Lists, l.key())
	}
}
