package pgstore

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

func lostCommit(t *testing.T, server *testbed.Postgres) {
	network := startRelay(t, server, server.NewDatabase(t))
	s := open(t, network.url)
	countsTo(t, s, 1)
	network.loseCommit.Store(true)
	if _, err := increment(t, s, "n"); !errors.Is(err, ErrInDoubt) {
		t.Fatalf("got %v, want a commit in doubt", err)
	}
	countsTo(t, s, 3) // it was stored, and the cache did not hide that
}

func refusedCommit(t *testing.T, server *testbed.Postgres) {
	s := open(t, server.NewDatabase(t))
	countsTo(t, s, 1)
	if err := write(t, s, row(store.Counters, "n", "50"), row(store.Meta, "bad", "{")); err == nil || errors.Is(err, ErrInDoubt) {
		t.Fatalf("got %v, want a plain refusal", err)
	}
	countsTo(t, s, 2)
}

func frozenHolder(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t)
	frozen, other := open(t, url), open(t, url)
	err := store.Update(t.Context(), frozen, func(tx *store.Tx) error {
		tx.Put(store.Counters, "n", 50)
		countsTo(t, other, 1)
		return nil
	})
	if err == nil {
		t.Fatal("it committed after it had lost the lock")
	}
	countsTo(t, frozen, 2)
}

func hungServer(t *testing.T, server *testbed.Postgres) {
	network := startRelay(t, server, server.NewDatabase(t))
	s := open(t, network.url)
	countsTo(t, s, 1)
	network.stall.Lock()
	failures := make(chan error, 3)
	go func() { failures <- s.Check(t.Context()) }()
	go func() { failures <- s.View(t.Context(), func(store.Snapshot) error { return nil }) }()
	go func() { failures <- write(t, s, row(store.Counters, "n", "50")) }()
	for range cap(failures) {
		failsWith(t, <-failures, "PostgreSQL")
	}
	network.stall.Unlock()
	countsTo(t, s, 2)
}

func wholeImport(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t)
	src, dst := open(t, server.NewDatabase(t)), open(t, url)
	testbed.Check(t, write(t, src, row(store.Texts, "sent first", `"`+strings.Repeat("x", 1<<20)+`"`), row(store.Meta, "head", "1")))
	testbed.SQL(t, url, "ALTER TABLE kept.meta ADD CONSTRAINT obstacle CHECK (false)")
	failsWith(t, dst.Import(t.Context(), src), "obstacle")
	selects(t, url, "SELECT count(*) FROM kept.texts", "0")

	testbed.SQL(t, url, "ALTER TABLE kept.meta DROP CONSTRAINT obstacle")
	testbed.Check(t, dst.Import(t.Context(), src))
	selects(t, url, "SELECT t.key, m.key FROM kept.texts t, kept.meta m", "sent first|head")
	failsWith(t, dst.Import(t.Context(), src), ErrOccupied.Error())
}

func roundTrips(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t)
	network := startRelay(t, server, url)
	s, other := open(t, network.url), open(t, url)
	// The fewest of several, since a connection is pinged after a pause, and a statement is first prepared.
	fewest := func(before func()) int64 {
		var trips []int64
		for range 10 {
			before()
			start := network.trips.Load()
			_, err := increment(t, s, "n", "a", "b", "c", "d", "e")
			testbed.Check(t, err)
			trips = append(trips, network.trips.Load()-start)
		}
		return slices.Min(trips)
	}
	if got := fewest(func() {}); got != 2 {
		t.Errorf("alone, six reads and writes took %d round trips, want 2", got)
	}
	if got := fewest(func() { testbed.Check(t, write(t, other, row(store.Counters, "n", "100"))) }); got != 3 {
		t.Errorf("after another's update they took %d round trips, want 3", got)
	}
	countsTo(t, s, 102)
}

func scrubWaits(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t)
	s := open(t, url)
	testbed.Check(t, write(t, s, row(store.Texts, "ref", `"secret"`)))
	scrubbed := make(chan error, 1)
	testbed.Check(t, store.View(t.Context(), s, func(older *store.Tx) error {
		older.Raw(store.Meta, "anything")
		testbed.Check(t, write(t, s, store.Write{Table: store.Texts, Row: store.Row{Key: "ref"}}))
		go func() { scrubbed <- s.Scrub(t.Context()) }()
		testbed.Wait(t, "the scrub to see the older snapshot", func() bool {
			return testbed.SQL(t, url, "SELECT count(*) FROM pg_stat_activity WHERE query LIKE '%age(backend' || '_xmin)%'") == "1"
		})
		if got := string(older.Raw(store.Texts, "ref")); got != `"secret"` {
			t.Errorf("the older snapshot reads %q", got)
		}
		return nil
	}))
	testbed.Check(t, <-scrubbed)
	selects(t, url, "SELECT pg_relation_size('kept.texts')", "0")
}

func serverCrash(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t) + "&synchronous_commit=off" // which the store must overrule
	watcher, writer := open(t, url), open(t, url)
	var changes atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { watcher.Watch(ctx, func() { changes.Add(1) }) })
	defer watching.Wait()
	defer stop()
	hears := func(what string, n int64) {
		testbed.Wait(t, what, func() bool { return changes.Load() == n })
	}
	hears("watching to start", 1)
	countsTo(t, watcher, 1) // its own is no news
	countsTo(t, writer, 2)
	hears("the other's update", 2)

	countsTo(t, watcher, 3)
	server.Crash()
	if _, err := increment(t, writer, "n"); err == nil || writer.Check(t.Context()) == nil {
		t.Error("the store works without its server")
	}
	server.Start(t)
	hears("watching to resume", 3)
	countsTo(t, writer, 4)
	hears("the other's next update", 4)
}
