package store

import (
	"errors"
	"fmt"
)

// RowError is damage to one row. Unlike a read that fails, it says nothing about any other row.
type RowError struct {
	Table Table
	Key   string
	Cause error
}

func (e *RowError) Error() string {
	cure := "ledgerd verify"
	if e.Table.IsView() {
		cure = "ledgerd rebuild"
	}
	return fmt.Sprintf("row %s of %s is damaged (%v); run %s", e.Key, e.Table, e.Cause, cure)
}

// Missing abandons the transaction, or what [Tx.Try] or [Tx.Sound] runs, over a row that must exist.
func (tx *Tx) Missing(t Table, key string) {
	tx.Abandon(&RowError{Table: t, Key: key, Cause: errors.New("it is missing")})
}

// Sound runs read, and reports whether it ran to its end. A damaged row stops only read, and is kept for [Tx.Damage].
func (tx *Tx) Sound(read func()) (sound bool) {
	defer func() {
		if r := recover(); r != nil {
			_ = tx.keepDamage(r) // for Damage
		}
	}()
	read()
	return true
}

// keepDamage notes a panic over a damaged row, and passes on any other.
func (tx *Tx) keepDamage(recovered any) *RowError {
	stop, _ := recovered.(abandoned)
	row, damaged := errors.AsType[*RowError](stop.error)
	if !damaged {
		panic(recovered)
	}
	tx.damage = row
	return row
}

// Damage returns the last damaged row that the transaction went on without, or nil.
func (tx *Tx) Damage() *RowError {
	return tx.damage
}
