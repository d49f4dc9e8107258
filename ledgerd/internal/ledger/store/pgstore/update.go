package pgstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"kept/ledgerd/internal/ledger/store"
)

const (
	// takeLock queues fairly, which a lock on a row does not. The number spells "kept".
	takeLock = "SELECT pg_advisory_xact_lock(1801810036)"
	// limitIdling has the server end a process that froze while it held the lock, before the others give up.
	limitIdling = "SET LOCAL idle_in_transaction_session_timeout = '5s'"
)

// ErrInDoubt means that the answer to a commit was lost: all of the update is stored, or none of it.
var ErrInDoubt = errors.New("the connection to PostgreSQL was lost during the commit, so the change may or may not be stored")

// Update implements [store.Backend]. It takes two round trips, and one for each read that the cache lacks.
func (s *Store) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	return within(ctx, s.writer, func(conn *pgx.Conn) error {
		stamp, err := lock(ctx, conn)
		if err != nil {
			return err
		}
		locked := snapshot{ctx, conn}
		if err := s.cache.begin(locked, stamp); err != nil {
			return err
		}
		writes, err := decide(cached{locked, &s.cache})
		if err != nil || len(writes) == 0 {
			return err
		}
		stamp = rand.Text()
		if err := s.commit(ctx, conn, writes, stamp); err != nil {
			return err
		}
		s.cache.committed(writes, stamp)
		return nil
	})
}

// lock begins an update. Under READ COMMITTED each statement after the lock sees every earlier update,
// whereas a snapshot would date from before the wait.
func lock(ctx context.Context, conn *pgx.Conn) (stamp string, err error) {
	var batch pgx.Batch
	var version int
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	batch.Queue(limitIdling)
	batch.Queue(takeLock)
	batch.Queue("SELECT version, stamp FROM kept.store").QueryRow(func(row pgx.Row) error { return row.Scan(&version, &stamp) })
	if err := send(ctx, conn, &batch); err != nil {
		return "", unanswered(err)
	}
	return stamp, understood(version)
}

func (s *Store) commit(ctx context.Context, conn *pgx.Conn, writes []store.Write, stamp string) error {
	batch := batchOf(writes)
	batch.Queue("UPDATE kept.store SET stamp = $1", stamp)
	batch.Queue("SELECT pg_notify('"+channel+"', $1)", s.id)
	batch.Queue("COMMIT")
	err := send(ctx, conn, batch)
	// Only an ERROR proves a rollback. A FATAL can come after the commit's record was written.
	if refused, ok := errors.AsType[*pgconn.PgError](err); err == nil || (ok && refused.SeverityUnlocalized == "ERROR") {
		return err
	}
	return fmt.Errorf("%w: %w", ErrInDoubt, err)
}

// batchOf makes the last write of each key, with two statements for each table at most.
func batchOf(writes []store.Write) *pgx.Batch {
	tables := map[store.Table]map[string][]byte{}
	for _, w := range writes {
		if tables[w.Table] == nil {
			tables[w.Table] = map[string][]byte{}
		}
		tables[w.Table][w.Key] = w.Value
	}
	batch := &pgx.Batch{}
	for t, rows := range tables {
		queueWrites(batch, t, rows)
	}
	return batch
}

func queueWrites(batch *pgx.Batch, t store.Table, rows map[string][]byte) {
	var deleted, keys, values []string
	for _, key := range slices.Sorted(maps.Keys(rows)) { // so that entries lie on disk in order
		if rows[key] == nil {
			deleted = append(deleted, key)
		} else {
			keys, values = append(keys, key), append(values, string(rows[key]))
		}
	}
	if deleted != nil {
		batch.Queue("DELETE FROM "+relation(t)+" WHERE key = ANY($1)", deleted)
	}
	if keys != nil {
		batch.Queue("INSERT INTO "+relation(t)+" (key, value) SELECT unnest($1::text[]), unnest($2::text[])::json "+
			"ON CONFLICT (key) DO UPDATE SET value = excluded.value", keys, values)
	}
}
