package fleet

import (
	"context"
	"fmt"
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
	batch, ack := wire.Batch{Protocol: wire.Protocol, Gateway: uuid.NewString(), Boot: uuid.NewString()}, wire.Ack{}
	return func() (int, error) {
		batch.Events = turn(ack.Through, 5)
		return len(batch.Events), post(b.Context(), url+wire.BatchPath, token, batch, &ack)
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
	}{{"calls", promiser, 2}, {"calls", promiser, 32}, {"events", reporter, 32}} {
		b.Run(fmt.Sprint(work.name, "-from-", work.clients), func(b *testing.B) {
			fleets := []*fleet{{daemons: []*testbed.Daemon{testbed.StartDaemon(b)}}, newFleet(b, server, 1, ""), newFleet(b, server, 2, "")}
			var clients [3][]func() (int, error)
			for i, f := range fleets {
				token := f.token(b, "busy")
				for n := range work.clients {
					clients[i] = append(clients[i], work.client(b, f.daemons[n%len(f.daemons)].URL, token))
				}
			}
			idle, figures := fleets[2].token(b, "idle"), map[string][]float64{}
			for b.Loop() {
				badger, one, two := rate(b, clients[0]), rate(b, clients[1]), rate(b, clients[2])
				disperse := crowd(b, fleets[2], idle)
				crowded := rate(b, clients[2])
				disperse()
				for unit, figure := range map[string]float64{
					"badger/s": badger, "one/s": one, "two/s": two, "one:badger": one / badger, "two:one": two / one, "crowded:two": crowded / two,
				} {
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

// crowd connects 100 gateways that only wait for wake-ups.
func crowd(b *testing.B, f *fleet, token string) (disperse func()) {
	const gateways = 100
	ctx, disperse := context.WithCancel(b.Context())
	boot := uuid.NewString()
	for n := range gateways {
		go func() {
			ping := wire.Ping{Protocol: wire.Protocol, Gateway: fmt.Sprint(n), Boot: boot, Agents: []string{"main"}}
			for err := error(nil); err == nil; {
				err = post(ctx, f.daemons[n%len(f.daemons)].URL+wire.PollPath, token, ping, &wire.Orders{})
			}
		}()
	}
	testbed.Wait(b, "the gateways to connect", func() bool {
		return testbed.SQL(b, f.url, "SELECT count(*) FROM kept.producers WHERE value->>'boot' = '"+boot+"'") == fmt.Sprint(gateways)
	})
	return disperse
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
