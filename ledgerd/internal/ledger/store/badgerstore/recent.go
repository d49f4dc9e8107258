package badgerstore

import "kept/ledgerd/internal/ledger/store"

// maxRecent bounds, in bytes, the rows that are kept for updates.
const maxRecent = 512 << 10

// recent is the rows that updates have read lately, or found missing, as they are now. Each update reads the tree's head and
// some counters, and Badger would look for those in every table that has ever held a version of them.
type recent struct {
	rows map[place][]byte
	size int
}

type place struct {
	table store.Table
	key   string
}

func (r *recent) put(at place, value []byte) {
	const overhead = 96
	old, known := r.rows[at]
	if r.size += len(value) - len(old); !known {
		r.size += len(at.key) + overhead
	}
	if r.rows == nil || r.size > maxRecent {
		r.rows, r.size = map[place][]byte{}, len(value)
	}
	r.rows[at] = value
}

// follow takes in the writes of an update that has been stored.
func (r *recent) follow(writes []store.Write) {
	for _, w := range writes {
		at := place{w.Table, w.Key}
		if _, known := r.rows[at]; known {
			r.put(at, w.Value)
		}
	}
}

// latest is an update's snapshot.
type latest struct{ snapshot }

func (l latest) Get(t store.Table, key string) (value []byte, err error) {
	at := place{t, key}
	value, known := l.of.recent.rows[at]
	if !known {
		if value, err = l.snapshot.Get(t, key); err == nil {
			l.of.recent.put(at, value)
		}
	}
	return value, err
}
