package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dgraph-io/badger/v4"

	"kept/host/testbed"
)

func commit(t testbed.T) {
	d := startDaemon(t)
	file, err := os.OpenFile(filepath.Join(t.TempDir(), "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	testbed.Check(t, err)
	defer file.Close()
	db, err := badger.Open(badger.DefaultOptions(t.TempDir()).WithSyncWrites(true).WithLogger(nil))
	testbed.Check(t, err)
	defer db.Close()
	p50 := alternate(3000,
		timed(func() {
			d.call("/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"casehub_commit","arguments":{"agentId":"main","task":"send the invoice"}}}`)
		}),
		timed(func() { d.call("/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping"}`) }),
		timed(func() {
			_, err := file.Write(make([]byte, entryBytes))
			testbed.Check(t, err)
			testbed.Check(t, file.Sync())
		}),
		timed(func() {
			testbed.Check(t, db.Update(func(txn *badger.Txn) error { return txn.Set([]byte(rand.Text()), make([]byte, entryBytes)) }))
		}))
	compare("Badger's own synced write of one row, likewise", "ms", p50[3], p50[2], forInformation)
	compare("casehub_commit less a ping, p50 / an append and fsync", "ms", p50[0]-p50[1], p50[2], atMost(2.5))
}

func watchdog(t testbed.T) {
	const live, due, window = 100_000, 2000, 20 * time.Second
	d := startDaemon(t)
	open := func(i int, deadline time.Time) string {
		return d.promise(fmt.Sprintf(`{"agentId":"agent%d","task":"work","deadline":%q}`, i%20, deadline.Format(time.RFC3339Nano)))
	}
	each(live-due, 32, func(i int) { open(i, time.Now().Add(time.Hour+time.Duration(i)*time.Second)) })
	first := time.Now().Add(10 * time.Second).Truncate(time.Millisecond)
	deadline := func(i int) time.Time { return first.Add(window * time.Duration(i) / due) }
	ids := make([]string, due)
	each(due, 32, func(i int) { ids[i] = open(i, deadline(i)) })
	if time.Now().After(first) {
		t.Fatalf("the machine is too busy: deadlines passed while they were being set")
	}
	// Lateness ends when a client has the entry, so it includes the sync and the wait of the long poll.
	var lateness []float64
	for after := live; len(lateness) < due; {
		var page struct {
			Through int
			Entries []struct{ Commitment string }
		}
		testbed.Check(t, json.Unmarshal(d.call(fmt.Sprintf("/v1/log?kind=commitment.overdue&wait=true&limit=1000&after=%d", after), ""), &page))
		for _, e := range page.Entries {
			lateness = append(lateness, milliseconds(time.Since(deadline(slices.Index(ids, e.Commitment)))))
		}
		after = page.Through
	}
	state("the watchdog's lateness, p99, with 100,000 live", "ms", quantile(lateness, 0.99), atMost(100))
}
