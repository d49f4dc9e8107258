package store

import (
	"fmt"
	"slices"
)

const (
	keysAtOnce = 500
	// maxAhead, in bytes, bounds what is held of one table. Further rows are read when they are asked for.
	maxAhead = 12 << 20
)

// ReadAhead reads rows that are about to be asked for one by one, and drops those of t that it read before. It goes in the
// order of their keys. Badger then unpacks each of its blocks once, where ids in any other order cost a block for each row.
// PostgreSQL is asked once for many.
func (tx *Tx) ReadAhead(t Table, keys []string) {
	delete(tx.ahead, t)
	rows, size := map[string][]byte{}, 0
	for some := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(keys))), keysAtOnce) {
		found, err := tx.snapshot.GetAll(t, some)
		if err != nil {
			panic(backendError{fmt.Errorf("reading %s: %w", t, err)})
		}
		for _, row := range found {
			rows[row.Key], size = row.Value, size+len(row.Value)
		}
		if size > maxAhead {
			break
		}
	}
	if tx.ahead == nil {
		tx.ahead = map[Table]map[string][]byte{}
	}
	tx.ahead[t] = rows
}
