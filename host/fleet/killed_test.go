package fleet

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
)

func TestDaemonKilledUnderLoad(t *testing.T) {
	f := newFleet(t, testbed.StartPostgres(t), 2, "grace = '2s'\nwakes_per_day = 100000")
	doomed, survivor := f.daemons[0], f.daemons[1]
	l := startLoad(t, f, "in 1 second")
	wakes := pollBoth(t, f, l.token)
	// Each daemon acts only after it has waited for the gateways, so both are at it once both have logged one.
	testbed.Wait(t, "both daemons to expire something", func() bool {
		return strings.Contains(doomed.Output(), "commitment expired") && strings.Contains(survivor.Output(), "commitment expired")
	})
	doomed.Kill()
	l.waitProgress(t)
	l.stop()
	testbed.Wait(t, "every short deadline to expire", func() bool {
		return testbed.SQL(t, f.url, "SELECT count(*) FROM kept.work WHERE closed_at IS NULL AND deadline < now() + '10 minutes' AND origin = 'self'") == "0"
	})
	l.check(t, survivor)

	seen := map[string]map[string]int{}
	for _, e := range survivor.Entries(t) {
		if seen[e.Commitment] == nil {
			seen[e.Commitment] = map[string]int{}
		}
		seen[e.Commitment][e.Kind]++
		// The gateway of this test loses each wake-up, so another follows. But no two may be out at once.
		if n := seen[e.Commitment]; n["wake.sent"] > n["wake.dropped"]+1 {
			t.Errorf("%s has two wake-ups at once, after %v", e.Commitment, n)
		}
	}
	expired, woken := 0, 0
	for _, c := range survivor.Commitments(t) {
		if c.Origin != "self" || time.Until(c.Deadline) > 0 {
			continue
		}
		n := seen[c.ID]
		if c.State != "EXPIRED" || n["commitment.overdue"] != 1 || n["commitment.expired"] != 1 || n["alert.raised"] != 1 {
			t.Errorf("%s is %s after %v", c.ID, c.State, n)
		}
		expired, woken = expired+1, woken+n["wake.sent"]
	}
	for id, n := range wakes() {
		equal(t, "times that wake-up "+id+" was given out", n, 1)
	}
	if expired == 0 || woken == 0 {
		t.Error("nothing was put to the test")
	}
	t.Logf("%d acknowledged commitments; %d expired, %d of them woken", len(l.promised), expired, woken)
}

// pollBoth has one gateway ask every daemon for wake-ups. What it returns ends that, and counts them by id.
func pollBoth(t *testing.T, f *fleet, token string) func() map[string]int {
	ctx, cancel := context.WithCancel(t.Context())
	var polling sync.WaitGroup
	var mu sync.Mutex
	given := map[string]int{}
	for _, d := range f.daemons {
		polling.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
				var orders wire.Orders
				_ = post(ctx, d.URL+wire.PollPath, token, wire.Ping{Protocol: wire.Protocol, Gateway: "polling", Boot: "1", Agents: []string{"main"}}, &orders)
				mu.Lock()
				for _, wake := range orders.Wakes {
					given[wake.ID]++
				}
				mu.Unlock()
			}
		})
	}
	return func() map[string]int {
		cancel()
		polling.Wait()
		return given
	}
}

func TestAlertOutlivesItsSender(t *testing.T) {
	t.Parallel() // it waits for a lease to end
	var mu sync.Mutex
	var taken []string
	var requests atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		if requests.Add(1) == 1 {
			<-r.Context().Done()
			return
		}
		mu.Lock()
		defer mu.Unlock()
		taken = append(taken, string(text))
	}))
	t.Cleanup(receiver.Close)
	f := newFleet(t, testbed.StartPostgres(t), 1, fmt.Sprintf("grace = '0s'\nalert = ['generic+%s']", receiver.URL))
	sender := f.daemons[0]
	sender.Run(t, "ask", "main", "water the plants", "--due", "in 1 second")
	testbed.Wait(t, "the first daemon to be sending", func() bool { return requests.Load() == 1 })
	sender.Kill()
	f.join(t)
	heir := f.join(t)

	testbed.Wait(t, "the outbox to empty", func() bool { return strings.Contains(heir.Run(t, "status"), ": 0 undelivered") })
	mu.Lock()
	defer mu.Unlock()
	if len(taken) != 1 || !strings.Contains(taken[0], "water the plants") {
		t.Errorf("the two other daemons sent %q, want the alert once", taken)
	}
}
