package fleet

import (
	"fmt"
	"testing"

	"kept/host/testbed"
)

func TestPostgresRestartsUnderLoad(t *testing.T) {
	t.Parallel()
	server, ntfy := testbed.StartPostgres(t), testbed.StartNtfy(t)
	f := newFleet(t, server, 2, fmt.Sprintf("alert = [%q]", ntfy.URL))
	f.daemons[0].Race = true
	f.daemons[0].Restart(t)

	l := startLoad(t, f, "")
	l.waitProgress(t)
	server.Crash()
	l.waitMore(t, 20, "answers of CASEHUB_UNAVAILABLE", func() int { return l.unavailable })
	_, err := f.daemons[1].MCP(t).Try(t.Context(), "casehub_commit", object{"agentId": "main", "task": "x"})
	refused(t, err, "CASEHUB_UNAVAILABLE")
	ntfy.WaitMessage(t, "cannot write its ledger")

	server.Start(t)
	ntfy.WaitMessage(t, "works again")
	l.waitProgress(t)
	l.stop()
	equal(t, "gaps", testbed.SQL(t, f.url, "SELECT count(*) FROM kept.entries WHERE kind = 'gap'"), "0")
	l.check(t, f.daemons[0])
	equal(t, "gateways in SQL", testbed.SQL(t, f.url, "SELECT count(*) FROM kept.fleet WHERE site = 'load'"), fmt.Sprint(len(f.daemons)))
	t.Logf("%d acknowledged commitments, %d answers of CASEHUB_UNAVAILABLE", len(l.promised), l.unavailable)
}
