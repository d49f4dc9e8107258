package pgstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// Scrub implements [store.Backend] by writing kept.texts again, the only table that holds free text. Reads and
// updates of texts wait for it. The server's write-ahead log, its archives and backups are out of reach.
func (s *Store) Scrub(ctx context.Context) error {
	return within(ctx, s.bulk, func(conn *pgx.Conn) error {
		if err := outliveSnapshots(ctx, conn); err != nil {
			return err
		}
		// VACUUM FULL would do the same, but only warns when it may not. Everyone queues behind a waiting
		// CLUSTER, so it must not wait long.
		if _, err := conn.Exec(ctx, "SET LOCAL lock_timeout = '500ms'; CLUSTER kept.texts USING texts_pkey"); err != nil {
			return fmt.Errorf("rewriting kept.texts: %w", err)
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
