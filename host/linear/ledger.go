package linear

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"

	"kept/host/testbed"
)

// entryOf is the entry that each act leaves when it succeeds.
var entryOf = map[string]string{
	promise: "commitment.opened", post: "commitment.opened", claim: "commitment.acknowledged", done: "commitment.fulfilled",
	reject: "commitment.declined", checkpoint: "commitment.checkpointed", delegate: "commitment.delegated", expire: "commitment.expired",
}

type fact struct{ Commitment, Kind string }

// settle waits until every commitment has ended, and adds the watchdog's acts to the history: each at some
// time after the first deadline. The ledger must then hold one entry for each act that succeeded, and no other.
func (r *run) settle(d Daemon) {
	for id, o := range r.opened {
		var state string
		testbed.Wait(r.t, id+" to end", func() bool {
			answer, _ := r.do(0, call{id: id, act: status, agent: agents[0]})
			state, _, _ = strings.Cut(answer, " ")
			return !standing{state: state}.live()
		})
		if state == "EXPIRED" {
			const clockSlack = 5 * time.Millisecond // between the wall clock and the monotonic one
			r.history = append(r.history, porcupine.Operation{
				ClientId: clients, Input: call{id: id, act: expire}, Output: ok,
				Call: int64(o.due.Sub(r.began) - clockSlack), Return: int64(time.Since(r.began)),
			})
		}
	}
	testbed.Check(r.t, r.failure)

	surplus := r.facts(d)
	for _, op := range r.history {
		if c := op.Input.(call); op.Output == ok {
			surplus[fact{c.id, entryOf[c.act]}]--
		} else if op.Output == late {
			surplus[fact{c.id, "status"}]--
		}
	}
	maps.DeleteFunc(surplus, func(f fact, n int) bool {
		_, ours := r.opened[f.Commitment]
		return n == 0 || !ours || f.Kind == "commitment.overdue" || f.Kind == "alert.raised" || f.Kind == "grace.extended"
	})
	if len(surplus) > 0 {
		r.t.Fatalf("the ledger has so many entries more than the answers say: %v", surplus)
	}
}

func (r *run) facts(d Daemon) map[fact]int {
	facts := map[fact]int{}
	for after, more := int64(0), true; more; {
		req, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, fmt.Sprintf("%s/v1/log?limit=1000&after=%d", d.URL, after), nil)
		testbed.Check(r.t, err)
		req.Header.Set("Authorization", "Bearer "+d.Token)
		code, body := testbed.Do(r.t, req)
		var page struct {
			Entries []fact
			Through int64
			More    bool
		}
		if code != http.StatusOK || json.Unmarshal([]byte(body), &page) != nil {
			r.t.Fatalf("the log answered %d: %s", code, body)
		}
		for _, f := range page.Entries {
			facts[f]++
		}
		after, more = page.Through, page.More
	}
	return facts
}
