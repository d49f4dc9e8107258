package store

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// fullAt leaves room, within the smallest backend's limit on a transaction, for one more command.
const fullAt = 192 << 10

// Tx is a snapshot with pending writes laid over it.
//
// Its methods return no errors. A read that fails ends the whole transaction and becomes the error of [View] or
// [Update], so that no rule ever acts on half a state. So does a row that cannot be decoded, outside [Tx.Isolate].
type Tx struct {
	snapshot Snapshot
	pending  map[Table]map[string]draft
	absent   map[place]bool              // in the snapshot
	ahead    map[Table]map[string][]byte // from the snapshot, by [Tx.ReadAhead]
	undo     []change
	size     int
	faults   []Fault
}

// change remembers what a write replaced among the pending ones.
type change struct {
	table      Table
	key        string
	was        draft
	wasPending bool
	restore    func() // in place of the above, for [Tx.OnUndo]
}

// undoRoom spares each update the growing of its list of changes.
var undoRoom = sync.Pool{New: func() any { return new([]change) }}

// The two panics that end a step early.
type (
	abandoned    struct{ error }
	backendError struct{ error }
)

// View runs read on a snapshot of b. Writes made in it are dropped.
func View(ctx context.Context, b Backend, read func(*Tx) error) error {
	return b.View(ctx, func(s Snapshot) (err error) {
		defer endEarly(&err)
		return read(newTx(s))
	})
}

// Update runs write, and stores its writes atomically unless it returns an error.
func Update(ctx context.Context, b Backend, write func(*Tx) error) error {
	return b.Update(ctx, func(s Snapshot) (writes []Write, err error) {
		defer endEarly(&err)
		tx, room := newTx(s), undoRoom.Get().(*[]change)
		tx.undo = *room
		defer func() {
			clear(tx.undo)
			*room, tx.undo = tx.undo[:0], nil
			undoRoom.Put(room)
		}()
		if err := write(tx); err != nil {
			return nil, err
		}
		return tx.writes(), nil
	})
}

func newTx(s Snapshot) *Tx {
	return &Tx{snapshot: s, pending: map[Table]map[string]draft{}, absent: map[place]bool{}}
}

// endEarly is deferred by a transaction. It turns this package's two panics into the transaction's error.
func endEarly(err *error) {
	switch r := recover().(type) {
	case nil:
	case abandoned:
		*err = r.error
	case backendError:
		*err = r.error
	default:
		panic(r)
	}
}

// Abandon ends the innermost [Tx.Try] or [Tx.Isolate] with err, or else the transaction. It does not return.
func (tx *Tx) Abandon(err error) {
	panic(abandoned{err})
}

// Try runs a command, and takes back its writes if it returns an error or meets a [Fault]. Calls may nest.
func (tx *Tx) Try(command func() error) error {
	return tx.try("", command)
}

func (tx *Tx) try(id string, f func() error) (err error) {
	size, earlier := tx.size, len(tx.undo)
	defer func() {
		switch r := recover().(type) {
		case nil:
		case backendError:
			panic(r)
		case abandoned:
			err = r.error
			tx.noteFault(id, err)
		default:
			err = fmt.Errorf("a bug in Kept, please report it: %v", r)
			tx.noteFault(id, err)
		}
		if err != nil {
			tx.takeBack(size, earlier)
		}
	}()
	return f()
}

// Rehearse runs f only to see whether it meets a [Fault], which it passes on. It takes back all of f's writes.
func (tx *Tx) Rehearse(f func()) {
	defer tx.takeBack(tx.size, len(tx.undo))
	f()
}

func (tx *Tx) takeBack(size, earlier int) {
	for _, c := range slices.Backward(tx.undo[earlier:]) {
		switch {
		case c.restore != nil:
			c.restore()
		case c.wasPending:
			tx.pending[c.table][c.key] = c.was
		default:
			delete(tx.pending[c.table], c.key)
		}
	}
	tx.size, tx.undo = size, tx.undo[:earlier]
}

// OnUndo has restore called if the present step is taken back. It is for state that a caller keeps outside the rows.
func (tx *Tx) OnUndo(restore func()) {
	tx.undo = append(tx.undo, change{restore: restore})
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
	count := 0
	for _, rows := range tx.pending {
		count += len(rows)
	}
	writes := make([]Write, 0, count)
	for t, rows := range tx.pending {
		for key, d := range rows {
			writes = append(writes, Write{t, Row{key, tx.spell(t, key, d)}})
		}
	}
	return writes
}
