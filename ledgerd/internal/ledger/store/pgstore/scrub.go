package pgstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"kept/ledgerd/internal/ledger/store"
)

// scrubbed is kept.texts, the only table with free text, and the tables that hold or held a conversation's name.
var scrubbed = []store.Table{
	store.Texts, store.Commitments, store.Turns, store.Jobs, store.Cases, store.Lists, store.Counters, store.Announcements,
}

// Scrub implements [store.Backend] by writing the scrubbed tables again, one by one. Reads and updates of a table
// wait meanwhile. The server's write-ahead log, its archives and backups are out of reach.
func (s *Store) Scrub(ctx context.Context, also ...store.Table) error {
	return within(ctx, s.bulk, func(conn *pgx.Conn) error {
		if err := outliveSnapshots(ctx, conn); err != nil {
			return err
		}
		// VACUUM FULL would do the same, but only warns when it may not. Everyone queues behind a waiting
		// CLUSTER, so it must not wait long.
		for _, t := range slices.Concat(scrubbed, also) {
			if _, err := conn.Exec(ctx, fmt.Sprintf("SET LOCAL lock_timeout = '500ms'; CLUSTER kept.%s USING %[1]s_pkey", t)); err != nil {
				return fmt.Errorf("rewriting kept.%s: %w", t, err)
			}
		}
		return nil
	})
}

// olderSnapshots counts the sessions that may still see what was deleted before transaction $1. This session
// counts too: its own snapshot reaches back to the oldest transaction that writes in any database.
const olderSnapshots = `
	SELECT count(*) FROM pg_stat_activity
	WHERE (datname = current_database() OR datid IS NULL) AND age(backend_xmin) > age($1::text::xid8::xid)`

// outliveSnapshots waits until nobody can see the rows deleted so far, since a rewrite keeps those that anyone can.
func outliveSnapshots(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	var now string
	if err := conn.QueryRow(ctx, "SELECT pg_snapshot_xmax(pg_current_snapshot())::text").Scan(&now); err != nil {
		return err
	}
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		var older int
		if err := conn.QueryRow(ctx, olderSnapshots, now).Scan(&older); err != nil || older == 0 {
			return err
		}
		if time.Since(start) > patience {
			return errors.New("a transaction that began before the deletion is still open in PostgreSQL; pg_stat_activity shows it")
		}
	}
}
