package fleet

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/guest/wire"
	"kept/host/testbed"
)

func TestMigration(t *testing.T) {
	server := testbed.StartPostgres(t)
	f := &fleet{url: server.NewDatabase(t)}
	d := testbed.NewDaemon(t, "# mine\nstore = ''\n[[queue]]\nname = 'billing'")
	d.Start(t)
	f.daemons = append(f.daemons, d)
	token := f.token(t, "office")
	office := testbed.Connect(t, d.URL, token)
	const task = "pay \x00 \\u0000 <é😀>'; -- the rent"
	kept := office.Call(t, "casehub_commit", object{"agentId": "main", "task": task})["commitmentId"].(string)
	office.Call(t, "casehub_done", object{"agentId": "main"})
	owed := office.Call(t, "casehub_commit", object{"agentId": "main", "task": "post the letter"})["commitmentId"].(string)
	batch := wire.Batch{Protocol: wire.Protocol, Gateway: "g", Boot: "b", Events: turn(0, 500)} // more than the copy sends at once
	testbed.Check(t, post(t.Context(), d.URL+wire.BatchPath, token, batch, &wire.Ack{}))
	receipt, backup, export := filepath.Join(t.TempDir(), "receipt"), filepath.Join(t.TempDir(), "backup"), d.Run(t, "export")
	testbed.Check(t, os.WriteFile(receipt, []byte(d.Run(t, "receipt", kept)), 0o600))

	fails(t, d.Command(t, "migrate", f.url), "the daemon is running")
	d.Stop(t)
	fails(t, d.Command(t, "migrate", "db.example.com"), "give the database as a URL")
	fails(t, d.Command(t, "serve", "--store", f.url), "ledgerd migrate")
	fails(t, d.Command(t, "migrate", newFleet(t, server, 1, "").url), "already holds a ledger")

	var moved struct{ Root, Replaced string }
	d.JSON(t, &moved, "migrate", f.url)
	// As if it had been killed after the copy.
	testbed.Check(t, os.Rename(filepath.Join(moved.Replaced, "store"), filepath.Join(d.Dir, "store")))
	d.JSON(t, &moved, "migrate", f.url)
	fails(t, d.Command(t, "migrate", f.url), "no embedded ledger")

	d.Start(t)
	second := f.join(t)
	equal(t, "the export, which holds the signed root", second.Run(t, "export") == export, true)
	equal(t, "the root that migrate reported is in it", strings.Contains(export, moved.Root), true)
	second.Run(t, "verify", receipt)
	equal(t, "task", second.Commitment(t, kept).Task, d.Commitment(t, kept).Task)

	entries := len(d.Entries(t))
	testbed.Check(t, post(t.Context(), second.URL+wire.BatchPath, token, batch, &wire.Ack{}))
	equal(t, "entries after an old batch is sent again", len(d.Entries(t)), entries)
	testbed.Connect(t, second.URL, token).Call(t, "casehub_done", object{"agentId": "main", "commitmentId": owed})
	const query = "SELECT state, task FROM kept.work WHERE origin = 'self' ORDER BY opened_at DESC LIMIT 1"
	equal(t, "in SQL", testbed.SQL(t, f.url, query), "FULFILLED|post the letter")
	const everyColumn = `SELECT count(*) FROM kept.work WHERE state = 'FULFILLED' AND obligor = 'main@office' AND requester = obligor AND
		task = 'post the letter' AND conversation = 'agent:main:main' AND verdict = 'unknown' AND
		deadline = first_deadline AND opened_at <= closed_at`
	equal(t, "rows with every column right", testbed.SQL(t, f.url, everyColumn), "1")
	d.Run(t, "erase", owed, "--yes")
	equal(t, "in SQL once erased", testbed.SQL(t, f.url, query), "FULFILLED|")
	second.Run(t, "verify")

	t.Run("a fleet's backup is restored by way of Badger", func(t *testing.T) {
		d.Run(t, "backup", backup)
		restored, url := testbed.NewDaemon(t, ""), server.NewDatabase(t)
		restored.Run(t, "restore", backup)
		restored.Run(t, "migrate", url)
		restored.Start(t)
		restored.Run(t, "verify", receipt)
		equal(t, "commitments", testbed.SQL(t, url, "SELECT count(*) FROM kept.work"), "3")
	})
}
