package store

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// fullAt leaves room, within the smallest backend's limit on a transaction, for one more command.
const fullAt = 192 << 10

// Tx is a snapshot with pending writes laid over it.
//
// Its methods return no errors. A read that fails, or a row that cannot be decoded, abandons the whole
// transaction and becomes the error of [View] or [Update], so that no rule ever acts on half a state.
type Tx struct {
	snapshot Snapshot
	pending  map[Table]map[string][]byte
	undo     []change
	size     int
}

// change remembers what a write replaced among the pending ones.
type change struct {
	Write
	wasPending bool
}

type abandoned struct{ error }

// View runs read on a snapshot of b. Writes made in it are dropped.
func View(ctx context.Context, b Backend, read func(*Tx) error) error {
	return b.View(ctx, func(s Snapshot) error { return newTx(s).run(read) })
}

// Update runs write, and stores its writes atomically unless it returns an error.
func Update(ctx context.Context, b Backend, write func(*Tx) error) error {
	return b.Update(ctx, func(s Snapshot) ([]Write, error) {
		tx := newTx(s)
		if err := tx.run(write); err != nil {
			return nil, err
		}
		return tx.writes(), nil
	})
}

func newTx(s Snapshot) *Tx {
	return &Tx{snapshot: s, pending: map[Table]map[string][]byte{}}
}

func (tx *Tx) run(f func(*Tx) error) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abandoned:
			err = r.error
		default:
			panic(r)
		}
	}()
	return f(tx)
}

// Abandon ends the transaction with err, and does not return.
func (tx *Tx) Abandon(err error) {
	panic(abandoned{err})
}

// Try runs f, and takes back its writes if it returns an error.
func (tx *Tx) Try(f func() error) error {
	tx.undo = tx.undo[:0]
	size := tx.size
	err := survive(f)
	if err != nil {
		for _, c := range slices.Backward(tx.undo) {
			if c.wasPending {
				tx.pending[c.Table][c.Key] = c.Value
			} else {
				delete(tx.pending[c.Table], c.Key)
			}
		}
		tx.size = size
	}
	return err
}

// survive keeps one command's bug from ending the watch over all commitments.
func survive(f func() error) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abandoned:
			panic(r)
		default:
			err = fmt.Errorf("a bug in Kept, please report it: %v", r)
		}
	}()
	return f()
}

// Full reports that work which can wait for the next transaction should.
func (tx *Tx) Full() bool {
	return tx.size >= fullAt
}

// Raw returns a row's bytes, or nil.
func (tx *Tx) Raw(t Table, key string) []byte {
	if value, ok := tx.pending[t][key]; ok {
		return value
	}
	value, err := tx.snapshot.Get(t, key)
	if err != nil {
		tx.Abandon(fmt.Errorf("reading %s %s: %w", t, key, err))
	}
	return value
}

// PutRaw stores bytes that are already JSON.
func (tx *Tx) PutRaw(t Table, key string, value []byte) {
	if tx.pending[t] == nil {
		tx.pending[t] = map[string][]byte{}
	}
	old, wasPending := tx.pending[t][key]
	tx.undo = append(tx.undo, change{Write{t, Row{key, old}}, wasPending})
	tx.pending[t][key] = value
	tx.size += len(value) - len(old)
	if !wasPending {
		tx.size += len(t) + len(key) + 32
	}
}

// Put stores v as JSON.
func (tx *Tx) Put(t Table, key string, v any) {
	value, err := json.Marshal(v)
	if err != nil {
		tx.Abandon(fmt.Errorf("encoding %s %s: %w", t, key, err))
	}
	tx.PutRaw(t, key, value)
}

// Delete removes a row.
func (tx *Tx) Delete(t Table, key string) {
	tx.PutRaw(t, key, nil)
}

// Get decodes a row. It returns the zero T and false if there is none.
func Get[T any](tx *Tx, t Table, key string) (v T, found bool) {
	value := tx.Raw(t, key)
	if value == nil {
		return v, false
	}
	return decode[T](tx, t, Row{key, value}), true
}

// Scan decodes the rows of r, in order, with their keys.
func Scan[T any](tx *Tx, t Table, r Range) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for row := range tx.Rows(t, r) {
			if !yield(row.Key, decode[T](tx, t, row)) {
				return
			}
		}
	}
}

func decode[T any](tx *Tx, t Table, row Row) (v T) {
	if err := json.Unmarshal(row.Value, &v); err != nil {
		tx.Abandon(fmt.Errorf("row %s of %s is damaged: %w", row.Key, t, err))
	}
	return v
}

// Rows yields the rows of r as they were when it was called.
func (tx *Tx) Rows(t Table, r Range) iter.Seq[Row] {
	order := func(a, b Row) int {
		if r.Reverse {
			a, b = b, a
		}
		return strings.Compare(a.Key, b.Key)
	}
	var overlay []Row
	for key, value := range tx.pending[t] {
		if r.contains(key) {
			overlay = append(overlay, Row{key, value})
		}
	}
	slices.SortFunc(overlay, order)
	return func(yield func(Row) bool) {
		emit := func(row Row) bool { return row.Value == nil || yield(row) }
		rest := overlay
		for stored := range tx.stored(t, r) {
			for ; len(rest) > 0 && order(rest[0], stored) <= 0; rest = rest[1:] {
				if rest[0].Key == stored.Key {
					stored.Value = nil
				}
				if !emit(rest[0]) {
					return
				}
			}
			if !emit(stored) {
				return
			}
		}
		for _, row := range rest {
			if !emit(row) {
				return
			}
		}
	}
}

// stored reads in growing pages, because most scans want a few rows and some want all.
func (tx *Tx) stored(t Table, r Range) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for page := 4; ; page = min(page*8, 1024) {
			rows, err := tx.snapshot.Scan(t, r, page)
			if err != nil {
				tx.Abandon(fmt.Errorf("reading %s: %w", t, err))
			}
			for _, row := range rows {
				if !yield(row) {
					return
				}
			}
			if len(rows) < page {
				return
			}
			r = r.After(rows[page-1].Key)
		}
	}
}

func (tx *Tx) writes() []Write {
	var writes []Write
	for t, rows := range tx.pending {
		for key, value := range rows {
			writes = append(writes, Write{t, Row{key, value}})
		}
	}
	return writes
}
