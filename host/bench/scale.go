package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/host/testbed"
)

const (
	entryBytes = 400
	// A five-tool turn is 12 events, and with its commitment 14 entries. The plugin sends up to 500 at once.
	turnEvents    = 12
	turnsPerBatch = 40
	gateways      = 4
)

func events(t testbed.T) {
	d := startDaemon(t)
	time.Sleep(2 * time.Second)
	state("the daemon's anonymous memory, idle", "MB", anonymousMB(t, d.PID()), atMost(40))

	synced := syncedEntriesPerSecond(t)
	compare("durable events over HTTP / Badger with one sync an entry", "/s", d.fill(1_000_000, 0), synced, atLeast(10))
	state("the daemon's anonymous memory after 1,000,000 events", "MB", anonymousMB(t, d.PID()), atMost(80))
	for _, wait := range []time.Duration{3 * time.Second, 17 * time.Second} {
		time.Sleep(wait)
		state(fmt.Sprintf("the same, after %s more", wait), "MB", anonymousMB(t, d.PID()), forInformation)
	}
}

func scale(t testbed.T) {
	small, large := startDaemon(t), startDaemon(t)
	large.fill(1_000_000, 0)
	small.fill(100_000, 0)

	for _, d := range []*daemon{small, large} {
		for range 10 {
			d.promise(`{"agentId":"main","task":"send the invoice"}`)
		}
	}
	const versus = ", p50, at 1,000,000 / at 100,000 events"
	for _, request := range [][3]string{
		{"status", "/v1/status"}, {"list", "/v1/commitments"}, {"list --all -n 50", "/v1/commitments?all=true"},
		{"injection", wire.ContextPath, `{"agent":"main","conversation":"agent:main:main","first":true}`},
	} {
		p50 := alternate(500, timed(func() { large.call(request[1], request[2]) }), timed(func() { small.call(request[1], request[2]) }))
		compare(request[0]+versus, "ms", p50[0], p50[1], atMost(2))
	}
	p50 := alternate(9, large.timeStart, small.timeStart)
	compare("start"+versus, "ms", p50[0], p50[1], atMost(2))
	large.Stop(t)
	state("the store's size for each event", "B", large.storeBytes()/1_000_000, atMost(450))
	large.Start(t)
	large.longJobs()
}

// longJobs times the commands that go through the whole store.
func (d *daemon) longJobs() {
	run := func(args ...string) func() {
		return func() { testbed.Check(d.t, d.Command(d.t, args...).Run()) }
	}
	took := alternate(1, timed(run("rebuild")), timed(run("verify")))
	compare("rebuild / verify, at 1,000,000 events", "ms", took[0], took[1], atMost(1))

	secret := d.promise(`{"agentId":"main","task":"a secret"}`)
	exporting, erasing := d.longestWrite(run("export")), d.longestWrite(run("erase", "--yes", secret))
	compare("the longest write during erase / during export", "ms", erasing, exporting, atMost(10))

	d.fill(200_000, gateways) // to 100,000 commitments
	took = alternate(3, timed(run("list", "--search", "axolotl")), timed(run("export", "--csv")))
	compare("a search that matches nothing / export --csv, of 100,000", "ms", took[0], took[1], atMost(0.1))
}

// longestWrite commits a hundred times a second while a job runs, and returns the longest that one took.
func (d *daemon) longestWrite(job func()) (longest float64) {
	var ended atomic.Bool
	go func() {
		defer ended.Store(true)
		job()
	}()
	for ; !ended.Load(); time.Sleep(10 * time.Millisecond) {
		longest = max(longest, milliseconds(timed(func() { d.call("/openclaw/plugin/commit", `{"agentId":"other","task":"work"}`) })()))
	}
	return longest
}

// fill sends events from several gateways, and returns how many were stored each second.
func (d *daemon) fill(events, firstGateway int) float64 {
	batches := events/(gateways*turnsPerBatch*turnEvents) + 1
	bodies := make([][]string, gateways) // made beforehand, since the client shares the machine
	for g := range bodies {
		for n := range batches {
			body, err := json.Marshal(batch(firstGateway+g, n, turnsPerBatch))
			testbed.Check(d.t, err)
			bodies[g] = append(bodies[g], string(body))
		}
	}
	before, start := d.backed(), time.Now()
	each(gateways, gateways, func(g int) {
		for _, body := range bodies[g] {
			d.call(wire.BatchPath, body)
		}
	})
	elapsed, turns := time.Since(start), gateways*batches*turnsPerBatch
	if recorded := d.backed() - before; recorded != turns {
		d.t.Fatalf("%d of %d turns were recorded whole", recorded, turns)
	}
	return float64(turns*turnEvents) / elapsed.Seconds()
}

func (d *daemon) backed() int {
	var status struct{ Verdicts struct{ Backed int } }
	d.JSON(d.t, &status, "status")
	return status.Verdicts.Backed
}

func batch(gateway, n, turns int) wire.Batch {
	b := wire.Batch{Protocol: wire.Protocol, Gateway: fmt.Sprintf("%032x", gateway), Boot: "5f0c1c2e-7d7b-4b6e-9d55-0d6a3c1f8e21", SentAt: time.Now().UnixMilli()}
	digest := func(of string) map[string]observed.Digest {
		return map[string]observed.Digest{of: {MAC: rand.Text() + "000000", Size: 120}}
	}
	for range turns {
		turn := uuid.NewString()
		add := func(kind wire.Kind, opens bool, seen wire.Seen) {
			b.Events = append(b.Events, wire.Event{
				Seq: uint64(n*turns*turnEvents + len(b.Events) + 1), At: b.SentAt, Kind: kind,
				Agent: "main", Conversation: "agent:main:main", Turn: turn, Opens: opens, Seen: seen,
			})
		}
		add(wire.TurnStarted, false, wire.Seen{Run: uuid.NewString(), Trigger: wire.TriggerUser, Model: "provider/model", Digests: digest("prompt")})
		for i := range 5 {
			call := "call_" + rand.Text()
			add(wire.ToolRequested, i == 0, wire.Seen{Tool: "exec", Call: call, Work: true, Digests: digest("arguments")})
			add(wire.ToolCompleted, false, wire.Seen{Tool: "exec", Call: call, Work: true, Outcome: observed.OK, DurationMs: 12, Digests: digest("result")})
		}
		add(wire.TurnCompleted, false, wire.Seen{Outcome: observed.OK, Replied: true})
	}
	return b
}

func syncedEntriesPerSecond(t testbed.T) float64 {
	const entries = 10_000
	db, err := badger.Open(badger.DefaultOptions(t.TempDir()).WithSyncWrites(true).WithLogger(nil))
	testbed.Check(t, err)
	defer db.Close()
	start := time.Now()
	for n := range entries {
		testbed.Check(t, db.Update(func(txn *badger.Txn) error { return txn.Set(fmt.Appendf(nil, "%016d", n), make([]byte, entryBytes)) }))
	}
	return entries / time.Since(start).Seconds()
}

// timeStart stops the daemon, and returns the time from its next start to its first answer.
func (d *daemon) timeStart() time.Duration {
	d.Stop(d.t)
	serve, start := d.Command(d.t, "serve"), time.Now()
	d.Process = testbed.Start(d.t, serve)
	for ; !d.Exited(); time.Sleep(time.Millisecond) {
		if response, err := d.client.Get(d.URL + "/healthz"); err == nil && response.Body.Close() == nil {
			return time.Since(start)
		}
	}
	d.t.Fatalf("the daemon did not start")
	return 0
}
