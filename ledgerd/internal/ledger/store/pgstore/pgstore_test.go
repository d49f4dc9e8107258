package pgstore

import (
	"strings"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

// What all backends must do is tested in package store. These share a server, one after another.
func TestOnOneServer(t *testing.T) {
	server := testbed.StartPostgres(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *testbed.Postgres)
	}{
		{"daemons that start together make one schema", startTogether},
		{"an older schema is upgraded", olderSchema},
		{"a newer schema is refused untouched", newerSchema},
		{"an unfit database is refused", unfitDatabase},
		{"texts read in SQL as they were written", textsInSQL},
		{"a lost answer to a commit is no success", lostCommit},
		{"a refused commit leaves no trace", refusedCommit},
		{"a frozen holder loses the lock", frozenHolder},
		{"a server that hangs is given up on", hungServer},
		{"an import is all or nothing", wholeImport},
		{"rows read again cost no round trip", roundTrips},
		{"a scrub waits for older snapshots", scrubWaits},
		{"a crash loses nothing and watching resumes", serverCrash},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, server) })
	}
}

func open(t testing.TB, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url)
	testbed.Check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// increment adds one to each counter, and returns the first one's new value.
func increment(t *testing.T, s *Store, counters ...string) (first int, err error) {
	err = store.Update(t.Context(), s, func(tx *store.Tx) error {
		for _, key := range counters {
			n, _ := store.Get[int](tx, store.Counters, key)
			tx.Put(store.Counters, key, n+1)
		}
		first, _ = store.Get[int](tx, store.Counters, counters[0])
		return nil
	})
	return first, err
}

func countsTo(t *testing.T, s *Store, want int) {
	t.Helper()
	if got, err := increment(t, s, "n"); err != nil || got != want {
		t.Fatalf("counted to %d (%v), want %d", got, err, want)
	}
}

func write(t *testing.T, s *Store, writes ...store.Write) error {
	return s.Update(t.Context(), func(store.Snapshot) ([]store.Write, error) { return writes, nil })
}

func row(t store.Table, key, value string) store.Write {
	return store.Write{Table: t, Row: store.Row{Key: key, Value: []byte(value)}}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func selects(t *testing.T, url, query, want string) {
	t.Helper()
	if got := testbed.SQL(t, url, query); got != want {
		t.Errorf("%s gave %q, want %q", query, got, want)
	}
}
