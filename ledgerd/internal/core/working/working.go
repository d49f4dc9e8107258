// Package working holds the state that is durable but is no history: cursors, credentials, and calls in
// flight. Nothing here is an entry, and a rebuild of the views leaves it alone.
package working

import (
	"iter"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/store"
)

// Table is one table of the store, read as rows of type T.
type Table[T any] struct{ name store.Table }

// Announcements is the table of tool calls that a gateway has said are coming.
func Announcements[T any]() Table[T] { return Table[T]{name: store.Announcements} }

// Boots is the table of how far each boot of a gateway has been stored.
func Boots[T any]() Table[T] { return Table[T]{name: store.Boots} }

// Credentials is the table of tokens and sign-ins.
func Credentials[T any]() Table[T] { return Table[T]{name: store.Credentials} }

// Receivers is the table of how far each alert receiver has got.
func Receivers[T any]() Table[T] { return Table[T]{name: store.Receivers} }

// Salvaged is the alerts that were raised again after their entries were lost.
func Salvaged[T any]() Table[T] { return Table[T]{name: store.Meta} }

// Numbers is the rows of the last list that each person was shown in a chat.
func Numbers[T any]() Table[T] { return Table[T]{name: store.Meta} }

// Leases is the checks that some daemon is running.
func Leases[T any]() Table[T] { return Table[T]{name: store.Meta} }

// FullAlerts is when the operator was last told that an agent has too many live commitments.
func FullAlerts[T any]() Table[T] { return Table[T]{name: store.Meta} }

// RunningTotals is what each agent has used in the present period of a budget.
func RunningTotals[T any]() Table[T] { return Table[T]{name: store.Meta} }

// Digests is what was true when each daily digest was raised.
func Digests[T any]() Table[T] { return Table[T]{name: store.Meta} }

// Pruning is how far the removal of old turns has got.
func Pruning[T any]() Table[T] { return Table[T]{name: store.Meta} }

// Readings is the ends of turns that wait for the reader. They hold sentences, and so lie among the texts.
func Readings[T any]() Table[T] { return Table[T]{name: store.Texts} }

// Messages is the people's messages that gateways have yet to answer. They have addresses, and so lie among the texts.
func Messages[T any]() Table[T] { return Table[T]{name: store.Texts} }

// Key joins parts so that no part, whatever it holds, can pass for two.
func Key(parts ...string) string {
	return store.Key(parts...)
}

// Number spells n so that keys sort as numbers do.
func Number(n int64) string {
	return store.Number(n)
}

// Get returns a row, or the zero T and false.
func (t Table[T]) Get(s view.State, key string) (T, bool) {
	return store.Get[T](s.Tx, t.name, key)
}

// GetOrZero returns a row, or the zero T if there is none or it is damaged.
func (t Table[T]) GetOrZero(s view.State, key string) T {
	return store.GetOrZero[T](s.Tx, t.name, key)
}

// Put stores a row.
func (t Table[T]) Put(s view.State, key string, row T) {
	s.Tx.Put(t.name, key, row)
}

// Delete removes a row.
func (t Table[T]) Delete(s view.State, key string) {
	s.Tx.Delete(t.name, key)
}

// Under yields the rows whose keys begin with prefix, in order, but for the damaged ones.
func (t Table[T]) Under(s view.State, prefix string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for row := range s.Tx.Rows(t.name, store.Under(prefix)) {
			if v, intact := store.DecodeIntact[T](s.Tx, t.name, row); intact && !yield(row.Key, v) {
				return
			}
		}
	}
}
