package store

import (
	"encoding/json"
	"fmt"
)

// draft is a row that a transaction has written. With neither field, it is deleted.
type draft struct {
	raw   []byte
	value any // what [Tx.PutValue] was given, which raw may not yet spell
}

// maxAbsent bounds how many rows a transaction remembers not to exist. To find that out is a backend's dearest read.
const maxAbsent = 4096

// MaxRow is the size, in bytes, from which a row is too large for the smallest backend.
const MaxRow = 512 << 10

type place struct {
	table Table
	key   string
}

// Raw returns a row's bytes, or nil.
func (tx *Tx) Raw(t Table, key string) []byte {
	if d, ok := tx.pending[t][key]; ok {
		return tx.spell(t, key, d)
	}
	if value, read := tx.ahead[t][key]; read {
		return value
	}
	if tx.absent[place{table: t, key: key}] {
		return nil
	}
	value, err := tx.snapshot.Get(t, key)
	if err != nil {
		panic(backendError{fmt.Errorf("reading %s %s: %w", t, key, err)})
	}
	if value == nil && len(tx.absent) < maxAbsent {
		tx.absent[place{table: t, key: key}] = true
	}
	return value
}

func (tx *Tx) spell(t Table, key string, d draft) []byte {
	if d.raw == nil && d.value != nil {
		return tx.encode(t, key, d.value)
	}
	return d.raw
}

// Get decodes a row. It returns the zero T and false if there is none.
func Get[T any](tx *Tx, t Table, key string) (v T, found bool) {
	if v, pending := tx.pending[t][key].value.(T); pending {
		return v, true
	}
	value := tx.Raw(t, key)
	if value == nil {
		return v, false
	}
	return decode[T](tx, t, Row{key, value}), true
}

// GetOrZero is [Get] for a row that many items depend on, such as a day's total. A damaged row counts as none, so that
// it stops none of those items, and is added to [Tx.Faults].
func GetOrZero[T any](tx *Tx, t Table, key string) T {
	v, pending := tx.pending[t][key].value.(T)
	if pending {
		return v
	}
	if value := tx.Raw(t, key); value != nil {
		v, _ = DecodeIntact[T](tx, t, Row{key, value})
	}
	return v
}

// PutRaw stores bytes that are already JSON.
func (tx *Tx) PutRaw(t Table, key string, value []byte) {
	tx.write(t, key, draft{raw: value})
}

// Put stores v as JSON.
func (tx *Tx) Put(t Table, key string, v any) {
	tx.PutRaw(t, key, tx.encode(t, key, v))
}

// PutValue is [Tx.Put] for a row that one transaction may change many times. [Get] of the same type gets
// v back without decoding, so nobody may change in place what v's slices, maps and pointers refer to.
func (tx *Tx) PutValue(t Table, key string, v any) {
	d := draft{value: v}
	if tx.pending[t][key].value == nil { // the first version tells Full the row's size, and the last is stored
		d.raw = tx.encode(t, key, v)
	}
	tx.write(t, key, d)
}

// Delete removes a row.
func (tx *Tx) Delete(t Table, key string) {
	tx.write(t, key, draft{})
}

func (tx *Tx) write(t Table, key string, d draft) {
	if tx.pending[t] == nil {
		tx.pending[t] = map[string]draft{}
	}
	old, wasPending := tx.pending[t][key]
	tx.undo = append(tx.undo, change{table: t, key: key, was: old, wasPending: wasPending})
	tx.pending[t][key] = d
	if d.raw != nil {
		tx.size += len(d.raw) - len(old.raw)
	}
	if !wasPending {
		tx.size += len(t) + len(key) + 32
	}
}

func (tx *Tx) encode(t Table, key string, v any) []byte {
	value, err := json.Marshal(v)
	if err != nil {
		tx.Abandon(fmt.Errorf("encoding %s %s: %w", t, key, err))
	}
	if len(value) >= MaxRow { // the backend would refuse it, and all else in the transaction with it
		tx.Abandon(fmt.Errorf("a row of %s has %d bytes, and the store holds less than %d in one", t, len(value), MaxRow))
	}
	return value
}

func decode[T any](tx *Tx, t Table, row Row) (v T) {
	if err := json.Unmarshal(row.Value, &v); err != nil {
		tx.Abandon(&RowError{Table: t, Key: row.Key, Cause: err})
	}
	return v
}
