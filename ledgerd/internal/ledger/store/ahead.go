package store

import "slices"

// ReadAhead reads rows that are about to be asked for one by one, and drops those of t that it read before. It goes in the
// order of their keys. A backend then unpacks each of its blocks once, where ids in any other order cost a block for each row.
func (tx *Tx) ReadAhead(t Table, keys []string) {
	delete(tx.ahead, t)
	rows := make(map[string][]byte, len(keys))
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if _, written := tx.pending[t][key]; key != "" && !written {
			rows[key] = tx.Raw(t, key)
		}
	}
	if tx.ahead == nil {
		tx.ahead = map[Table]map[string][]byte{}
	}
	tx.ahead[t] = rows
}
