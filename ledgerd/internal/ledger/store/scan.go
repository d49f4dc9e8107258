package store

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
)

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

// ScanIntact is [Scan] that skips damaged rows, and adds them to [Tx.Faults].
func ScanIntact[T any](tx *Tx, t Table, r Range) iter.Seq[T] {
	return func(yield func(T) bool) {
		for row := range tx.Rows(t, r) {
			if v, intact := DecodeIntact[T](tx, t, row); intact && !yield(v) {
				return
			}
		}
	}
}

// DecodeIntact decodes a row. If the row is damaged, it adds that to [Tx.Faults] and returns the zero T and false.
func DecodeIntact[T any](tx *Tx, t Table, row Row) (v T, intact bool) {
	if err := json.Unmarshal(row.Value, &v); err != nil {
		tx.noteFault("", &RowError{Table: t, Key: row.Key, Cause: err})
		return *new(T), false
	}
	return v, true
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
	for key := range tx.pending[t] {
		if r.contains(key) {
			overlay = append(overlay, Row{key, tx.Raw(t, key)})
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
				panic(backendError{fmt.Errorf("reading %s: %w", t, err)})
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
