// Package store gives the daemon transactions over ordered tables of JSON rows, on any [Backend].
//
// Updates are serial and atomic, and durable once they return. Keys are ASCII and sort bytewise.
package store

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// ErrFull means that a write was refused because the disk has too little room.
var ErrFull = errors.New("the disk is nearly full")

// ErrDamaged means that the store's files have lost rows. It then refuses reads as well as writes.
var ErrDamaged = errors.New("the store is damaged")

// Cure is what to do about an embedded store that is damaged.
const Cure = "Run ledgerd stop, then ledgerd restore FILE with a backup. With none, move the folder store out of the data directory " +
	"and run ledgerd start --accept-loss, which begins an empty ledger"

// Inspector is a backend that does not notice by itself all damage to its files.
type Inspector interface {
	// Inspect verifies every file.
	Inspect(ctx context.Context) error
}

// Inspect comes before a read of all of b, which must not take a part for the whole.
func Inspect(ctx context.Context, b Backend) error {
	if i, ok := b.(Inspector); ok {
		return i.Inspect(ctx)
	}
	return nil
}

// Backend is a database.
type Backend interface {
	// View runs read on a consistent snapshot.
	View(ctx context.Context, read func(Snapshot) error) error
	// Update runs decide on the latest state, with no other update between, and stores what it returns.
	Update(ctx context.Context, decide func(Snapshot) ([]Write, error)) error
	// Watch calls changed after other processes' updates, until ctx ends.
	Watch(ctx context.Context, changed func())
	// Scrub removes from the backend's files whatever bytes deleted rows left behind, and gives their room back. It covers
	// at least the tables that hold texts and names, and those in also.
	Scrub(ctx context.Context, also ...Table) error
	// Check reports what would keep an update from succeeding now.
	Check(ctx context.Context) error
	Close() error
}

// Snapshot reads one state of a backend.
type Snapshot interface {
	// Get returns nil for a row that does not exist.
	Get(t Table, key string) ([]byte, error)
	// GetAll returns those of the rows that exist. There is at least one key, and they are in order.
	GetAll(t Table, keys []string) ([]Row, error)
	// Scan returns the first limit rows of r.
	Scan(t Table, r Range, limit int) ([]Row, error)
}

// Row is a key and its JSON value.
type Row struct {
	Key   string
	Value []byte
}

// Write stores a row, or deletes it if Value is nil.
type Write struct {
	Table Table
	Row
}

// Range is the keys from From up to, and without, To.
type Range struct {
	From, To string
	Reverse  bool
}

// Under is the range of keys that begin with prefix.
func Under(prefix string) Range {
	return Range{From: prefix, To: prefix + "\x7f"}
}

// Backward is r from its last key to its first.
func (r Range) Backward() Range {
	r.Reverse = true
	return r
}

// After is what remains of r once key has been read.
func (r Range) After(key string) Range {
	if r.Reverse {
		r.To = key
	} else {
		r.From = key + "\x01"
	}
	return r
}

func (r Range) contains(key string) bool {
	return r.From <= key && key < r.To
}

// Key joins parts so that no part, whatever it holds, can pass for two.
func Key(parts ...string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = url.PathEscape(part)
	}
	return strings.Join(escaped, "/")
}

// Number spells n so that keys sort as numbers do.
func Number(n int64) string {
	const zeros = "0000000000000000"
	digits := strconv.FormatInt(max(n, 0), 10)
	return zeros[min(len(digits), len(zeros)):] + digits
}

type bulkKey struct{}

// ForBulk marks the reads of ctx as ones that may last for minutes, and so must not use up what short reads need.
func ForBulk(ctx context.Context) context.Context {
	return context.WithValue(ctx, bulkKey{}, true)
}

// IsBulk reports whether ctx comes from [ForBulk].
func IsBulk(ctx context.Context) bool {
	return ctx.Value(bulkKey{}) != nil
}
