package badgerstore

import (
	"errors"

	"github.com/dgraph-io/badger/v4"

	"kept/ledgerd/internal/ledger/store"
)

type snapshot struct {
	of  *Store
	txn *badger.Txn
}

func key(t store.Table, k string) []byte {
	return []byte(string(t) + ":" + k)
}

// read runs f once the tables that hold the keys from first to last can be trusted.
func (s snapshot) read(first, last []byte, f func() error) error {
	if err := s.of.verifyBetween(first, last); err != nil {
		return err
	}
	return guarded(f)
}

func (s snapshot) Get(t store.Table, k string) (value []byte, err error) {
	whole := key(t, k)
	err = s.read(whole, whole, func() error {
		value, err = s.get(whole)
		return err
	})
	return value, err
}

func (s snapshot) Scan(t store.Table, r store.Range, limit int) (rows []store.Row, err error) {
	from, to := key(t, r.From), key(t, r.To)
	err = s.read(from, to, func() error {
		rows, err = s.scan(t, from, to, r.Reverse, limit)
		return err
	})
	return rows, err
}

func (s snapshot) get(key []byte) ([]byte, error) {
	item, err := s.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return item.ValueCopy(nil)
}

// scan looks at every version itself. Badger's own iterator would skip deleted keys without regard to the
// end of the range, and the lists of live things are mostly deleted keys.
func (s snapshot) scan(t store.Table, from, to []byte, reverse bool, limit int) ([]store.Row, error) {
	w := s.walk(from, to, reverse)
	defer w.Close()
	var rows []store.Row
	for len(rows) < limit && w.next() {
		if w.value != nil {
			rows = append(rows, store.Row{Key: string(w.key[len(t)+1:]), Value: w.value})
		}
	}
	if w.deleted > manyDeleted {
		s.of.noteLitter(w.covered())
	}
	return rows, w.err
}

func commonPrefix(a, b []byte) []byte {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}
