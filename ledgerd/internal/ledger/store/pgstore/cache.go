package pgstore

import (
	"github.com/jackc/pgx/v5"

	"kept/ledgerd/internal/ledger/store"
)

// maxCached bounds the cache, in bytes.
const maxCached = 4 << 20

// cache spares updates most of their reads, each of which is a round trip under the lock.
//
// It holds rows, and absences of rows, as they are in the state that bears its stamp. A stamp is random and
// is committed with the rows, so no other process's update, lost commit or restored backup can bear it too.
type cache struct {
	stamp string
	rows  map[place]*cachedRow
	size  int
	round int // counts updates
}

type place struct {
	table store.Table
	key   string
}

type cachedRow struct {
	value []byte
	// The last two rounds that read it.
	read, readBefore int
}

// hotRounds is how recently a row must have been read twice to be expected again.
const hotRounds = 8

// begin makes the cache true of the state that bears stamp. If another process has written, all is dropped,
// and the rows that updates keep reading, such as the tree's head and the counters, are fetched together.
func (c *cache) begin(from snapshot, stamp string) error {
	c.round++
	if stamp == c.stamp && c.size <= maxCached {
		return nil
	}
	old, hot := c.rows, map[store.Table][]string{}
	c.stamp, c.rows, c.size = "", map[place]*cachedRow{}, 0
	for at, row := range old {
		if row.readBefore > 0 && c.round-row.readBefore <= hotRounds {
			hot[at.table] = append(hot[at.table], at.key)
			*c.put(at, nil) = cachedRow{nil, row.read, row.readBefore}
		}
	}
	var batch pgx.Batch
	for t, keys := range hot {
		batch.Queue("SELECT key, value::text FROM "+relation(t)+" WHERE key = ANY($1)", keys).Query(func(rows pgx.Rows) error {
			found, err := collect(rows)
			for _, row := range found {
				c.put(place{t, row.Key}, row.Value)
			}
			return err
		})
	}
	if batch.Len() > 0 {
		if err := send(from.ctx, from.conn, &batch); err != nil {
			return err
		}
	}
	c.stamp = stamp
	return nil
}

// committed moves the cache on to the state that this process has just made.
func (c *cache) committed(writes []store.Write, stamp string) {
	for _, w := range writes {
		if at := (place{w.Table, w.Key}); c.rows[at] != nil {
			c.put(at, w.Value)
		}
	}
	c.stamp = stamp
}

func (c *cache) put(at place, value []byte) *cachedRow {
	const overhead = 128
	row := c.rows[at]
	if row == nil {
		row = &cachedRow{}
		c.rows[at] = row
		c.size += len(at.key) + overhead
	}
	c.size += len(value) - len(row.value)
	row.value = value
	return row
}

// cached is an update's snapshot.
type cached struct {
	snapshot
	*cache
}

func (c cached) Get(t store.Table, key string) ([]byte, error) {
	row := c.rows[place{t, key}]
	if row == nil {
		value, err := c.snapshot.Get(t, key)
		if err != nil || c.size > maxCached {
			return value, err
		}
		row = c.put(place{t, key}, value)
	}
	if row.read != c.round {
		row.read, row.readBefore = c.round, row.read
	}
	return row.value, nil
}
