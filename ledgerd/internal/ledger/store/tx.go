package store

import (
	"context"
	"fmt"
	"slices"
)

// fullAt leaves room, within the smallest backend's limit on a transaction, for one more command.
const fullAt = 256 << 10

// Tx is a snapshot with pending writes laid over it.
//
// Its methods return no errors. A read that fails, or a row that cannot be decoded, abandons the whole
// transaction and becomes the error of [View] or [Update], so that no rule ever acts on half a state.
type Tx struct {
	snapshot Snapshot
	pending  map[Table]map[string]draft
	absent   map[place]bool // in the snapshot
	undo     []change
	size     int
	damage   *RowError
}

// change remembers what a write replaced among the pending ones.
type change struct {
	table      Table
	key        string
	was        draft
	wasPending bool
}

type abandoned struct{ error }

// View runs read on a snapshot of b. Writes made in it are dropped.
func View(ctx context.Context, b Backend, read func(*Tx) error) error {
	return b.View(ctx, func(s Snapshot) error { return newTx(s).run(read) })
}

// Update runs write, and stores its writes atomically unless it returns an error.
func Update(ctx context.Context, b Backend, write func(*Tx) error) error {
	return b.Update(ctx, func(s Snapshot) (writes []Write, err error) {
		err = newTx(s).run(func(tx *Tx) error {
			if err := write(tx); err != nil {
				return err
			}
			writes = tx.writes()
			return nil
		})
		return writes, err
	})
}

func newTx(s Snapshot) *Tx {
	return &Tx{snapshot: s, pending: map[Table]map[string]draft{}, absent: map[place]bool{}}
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

// Try runs f, and takes back its writes if it returns an error or meets a damaged row. Calls may nest.
func (tx *Tx) Try(f func() error) error {
	size, earlier := tx.size, len(tx.undo)
	err := tx.survive(f)
	if err != nil {
		for _, c := range slices.Backward(tx.undo[earlier:]) {
			if c.wasPending {
				tx.pending[c.table][c.key] = c.was
			} else {
				delete(tx.pending[c.table], c.key)
			}
		}
		tx.size, tx.undo = size, tx.undo[:earlier]
	}
	return err
}

// survive keeps one command's bug, or one damaged row, from ending the watch over all commitments.
func (tx *Tx) survive(f func() error) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abandoned:
			err = tx.keepDamage(r)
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

// Written reports whether the transaction has anything to store.
func (tx *Tx) Written() bool {
	return tx.size > 0
}

func (tx *Tx) writes() []Write {
	var writes []Write
	for t, rows := range tx.pending {
		for key := range rows {
			writes = append(writes, Write{t, Row{key, tx.Raw(t, key)}})
		}
	}
	return writes
}
