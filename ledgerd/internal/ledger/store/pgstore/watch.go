package pgstore

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// channel carries the id of each process that commits.
const channel = "kept"

// Watch implements [store.Backend]. It also calls changed each time that it starts to listen, since
// PostgreSQL keeps no notification for a session that was away.
func (s *Store) Watch(ctx context.Context, changed func()) {
	for {
		s.listen(ctx, changed)
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

// listen returns when its connection fails. Reporting that is left to [Store.Check].
func (s *Store) listen(ctx context.Context, changed func()) {
	conn, err := pgx.ConnectConfig(ctx, s.readers.Config().ConnConfig)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	if exec(ctx, conn, "LISTEN "+channel) != nil {
		return
	}
	changed()
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		if notification.Payload != s.id {
			changed()
		}
	}
}

// Watchers counts the daemons that are serving this database.
func (s *Store) Watchers(ctx context.Context) (n int, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	const listening = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN " + channel + "'"
	err = s.readers.QueryRow(ctx, listening).Scan(&n)
	return n, err
}
