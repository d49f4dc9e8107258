package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
)

// fleet compares two daemons on one PostgreSQL database with one daemon on another.
func fleet(t testbed.T) {
	const clients, batches = 32, 20
	server := testbed.StartPostgres(t)
	load := func(count int) func() time.Duration {
		settings := fmt.Sprintf("store = %q\n%s", server.NewDatabase(t), unlimited)
		daemons := []*daemon{adopt(t, testbed.NewDaemon(t, settings))}
		for len(daemons) < count {
			shared := fmt.Sprintf("key_file = %q\n", filepath.Join(daemons[0].Dir, "signing.key"))
			daemons = append(daemons, adopt(t, testbed.NewDaemon(t, shared+settings)))
		}
		sent := 0
		return timed(func() {
			each(clients, clients, func(g int) {
				for n := range batches {
					body, err := json.Marshal(batch(g, sent+n, 1))
					testbed.Check(t, err)
					daemons[g%count].call(wire.BatchPath, string(body))
				}
			})
			sent += batches
		})
	}
	p50 := alternate(15, load(2), load(1))
	perSecond := func(ms float64) float64 { return clients * batches * turnEvents / ms * 1000 }
	compare("events with two daemons on PostgreSQL / with one", "/s", perSecond(p50[0]), perSecond(p50[1]), atLeast(1))
}
