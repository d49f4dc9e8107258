//go:build matrix

package fleet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// The gateway is real, and is set up as docs/fleet.md says: its own token, and a daemon elsewhere over TLS.
func TestAGatewayOutlastsARestartOfPostgres(t *testing.T) {
	server, ntfy, gw := testbed.StartPostgres(t), testbed.StartNtfy(t), gateway.New(t)
	f := newFleet(t, server, 1, fmt.Sprintf("alert = [%q]", ntfy.URL))
	secure, cert := startTLS(t, fmt.Sprintf("store = %q\nkey_file = %q\n%s", f.url, filepath.Join(f.daemons[0].Dir, "signing.key"), f.settings))
	token := f.token(t, "office")
	gw.AddKept(t, secure, object{"baseUrl": secure.URL, "token": token})
	gw.Configure(t, object{"mcp": object{"servers": object{"kept": object{"headers": object{"Authorization": "Bearer " + token}}}}})
	gw.Env = append(gw.Env, "NODE_EXTRA_CA_CERTS="+cert)
	gw.Start(t)
	chat := gw.Direct("alice")
	commit := gateway.Kept("casehub_commit", object{"task": "pay the rent", "deadline": "in 8 hours"})
	chat.Ask(t, "Promise.", commit)
	const promised = "SELECT obligor, conversation FROM kept.work WHERE task = 'pay the rent'"
	equal(t, "the promise", testbed.SQL(t, f.url, promised), "main@office|"+chat.Session)

	server.Crash()
	ntfy.WaitMessage(t, "cannot write its ledger")
	const turns = 3
	chat = gw.Direct("bob")
	for range turns {
		equal(t, "the reply", chat.Ask(t, "Work.", gateway.Exec("true"), gateway.Say("Done.")), "Done.")
	}
	testbed.Wait(t, "the plugin to spool the turns", func() bool {
		spool, _ := os.ReadFile(filepath.Join(gw.StateDir, "kept", "spool.jsonl")) // it may not be there yet
		return strings.Count(string(spool), `"turn.completed"`) >= turns
	})

	server.Start(t)
	ntfy.WaitMessage(t, "works again")
	recorded := "SELECT kind, count(*), count(DISTINCT turn) FROM kept.log WHERE conversation = '" + chat.Session + "' AND kind ~ '^(turn|tool)' GROUP BY kind ORDER BY kind"
	testbed.Wait(t, "the spool to arrive", func() bool {
		return strings.Contains(testbed.SQL(t, f.url, recorded), fmt.Sprint("turn.completed|", turns))
	})
	equal(t, "the gateway's events", testbed.SQL(t, f.url, recorded),
		fmt.Sprintf("tool.completed|%[1]d|%[1]d\ntool.requested|%[1]d|%[1]d\nturn.completed|%[1]d|%[1]d\nturn.started|%[1]d|%[1]d", turns))
	equal(t, "gaps", testbed.SQL(t, f.url, "SELECT count(*) FROM kept.entries WHERE kind = 'gap'"), "0")
	equal(t, "the gateway in SQL", testbed.SQL(t, f.url, "SELECT count(*) FROM kept.fleet WHERE site = 'office'"), "1")
}
