// Package pgstore is the shared [store.Backend]: the schema "kept" of a PostgreSQL database, which any
// number of processes may open.
//
// One advisory lock makes updates serial across them, and NOTIFY tells each of the others' commits. No call
// waits for the server without limit, and a store whose server went away works again when it is back.
package pgstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// patience bounds one exchange with the server.
const patience = 10 * time.Second

// session is run on each new connection.
//
// A commit must be durable whatever the server's default. The keepalives end the session, and so free the
// lock, of a machine that has vanished. Every query is a walk along a primary key, and must stay one when it
// was planned on a table that was still small.
const session = `
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
	SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 1; SET tcp_user_timeout = '10s';
	SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off`

// Store is one process's hold on the database.
type Store struct {
	id      string // tells this process's notifications from the others'
	readers *pgxpool.Pool
	bulk    *pgxpool.Pool // for long reads, so that they starve no short one
	writer  *pgxpool.Pool // of one connection, so that no reader can starve an update
	cache   cache         // belongs to whoever holds that connection
}

// Open connects to the database at url, and makes or upgrades its schema. A schema from a newer release is
// refused and left as it is.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err // pgx leaves the password out
	}
	config.ConnConfig.ConnectTimeout = patience
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"
	config.ConnConfig.RuntimeParams["application_name"] = "ledgerd"
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, err := conn.Exec(ctx, session)
		return err
	}
	if err := migrate(ctx, config.ConnConfig); err != nil {
		return nil, fmt.Errorf("opening the PostgreSQL store: %w", err)
	}
	single := config.Copy()
	single.MinConns, single.MinIdleConns, single.MaxConns = 0, 0, 1

	s := &Store{id: rand.Text()}
	if s.readers, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if s.writer, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), single); err != nil {
		s.readers.Close()
		return nil, err
	}
	long := config.Copy()
	long.MinConns, long.MinIdleConns = 0, 0
	if s.bulk, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), long); err != nil {
		s.readers.Close()
		s.writer.Close()
		return nil, err
	}
	return s, nil
}

// Check implements [store.Backend].
func (s *Store) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var version int
	var readOnly bool
	err := s.readers.QueryRow(ctx, "SELECT version, current_setting('transaction_read_only')::boolean FROM kept.store").Scan(&version, &readOnly)
	switch {
	case err != nil:
		return unanswered(err)
	case readOnly:
		return errors.New("the PostgreSQL database is read-only; the store's URL must lead to the primary")
	}
	return understood(version)
}

// Close implements [store.Backend].
func (s *Store) Close() error {
	s.writer.Close()
	s.readers.Close()
	s.bulk.Close()
	return nil
}

// within runs use on a connection, and rolls back whatever transaction it leaves open.
func within(ctx context.Context, pool *pgxpool.Pool, use func(*pgx.Conn) error) error {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := pool.Acquire(waiting)
	if err != nil {
		return unanswered(err)
	}
	defer conn.Release()
	defer func() {
		if conn.Conn().PgConn().TxStatus() != 'I' {
			_ = exec(context.WithoutCancel(ctx), conn.Conn(), "ROLLBACK") // if it fails, Release closes the connection
		}
	}()
	return use(conn.Conn())
}

func unanswered(err error) error {
	return fmt.Errorf("PostgreSQL does not answer: %w", err)
}

func exec(ctx context.Context, conn *pgx.Conn, statements string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := conn.Exec(ctx, statements)
	return err
}

// send runs a batch in one round trip.
func send(ctx context.Context, conn *pgx.Conn, batch *pgx.Batch) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return conn.SendBatch(ctx, batch).Close()
}
