package fleet

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/host/testbed"
)

// A client makes requests to one daemon. Each returns how many units of work were acknowledged.
type client func(b *testing.B, url, token string) (request func() (int, error))

// promiser commits and says done: two calls, each one entry.
func promiser(b *testing.B, url, token string) func() (int, error) {
	return func() (int, error) {
		var made struct{ CommitmentID string }
		if err := post(b.Context(), url+"/openclaw/plugin/commit", token, object{"agentId": "main", "task": "send the invoice"}, &made); err != nil {
			return 0, err
		}
		return 2, post(b.Context(), url+"/openclaw/plugin/done", token, object{"agentId": "main", "commitmentId": made.CommitmentID}, &object{})
	}
}

// reporter sends a five-tool turn, twelve events, as one batch.
func reporter(b *testing.B, url, token string) func() (int, error) {
	batch, ack := wire.Batch{Gateway: uuid.NewString(), Boot: uuid.NewString()}, wire.Ack{}
	return func() (int, error) {
		batch.Events = turn(ack.Through, 5)
		return len(batch.Events), post(b.Context(), url+wire.BatchPath, token, batch, &ack)
	}
}

func idle(ctx context.Context, url, token string) {
	ping := wire.Ping{Gateway: uuid.NewString(), Boot: uuid.NewString(), Agents: []string{"idle"}}
	for post(ctx, url+wire.PollPath, token, ping, &wire.Orders{}) == nil {
	}
}

// BenchmarkThroughput gives the figures of docs/fleet.md. In each iteration the set-ups take turns for a
// second each, so that a busy machine slows them alike. Each figure is the median of the iterations.
func BenchmarkThroughput(b *testing.B) {
	server := testbed.StartPostgres(b)
	for _, work := range []struct {
		name    string
		client  client
		clients int
		idle    int // gateways that only wait for wake-ups
	}{
		{"calls-from-2", promiser, 2, 0},
		{"calls-from-32", promiser, 32, 0},
		{"calls-from-32-beside-100-idle", promiser, 32, 100},
		{"events-from-32", reporter, 32, 0},
	} {
		b.Run(work.name, func(b *testing.B) {
			var setups [3][]func() (int, error)
			for i, f := range []*fleet{{daemons: []*testbed.Daemon{testbed.StartDaemon(b)}}, newFleet(b, server, 1, ""), newFleet(b, server, 2, "")} {
				token := f.token(b, "bench")
				for n := range work.idle {
					go idle(b.Context(), f.daemons[n%len(f.daemons)].URL, token)
				}
				for n := range work.clients {
					setups[i] = append(setups[i], work.client(b, f.daemons[n%len(f.daemons)].URL, token))
				}
			}
			figures := map[string][]float64{}
			for b.Loop() {
				badger, one, two := rate(b, setups[0]), rate(b, setups[1]), rate(b, setups[2])
				for unit, figure := range map[string]float64{"badger/s": badger, "one/s": one, "two/s": two, "one:badger": one / badger, "two:one": two / one} {
					figures[unit] = append(figures[unit], figure)
				}
			}
			b.ReportMetric(0, "ns/op")
			for unit, all := range figures {
				slices.Sort(all)
				b.ReportMetric(all[len(all)/2], unit)
			}
		})
	}
}

func rate(b *testing.B, clients []func() (int, error)) float64 {
	var done atomic.Int64
	var running sync.WaitGroup
	start := time.Now()
	for _, request := range clients {
		running.Go(func() {
			for time.Since(start) < time.Second {
				n, err := request()
				if err != nil {
					b.Error(err)
					return
				}
				done.Add(int64(n))
			}
		})
	}
	running.Wait()
	return float64(done.Load()) / time.Since(start).Seconds()
}
