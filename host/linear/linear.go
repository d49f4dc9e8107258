// Package linear checks with porcupine that concurrent tool calls on shared commitments are linearizable,
// with the watchdog as one more client. It drives real daemons: one, or several that share a store.
package linear

import (
	"math/rand/v2"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"

	"kept/host/testbed"
)

// Config is the lines of ledgerd.toml that each daemon needs, so that deadlines pass during a run.
const Config = "ttl = \"1s\"\ngrace = \"0s\"\nwakes_per_day = 0\n"

// Daemon is where a daemon on this machine listens, and its operator's token.
type Daemon struct{ URL, Token string }

// Result counts what a run checked.
type Result struct {
	Calls, Commitments int
	// InTime and Late count the dones that raced a deadline, by who won.
	InTime, Late int
}

const (
	clients   = 12
	contested = 6  // commitments in a round that all clients act on
	actsEach  = 25 // in a round
	racers    = 16 // commitments in a round whose done is sent as they fall due
)

var agents = []string{"ann", "bob", "cy"}

type run struct {
	t     testbed.T
	mcp   []testbed.MCP
	began time.Time

	mu      sync.Mutex
	history []porcupine.Operation
	opened  map[string]opening
	failure error
	result  Result
}

// opening is the earliest that a commitment may expire.
type opening struct {
	id  string
	due time.Time
}

// Run spreads its clients over the daemons for so many rounds of about a second, and for longer if the
// races have not yet gone both ways. It fails the test unless the answers, and the ledger, agree with one
// order of the calls.
func Run(t testbed.T, daemons []Daemon, seed uint64, rounds int) Result {
	t.Helper()
	r := &run{t: t, began: time.Now(), opened: map[string]opening{}}
	for i := range clients {
		d := daemons[i%len(daemons)]
		r.mcp = append(r.mcp, testbed.Connect(t, d.URL, d.Token))
	}
	for _, agent := range agents { // work can be handed only to an agent that has called
		r.mcp[0].Call(t, "casehub_status", testbed.Object{"agentId": agent})
	}
	dice := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // seeded on purpose
	spread := 40 * time.Millisecond
	for round := 0; round < rounds || r.result.InTime == 0 || r.result.Late == 0; round++ {
		if round >= rounds { // a slow machine needs a wider window
			spread *= 2
		}
		if spread > testbed.Patience {
			t.Fatalf("the races went only one way: %+v", r.result)
		}
		r.round(dice, spread)
		testbed.Check(t, r.failure)
	}
	r.settle(daemons[0])
	testbed.Check(t, check(r.history))
	r.result.Calls, r.result.Commitments = len(r.history), len(r.opened)
	return r.result
}

func (r *run) round(dice *rand.Rand, spread time.Duration) {
	var running sync.WaitGroup
	defer running.Wait()
	for range racers {
		o, offset := r.open(dice.IntN(clients), call{act: promise, agent: agents[0]}), time.Duration(dice.Int64N(int64(2*spread)))-spread
		for _, client := range dice.Perm(clients)[:2] {
			running.Go(func() {
				time.Sleep(time.Until(o.due.Add(offset)))
				r.race(client, call{id: o.id, act: done, agent: agents[0]})
			})
		}
	}
	var shared []string
	for i := range contested {
		shared = append(shared, r.open(dice.IntN(clients), call{act: []string{promise, post}[i%2], agent: agents[i%len(agents)]}).id)
	}
	// Acts that close are rare, so that most calls meet a live commitment.
	acts := []string{done, reject}
	for range 6 {
		acts = append(acts, claim, checkpoint, delegate, delegate, status, status)
	}
	for client := range clients {
		own := rand.New(rand.NewPCG(dice.Uint64(), 0)) //nolint:gosec // seeded on purpose
		running.Go(func() {
			for range actsEach {
				who := own.Perm(len(agents))
				r.do(client, call{shared[own.IntN(contested)], acts[own.IntN(len(acts))], agents[who[0]], agents[who[1]]})
				time.Sleep(time.Duration(own.IntN(2)*own.IntN(100)) * time.Millisecond)
			}
		})
	}
}

func (r *run) race(client int, c call) {
	answer, _ := r.do(client, c)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch answer {
	case ok:
		r.result.InTime++
	case late:
		r.result.Late++
	}
}
