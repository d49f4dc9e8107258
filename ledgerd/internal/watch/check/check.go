// Package check runs the checks of gates, outside the writer.
//
// A check is leased work: of all the daemons that share a store one runs it, and if that one dies another runs it
// again. So a check runs at least once, and exactly one result is recorded.
package check

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/serve/report"
)

const (
	// atOnce is how many checks one daemon runs together.
	atOnce = 4
	// A lease lasts for leaseTime, and is renewed each renewTime while its check runs.
	leaseTime = 10 * time.Second
	renewTime = 2 * time.Second
	leasesKey = "checks"
)

// lease says who runs a gate's check.
type lease struct {
	Holder string    `json:"holder"`
	Until  time.Time `json:"until"`
}

var leases = working.Leases[map[string]lease]()

// task is a check that this daemon has leased.
type task struct {
	commitment, gate, holder string
	rules                    []string
	input                    []byte
}

// Run runs checks until ctx ends.
func Run(ctx context.Context, w *writer.Writer) {
	var running sync.WaitGroup
	defer running.Wait()
	var count atomic.Int32
	for {
		changed := w.Changed()
		for count.Load() < atOnce {
			t := take(ctx, w)
			if t == nil {
				break
			}
			count.Add(1)
			running.Go(func() {
				defer count.Add(-1)
				t.complete(ctx, w)
			})
		}
		if !writer.AwaitInBackground(ctx, changed, time.Second) {
			return
		}
	}
}

// take leases a check that nobody is running, or returns nil. The watchdog reports a store that fails.
func take(ctx context.Context, w *writer.Writer) *task {
	if c, _ := writer.Read(ctx, w, func(s writer.Snapshot) (*commitment.Commitment, error) { return unleased(s), nil }); c == nil {
		return nil
	}
	t, err := writer.Do(ctx, w, func(tx *writer.Tx) (t *task, err error) {
		c := unleased(tx.Snapshot)
		if c == nil {
			return nil, nil
		}
		leased := tx.IsolateIn(view.ToCheck, c, func() {
			t = &task{commitment: c.ID, gate: c.Gate.ID, rules: c.Gate.Checks(), holder: rand.Text()}
			t.input, err = json.Marshal(report.Of(tx.Snapshot, c))
			t.lease(tx)
		})
		if !leased {
			return nil, nil
		}
		return t, err
	})
	if err != nil {
		return nil
	}
	return t
}

func unleased(s writer.Snapshot) *commitment.Commitment {
	for c := range s.In(view.ToCheck) {
		if _, taken := current(s)[c.Gate.ID]; !taken {
			return c
		}
	}
	return nil
}

// current returns the leases that have not run out, by gate.
func current(s writer.Snapshot) map[string]lease {
	all := map[string]lease{}
	maps.Copy(all, leases.GetOrZero(s.State, leasesKey))
	maps.DeleteFunc(all, func(_ string, l lease) bool { return !l.Until.After(s.Now) || l.Until.Sub(s.Now) > 2*leaseTime })
	return all
}

func (t *task) lease(tx *writer.Tx) {
	all := current(tx.Snapshot)
	all[t.gate] = lease{Holder: t.holder, Until: tx.Now.Add(leaseTime)}
	leases.Put(tx.State, leasesKey, all)
}

// renew reports whether the result is still wanted of this daemon.
func (t *task) renew(tx *writer.Tx) (bool, error) {
	other, taken := current(tx.Snapshot)[t.gate]
	if tx.Commitment(t.commitment).Gate.ID != t.gate || taken && other.Holder != t.holder {
		return false, nil
	}
	t.lease(tx)
	return true, nil
}

// runAll runs the check of each rule in turn, and stops at the first that does not pass.
func (t *task) runAll(ctx context.Context, settings *config.Config) (result commitment.Checked) {
	var passed []string
	for _, rule := range t.rules {
		if result = run(ctx, settings.Gate(rule), t.input); result.Cause != "" || result.ExitCode != 0 {
			return result
		}
		passed = append(passed, result.Program)
	}
	result.Program = strings.Join(passed, ", ")
	return result
}

// complete runs the checks and records its result. If either is cut short, the lease runs out and it is run again.
func (t *task) complete(ctx context.Context, w *writer.Writer) {
	ctx, stop := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	defer renewing.Wait()
	defer stop()
	renewing.Go(func() {
		for writer.Await(ctx, nil, renewTime) {
			if wanted, err := writer.Do(ctx, w, t.renew); err == nil && !wanted {
				stop()
			}
		}
	})
	result := t.runAll(ctx, w.Config())
	result.Gate = t.gate
	_ = w.Do(ctx, func(tx *writer.Tx) error { // which does nothing once ctx has ended
		work.Observe(tx, work.Watchdog, tx.Commitment(t.commitment), result)
		return nil
	})
}
