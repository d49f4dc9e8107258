package badgerstore

import (
	"bytes"

	"github.com/dgraph-io/badger/v4"

	"kept/ledgerd/internal/ledger/store"
)

// stepsPerGet is about how many rows an iterator passes in the time that it takes to get one by its key.
const stepsPerGet = 32

// GetAll walks through the table while the keys lie close enough together, and gets the rest one by one.
func (s snapshot) GetAll(t store.Table, keys []string) (rows []store.Row, err error) {
	err = s.read(key(t, keys[0]), key(t, keys[len(keys)-1]), func() error {
		it := s.txn.NewIterator(badger.IteratorOptions{AllVersions: true, Prefix: key(t, "")})
		defer it.Close()
		it.Seek(key(t, keys[0]))
		steps := 32 * stepsPerGet // that it may still take
		for _, k := range keys {
			whole := key(t, k)
			for ; steps > 0 && it.Valid() && bytes.Compare(it.Item().Key(), whole) < 0; steps-- {
				it.Next()
			}
			var value []byte
			switch {
			case steps == 0:
				value, err = s.get(whole)
			case it.Valid() && bytes.Equal(it.Item().Key(), whole) && !it.Item().IsDeletedOrExpired(): // its newest version
				value, err = it.Item().ValueCopy(nil)
				steps += stepsPerGet
			}
			if err != nil {
				return err
			}
			if value != nil {
				rows = append(rows, store.Row{Key: k, Value: value})
			}
		}
		return nil
	})
	return rows, err
}
