package store

import (
	"context"
	"iter"
)

// All yields every row of the tables, in their order.
func (tx *Tx) All(tables []Table) iter.Seq[Write] {
	return func(yield func(Write) bool) {
		for _, t := range tables {
			for row := range tx.Writes(t, Under("")) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// Writes yields the rows of a range, as the writes that would store them.
func (tx *Tx) Writes(t Table, r Range) iter.Seq[Write] {
	return func(yield func(Write) bool) {
		for row := range tx.Rows(t, r) {
			if !yield(Write{Table: t, Row: row}) {
				return
			}
		}
	}
}

// Batches cuts rows into parts that each fit in a transaction.
func Batches(rows iter.Seq[Write]) iter.Seq[[]Write] {
	return func(yield func([]Write) bool) {
		var batch []Write
		size := 0
		for row := range rows {
			batch = append(batch, row)
			if size += len(row.Key) + len(row.Value) + 64; size < fullAt {
				continue
			}
			if !yield(batch) {
				return
			}
			batch, size = nil, 0
		}
		yield(batch)
	}
}

// Load stores rows in b, in as many transactions as they need.
func Load(ctx context.Context, b Backend, rows iter.Seq[Write]) error {
	for batch := range Batches(rows) {
		if err := b.Update(ctx, func(Snapshot) ([]Write, error) { return batch, nil }); err != nil {
			return err
		}
	}
	return nil
}
