package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/host/testbed"
)

// load is agents that promise and gateways that report. After a failure each turns to the next daemon.
type load struct {
	fleet *fleet
	token string
	stop  func() // returns once each gateway's last batch has been acknowledged

	mu          sync.Mutex
	promised    []string          // the commitments that were acknowledged
	closed      map[uint64]string // those that were then done, by the entry that said so
	reported    map[string]int    // each gateway's acknowledged events, by its boot
	unavailable int
	unexpected  []error
}

// startLoad has some agents keep their promises and, if broken is a deadline, others let theirs pass.
func startLoad(t *testing.T, f *fleet, broken string) *load {
	l := &load{fleet: f, token: f.token(t, "load"), closed: map[uint64]string{}, reported: map[string]int{}}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for first := range f.daemons {
		running.Go(func() { l.agent(ctx, first, "in 1 hour", true) })
		running.Go(func() { l.gateway(ctx, t.Context(), first) })
		if broken != "" {
			running.Go(func() { l.agent(ctx, first, broken, false) })
		}
	}
	l.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(l.stop)
	return l
}

// call reports whether the daemon numbered at acknowledged the request, and moves on from one that did not.
func (l *load) call(ctx context.Context, at *int, path string, in, out any) bool {
	time.Sleep(10 * time.Millisecond) // so that the ledger stays small enough to read back
	err := post(ctx, l.fleet.daemons[*at].URL+path, l.token, in, out)
	if err == nil {
		return true
	}
	*at = (*at + 1) % len(l.fleet.daemons)
	if refusal, answered := errors.AsType[testbed.ToolError](err); answered {
		l.note(func() {
			if strings.HasPrefix(string(refusal), "CASEHUB_UNAVAILABLE: ") {
				l.unavailable++
			} else {
				l.unexpected = append(l.unexpected, err)
			}
		})
	}
	return false
}

func (l *load) note(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func (l *load) agent(ctx context.Context, at int, deadline string, keeps bool) {
	for ctx.Err() == nil {
		var made struct{ CommitmentID string }
		if !l.call(ctx, &at, "/openclaw/plugin/commit", object{"agentId": "main", "task": "send the invoice", "deadline": deadline}, &made) {
			continue
		}
		l.note(func() { l.promised = append(l.promised, made.CommitmentID) })
		var done struct{ LedgerSeq uint64 }
		if keeps && l.call(ctx, &at, "/openclaw/plugin/done", object{"agentId": "main", "commitmentId": made.CommitmentID}, &done) {
			l.note(func() { l.closed[done.LedgerSeq] = made.CommitmentID })
		}
	}
}

// gateway sends each batch until it is acknowledged, as the plugin does.
func (l *load) gateway(ctx, retrying context.Context, at int) {
	batch := wire.Batch{Protocol: wire.Protocol, Gateway: uuid.NewString(), Boot: uuid.NewString()}
	for ack := (wire.Ack{}); ctx.Err() == nil; {
		batch.Events = turn(ack.Through, 1)
		for acknowledged := false; !acknowledged && retrying.Err() == nil; {
			acknowledged = l.call(retrying, &at, wire.BatchPath, batch, &ack)
		}
		l.note(func() { l.reported[batch.Boot] += len(batch.Events) })
	}
}

// turn returns the events of a turn that calls some tools, numbered from after+1.
func turn(after uint64, tools int) (events []wire.Event) {
	id := uuid.NewString()
	add := func(kind wire.Kind, seen wire.Seen) {
		events = append(events, wire.Event{
			Seq: after + uint64(len(events)) + 1, Kind: kind, Agent: "main", Conversation: wire.MainConversation("main"), Turn: id,
			Seen: seen, Opens: kind == wire.ToolRequested && len(events) == 1,
		})
	}
	add(wire.TurnStarted, wire.Seen{Trigger: wire.TriggerUser})
	for call := range tools {
		add(wire.ToolRequested, wire.Seen{Tool: "exec", Call: fmt.Sprint(call), Work: true})
		add(wire.ToolCompleted, wire.Seen{Tool: "exec", Call: fmt.Sprint(call), Work: true, Outcome: observed.OK})
	}
	add(wire.TurnCompleted, wire.Seen{Outcome: observed.OK})
	return events
}

// waitMore returns once n more of what count counts have been seen.
func (l *load) waitMore(t *testing.T, n int, what string, count func() int) {
	t.Helper()
	var start, now int
	l.note(func() { start = count() })
	testbed.Wait(t, fmt.Sprint(n, " more ", what), func() bool {
		l.note(func() { now = count() })
		return now >= start+n
	})
}

func (l *load) waitProgress(t *testing.T) {
	t.Helper()
	l.waitMore(t, 50, "kept promises", func() int { return len(l.closed) })
}

// check holds the ledger against all that was acknowledged, once the load has stopped.
func (l *load) check(t *testing.T, d *testbed.Daemon) {
	t.Helper()
	equal(t, "refusals of other kinds", errors.Join(l.unexpected...), nil)
	opened, closed, events := map[string]int{}, map[uint64]string{}, map[string]int{}
	for _, e := range d.Entries(t) {
		switch e.Kind {
		case "commitment.opened":
			opened[e.Commitment]++
		case "commitment.fulfilled":
			closed[e.Seq] = e.Commitment
		default:
			events[e.Boot]++
		}
	}
	for _, id := range l.promised {
		equal(t, "openings of "+id, opened[id], 1)
	}
	for seq, id := range l.closed {
		equal(t, fmt.Sprint("what entry ", seq, " closed"), closed[seq], id)
	}
	for boot, n := range l.reported {
		equal(t, "events of boot "+boot, events[boot], n)
	}
	d.Run(t, "verify")
}
