package fleet

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
)

func health(t *testing.T, d *testbed.Daemon) int {
	status, _ := testbed.Do(t, d.Request(t, "", http.MethodGet, "/healthz", ""))
	return status
}

func TestADatabaseThatCannotCommitIsNotHealthy(t *testing.T) {
	t.Parallel()
	server := testbed.StartPostgres(t)
	for _, table := range []string{"store", "entries"} { // every commit fails; only those that add to the log do
		t.Run(table, func(t *testing.T) {
			ntfy := testbed.StartNtfy(t)
			f := newFleet(t, server, 1, fmt.Sprintf("grace = '0s'\nalert = [%q]", ntfy.URL))
			d := f.daemons[0]
			d.Run(t, "ask", "main", "water the plants", "--due", "in 2 seconds")
			testbed.SQL(
				t,
				f.url,
				`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'no space left on device'; END$$;
				CREATE CONSTRAINT TRIGGER refuse AFTER INSERT OR UPDATE ON kept.`+table+` INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`,
			)
			ntfy.WaitMessage(t, "no space left on device")
			ntfy.WaitMessage(t, "past its deadline")
			for range 10 {
				equal(t, "/healthz", health(t, d), http.StatusServiceUnavailable)
				time.Sleep(300 * time.Millisecond)
			}
			equal(t, "notices of the trouble", len(ntfy.Messages(t, "Kept cannot write")), 1)
			equal(t, "all-clears", len(ntfy.Messages(t, "works again")), 0)

			testbed.SQL(t, f.url, "DROP FUNCTION refuse CASCADE")
			ntfy.WaitMessage(t, "works again")
			ntfy.WaitMessage(t, "It was due")
			equal(t, "/healthz afterwards", health(t, d), http.StatusOK)
			d.Run(t, "verify")
		})
	}
}

func TestAFailoverToAStandbyThatIsBehind(t *testing.T) {
	t.Parallel()
	primary, ntfy := testbed.StartPostgres(t), testbed.StartNtfy(t)
	var down atomic.Bool
	target, err := url.Parse(ntfy.URL)
	testbed.Check(t, err)
	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: target.Host})
	door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(door.Close)
	f := newFleet(t, primary, 2, fmt.Sprintf("grace = '0s'\nalert = ['ntfy://%s/alerts?scheme=http']", door.Listener.Addr()))
	d := f.daemons[0]
	neglect := func(task string) { d.Run(t, "ask", "main", task, "--due", "in 1 second") }
	standby := primary.Standby(t)
	standby.Crash()

	neglect("told before the failover")
	ntfy.WaitMessage(t, "told before the failover")
	down.Store(true)
	neglect("raised and not yet told")
	testbed.Wait(t, "the alert to fail twice, by when the daemons hold it", func() bool {
		return testbed.SQL(t, f.url, "SELECT (value->>'failures')::int > 2 FROM kept.receivers") == "t"
	})
	equal(t, "the other daemon's health", health(t, f.daemons[1]), http.StatusOK)
	standby.TakeOver(t, primary)
	down.Store(false)

	ntfy.WaitMessage(t, "has lost its latest records")
	ntfy.WaitMessage(t, "raised and not yet told")
	testbed.Wait(
		t,
		"both daemons to be healthy",
		func() bool { return health(t, d) == http.StatusOK && health(t, f.daemons[1]) == http.StatusOK },
	)
	neglect("after the failover")
	ntfy.WaitMessage(t, "after the failover")
	equal(t, "seams", testbed.SQL(t, f.url, "SELECT count(*) FROM kept.entries WHERE kind = 'ledger.restored'"), "1")
	equal(t, "messages about the salvaged alert", len(ntfy.Messages(t, "raised and not yet told")), 1)
	d.Run(t, "verify")
	d.Restart(t)
}

const fewReaders = "&pool_max_conns=4"

func TestSlowExportsStarveNoOtherRead(t *testing.T) {
	t.Parallel()
	f := &fleet{url: testbed.StartPostgres(t).NewDatabase(t) + fewReaders}
	d := f.join(t)
	token := d.AgentToken(t)
	for i := range 700 {
		var answer object
		task := object{"agentId": "ann", "task": fmt.Sprint(i, strings.Repeat("x", 16_000))}
		testbed.Check(t, post(t.Context(), d.URL+"/openclaw/plugin/commit", token, task, &answer))
	}
	var exports []func() []byte
	for range 4 {
		exports = append(exports, d.StalledExport(t))
	}
	var injection wire.Context
	testbed.Check(t, post(t.Context(), d.URL+wire.ContextPath, token, wire.ContextQuery{Agent: "main"}, &injection))
	equal(t, "/healthz", health(t, d), http.StatusOK)
	const open = "SELECT count(*) >= 4 FROM pg_stat_activity WHERE state = 'idle in transaction'"
	equal(t, "the exports are still open", testbed.SQL(t, strings.TrimSuffix(f.url, fewReaders), open), "t")
	for _, finish := range exports {
		finish()
	}
}

func TestAcceptLossDoesNotRekeyALiveFleet(t *testing.T) {
	t.Parallel()
	f := newFleet(t, testbed.StartPostgres(t), 1, "")
	testbed.Wait(t, "the daemon to listen", func() bool {
		return testbed.SQL(t, f.url, "SELECT count(*) FROM pg_stat_activity WHERE query = 'LISTEN kept'") == "1"
	})
	keyless := testbed.NewDaemon(t, fmt.Sprintf("store = %q", f.url))
	fails(t, keyless.Command(t, "serve", "--accept-loss"), "its key is not lost")
	f.daemons[0].Restart(t)
	f.daemons[0].Run(t, "verify")

	f.daemons[0].Stop(t)
	testbed.Wait(t, "its session to end", func() bool {
		return testbed.SQL(t, f.url, "SELECT count(*) FROM pg_stat_activity WHERE query = 'LISTEN kept'") == "0"
	})
	keyless.Start(t, "--accept-loss")
}
