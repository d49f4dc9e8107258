package view

import (
	"fmt"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/text/display"
)

// Faults are not derived from entries, unlike the views. They are written only after a fault, and a rebuild deletes them.

const faultsKey = "faults"

// Isolate runs the step that deals with one commitment, job or turn, so that a fault in it stops no other. It reports
// whether the step ran to its end. If not, the step has changed nothing in the store, and a person is told.
func (s State) Isolate(id string, step func()) bool {
	return s.Tx.Isolate(id, step)
}

// KnownFault is something, such as a damaged row, that Kept has skipped since the last rebuild because it caused a fault.
type KnownFault struct {
	ID    string `json:"id,omitempty"`
	Cause string `json:"cause"`
	// ToldAt is zero if it raised no alert, because another with the same cause had just done so.
	ToldAt time.Time `json:"toldAt,omitzero"`
}

func (f KnownFault) String() string {
	if f.ID == "" {
		return f.Cause
	}
	return display.ShortID(f.ID) + ": " + f.Cause
}

// KnownFaults returns the faults since the last rebuild.
func (s State) KnownFaults() []KnownFault {
	return store.GetOrZero[[]KnownFault](s.Tx, store.Meta, faultsKey)
}

// SetKnownFaults replaces [State.KnownFaults].
func (s State) SetKnownFaults(known []KnownFault) {
	s.Tx.Put(store.Meta, faultsKey, known)
}

// ForgetFaults deletes the [State.KnownFaults], once the views are rebuilt.
func (s State) ForgetFaults() {
	s.Tx.Delete(store.Meta, faultsKey)
}

// KnownDamage is [State.KnownFaults] in one line, or empty.
func (s State) KnownDamage() string {
	const most = 10
	var parts []string
	known := s.KnownFaults()
	for _, f := range known[:min(len(known), most)] {
		parts = append(parts, f.String())
	}
	if len(known) > most {
		parts = append(parts, fmt.Sprintf("and %d more, which the daemon's log names", len(known)-most))
	}
	return strings.Join(parts, ". ")
}

// IsolateIn is [State.Isolate] for a step that must take c off a list, such as [Timers]. After a fault it takes c off that list
// itself, so that c does not block the rest of the list. A rebuild puts it back.
func (s State) IsolateIn(from List, c *commitment.Commitment, step func()) bool {
	before := *c
	if s.Isolate(c.ID, step) {
		return true
	}
	for _, l := range listings(&before) {
		if l.list == from {
			s.Tx.Delete(store.Lists, l.key())
		}
	}
	return false
}
