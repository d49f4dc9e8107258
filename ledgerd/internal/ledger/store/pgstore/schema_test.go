package pgstore

import (
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

func startTogether(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t)
	var starting sync.WaitGroup
	for range 4 {
		starting.Go(func() {
			if s, err := Open(t.Context(), url); err != nil || s.Close() != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	selects(t, url, "SELECT version FROM kept.store", strconv.Itoa(len(migrations)))
}

func olderSchema(t *testing.T, server *testbed.Postgres) {
	const leaf = `{"v":1,"seq":7,"at":"2026-03-01T10:00:00.5Z","kind":"commitment.opened"}`
	url := server.NewDatabase(t)
	first, err := migrationFiles.ReadFile(migrations[0])
	testbed.Check(t, err)
	testbed.SQL(t, url, string(first)+"INSERT INTO kept.entries VALUES ('7', '"+leaf+"')")
	open(t, url)
	selects(t, url, "SELECT seq, at AT TIME ZONE 'UTC', kind, value FROM kept.entries", "7|2026-03-01 10:00:00.5|commitment.opened|"+leaf)
}

func newerSchema(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t)
	running := open(t, url)
	countsTo(t, running, 1)
	testbed.SQL(t, url, "UPDATE kept.store SET version = 99")
	const state = "SELECT s.xmin, s.*, c.* FROM kept.store s, kept.counters c"
	before := testbed.SQL(t, url, state)

	const want = "schema 99, from a newer ledgerd"
	_, err := Open(t.Context(), url)
	failsWith(t, err, want)
	_, err = increment(t, running, "n")
	failsWith(t, err, want)
	failsWith(t, running.Check(t.Context()), want)
	selects(t, url, state, before)
}

func unfitDatabase(t *testing.T, server *testbed.Postgres) {
	_, err := Open(t.Context(), server.NewDatabase(t, "ENCODING LATIN1"))
	failsWith(t, err, "encoded in LATIN1")

	url := server.NewDatabase(t)
	open(t, url)
	failsWith(t, open(t, url+"&default_transaction_read_only=on").Check(t.Context()), "read-only")

	for _, wrong := range []string{strings.Replace(url, "@", ":hunter2@", 1) + "&port=x", "postgres://nobody:hunter2@" + server.Addr + "/none"} {
		if _, err := Open(t.Context(), wrong); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want an error without the password", err)
		}
	}
}

func textsInSQL(t *testing.T, server *testbed.Postgres) {
	url := server.NewDatabase(t)
	text, err := json.Marshal(map[string]string{"words": "a \x00 b \\u0000 \\\x00 \"é\" <😀>"})
	testbed.Check(t, err)
	testbed.Check(t, write(t, open(t, url), row(store.Texts, "ref", string(text)),
		row(store.Commitments, "id", `{"holder":{"agent":"main"},"terms":{"task":"ref"},"due":{"at":"9999-12-31T23:59:59Z"}}`)))
	selects(t, url, "SELECT id, obligor, extract(year FROM deadline AT TIME ZONE 'UTC'), task FROM kept.work",
		"id|main|9999|a \ufffd b \\u0000 \\\ufffd \"é\" <😀>")
}
