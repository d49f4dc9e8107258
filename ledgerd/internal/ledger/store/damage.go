package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxFaults bounds how many faults one transaction remembers.
const maxFaults = 100

// RowError is damage to one row. Unlike a read that fails, it says nothing about any other row.
type RowError struct {
	Table Table
	Key   string
	Cause error
}

func (e *RowError) Error() string {
	key, cure := e.Key, "ledgerd verify"
	if e.Table.IsView() {
		cure = "ledgerd rebuild"
	}
	// The rest of such a key may name a conversation, and this text goes into an entry.
	if list, _, more := strings.Cut(key, "/"); more && (e.Table == Lists || e.Table == Counters) {
		key = list + "/…"
	}
	return fmt.Sprintf("row %s of %s is damaged (%v); run %s", key, e.Table, e.Cause, cure)
}

// Fault is a failure that would come again at each try: a damaged row, a value that cannot be stored, or a bug.
type Fault struct {
	// ID names the commitment, job or turn that was set aside, if it was one.
	ID    string
	Cause error
}

// Missing abandons the step over a row that must exist.
func (tx *Tx) Missing(t Table, key string) {
	tx.Abandon(&RowError{Table: t, Key: key, Cause: errors.New("it is missing")})
}

// Isolate runs the step that deals with one item, and reports whether it ran to its end. A [Fault] stops only that
// step: its writes are taken back, and [Tx.Faults] names the item. A backend that fails is no fault of the item's, so
// that still ends the whole transaction, which can be tried again. The id is empty for a step that is about no
// commitment, job or turn.
func (tx *Tx) Isolate(id string, step func()) bool {
	return tx.try(id, func() error {
		step()
		return nil
	}) == nil
}

// noteFault adds to [Tx.Faults].
func (tx *Tx) noteFault(id string, cause error) {
	same := func(f Fault) bool { return f.ID == id && f.Cause.Error() == cause.Error() }
	if len(tx.faults) < maxFaults && !slices.ContainsFunc(tx.faults, same) {
		tx.faults = append(tx.faults, Fault{ID: id, Cause: cause})
	}
}

// Faults returns the failures that the transaction has skipped over.
func (tx *Tx) Faults() []Fault {
	return tx.faults
}

// Damage returns the cause of the first of [Tx.Faults], or nil.
func (tx *Tx) Damage() error {
	if len(tx.faults) == 0 {
		return nil
	}
	return tx.faults[0].Cause
}
