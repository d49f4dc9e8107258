package badgerstore

import (
	"bytes"

	"github.com/dgraph-io/badger/v4"
)

// manyVersions is how many old versions of one key are stepped over before a seek is cheaper.
const manyVersions = 16

// walk visits the keys of a range, deleted ones too. It passes over old versions and known gaps by seeking.
type walk struct {
	*badger.Iterator
	snapshot
	from, to []byte
	reverse  bool
	gaps     gaps

	key, value []byte // the value is nil for a key that was deleted
	deleted    int    // how many such keys, and gaps, it has visited
	err        error
}

func (s snapshot) walk(from, to []byte, reverse bool) *walk {
	w := &walk{snapshot: s, from: from, to: to, reverse: reverse, gaps: s.of.knownGaps()}
	w.Iterator = s.txn.NewIterator(badger.IteratorOptions{AllVersions: true, Reverse: reverse, Prefix: commonPrefix(from, to)})
	if reverse {
		w.Seek(justBefore(to))
	} else {
		w.Seek(from)
	}
	return w
}

// next moves to the following key, and reports whether there was one.
func (w *walk) next() bool {
	if w.err != nil || !w.Valid() || bytes.Compare(w.Item().Key(), w.from) < 0 || bytes.Compare(w.Item().Key(), w.to) >= 0 {
		return false
	}
	w.key = w.Item().KeyCopy(w.key)
	if g := w.gaps.holding(w.key); g != nil && g.since <= w.txn.ReadTs() {
		w.value, w.deleted = nil, w.deleted+1
		w.seekPast(*g)
		return true
	}
	// A key's versions come newest first, and in reverse oldest first.
	for n := 0; w.Valid() && bytes.Equal(w.Item().Key(), w.key); n++ {
		if n == manyVersions {
			w.value, w.err = w.get(w.key)
			w.seekPast(gap{first: w.key, last: w.key})
			break
		}
		if n == 0 || w.reverse {
			w.value = nil
			if !w.Item().IsDeletedOrExpired() {
				w.value, w.err = w.Item().ValueCopy(nil)
			}
		}
		w.Next()
	}
	if w.value == nil {
		w.deleted++
	}
	return w.err == nil
}

func (w *walk) seekPast(g gap) {
	if w.reverse {
		w.Seek(justBefore(g.first))
	} else {
		w.Seek(justAfter(g.last))
	}
}

// covered is the part of its range that the walk has been through.
func (w *walk) covered() (from, to []byte) {
	if w.reverse {
		return bytes.Clone(w.key), w.to
	}
	return w.from, justAfter(w.key)
}

// justBefore and justAfter return a bound with no key between it and theirs. Keys are printable ASCII.
func justBefore(key []byte) []byte {
	last := len(key) - 1
	return append(bytes.Clone(key[:last]), key[last]-1, 0xff)
}

func justAfter(key []byte) []byte {
	return append(bytes.Clone(key), 0)
}
