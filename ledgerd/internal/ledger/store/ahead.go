package store

import (
	"fmt"
	"slices"
)

// ReadAhead reads rows that are about to be asked for one by one, and drops those of t that it read before. It goes in the
// order of their keys. Badger then unpacks each of its blocks once, where ids in any other order cost a block for each row.
// PostgreSQL is asked once.
func (tx *Tx) ReadAhead(t Table, keys []string) {
	delete(tx.ahead, t)
	if len(keys) == 0 {
		return
	}
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	found, err := tx.snapshot.GetAll(t, keys)
	if err != nil {
		panic(backendError{fmt.Errorf("reading %s: %w", t, err)})
	}
	rows := make(map[string][]byte, len(found))
	for _, row := range found {
		rows[row.Key] = row.Value
	}
	if tx.ahead == nil {
		tx.ahead = map[Table]map[string][]byte{}
	}
	tx.ahead[t] = rows
}
