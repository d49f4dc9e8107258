package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
)

// load is 32 clients, and what the daemon has acknowledged to them.
type load struct {
	client
	t *testing.T

	mu     sync.Mutex
	opened map[string]string // by task, the id
	closed map[uint64]string // by ledgerSeq, the id
	events []string          // by their calls
}

func TestKill(t *testing.T) {
	t.Parallel()
	ntfy, dice := testbed.StartNtfy(t), dice(t)
	d := testbed.NewDaemon(t, alertTo(ntfy)+"grace = \"0s\"\nwakes_per_day = 0")
	killEarly := func() { // while it makes or recovers its store
		d.Process = testbed.Start(t, d.Command(t, "serve"))
		time.Sleep(time.Duration(dice.IntN(80_000)) * time.Microsecond)
		if d.Exited() {
			t.Fatalf("the daemon did not start again:\n%s", d.Output())
		}
		d.Kill()
	}
	killEarly()
	d.Start(t)

	l := &load{client: operator(t, d), t: t, opened: map[string]string{}, closed: map[uint64]string{}}
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for i := range 32 {
		own, work := rand.New(rand.NewPCG(dice.Uint64(), 0)), l.agent
		if i%4 == 0 {
			work = l.gateway
		}
		clients.Go(func() { work(ctx, fmt.Sprint("c", i), own) })
	}
	kills, early := form(10, 200), 1
	for range kills {
		time.Sleep(time.Duration(dice.IntN(800_000)) * time.Microsecond)
		if d.Kill(); dice.IntN(4) == 0 {
			killEarly()
			early++
		}
		d.Start(t)
	}
	testbed.Wait(t, "work of each kind to be acknowledged", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return len(l.closed) > 0 && len(l.events) > 0 && len(l.opened) > len(l.closed)+100
	})
	stop()
	clients.Wait()

	testbed.Wait(t, "every deadline to pass and every alert to leave", func() bool {
		var status struct {
			Live   int
			Outbox struct{ Pending int }
		}
		d.JSON(t, &status, "status")
		return status.Live == 0 && status.Outbox.Pending == 0
	})
	entries := d.Entries(t)
	l.check(entries)
	alerts := checkAlerts(t, entries, ntfy.Messages(t, ""))
	d.Run(t, "verify")
	t.Logf("%d kills under load and %d during a start; %d entries; acknowledged: %d commits, %d dones, %d events; %d alerts",
		kills, early, len(entries), len(l.opened), len(l.closed), len(l.events), alerts)
}

// answered tells a success from a daemon that is away. It is never right for it to refuse.
func (l *load) answered(err error) bool {
	if _, refused := errors.AsType[refusedError](err); refused {
		l.t.Error(err)
	}
	if err != nil {
		time.Sleep(20 * time.Millisecond)
	}
	return err == nil
}

// agent commits, and finishes most of it. The rest expires, and so alerts.
func (l *load) agent(ctx context.Context, name string, dice *rand.Rand) {
	for n := 0; ctx.Err() == nil; n++ {
		task := fmt.Sprint(name, " ", n, " ", words(dice, dice.IntN(500)+1))
		id, err := l.commit(name, task, "2s")
		if !l.answered(err) {
			continue
		}
		l.mu.Lock()
		l.opened[task] = id
		l.mu.Unlock()
		if dice.IntN(10) == 0 {
			continue
		}
		answer, err := l.post("/openclaw/plugin/done", object{"agentId": name, "commitmentId": id})
		if seq, closed := answer["ledgerSeq"].(float64); l.answered(err) && closed {
			l.mu.Lock()
			if other, taken := l.closed[uint64(seq)]; taken {
				l.t.Errorf("entry %v was acknowledged for both %s and %s", seq, other, id)
			}
			l.closed[uint64(seq)] = id
			l.mu.Unlock()
		}
	}
}

// gateway sends each batch until it is acknowledged, as the plugin does.
func (l *load) gateway(ctx context.Context, name string, dice *rand.Rand) {
	for seq := uint64(0); ctx.Err() == nil; {
		batch := wire.Batch{Protocol: wire.Protocol, Gateway: name, Boot: "boot"}
		for n := dice.IntN(8); n >= 0; n-- {
			seq++
			// A goodbye tells the watchdog not to wait for this gateway after each start.
			batch.Events = append(batch.Events, wire.Event{Seq: seq, Kind: wire.GatewayStopped, Seen: wire.Seen{Call: fmt.Sprint(name, " ", seq)}})
		}
		for _, err := l.post(wire.BatchPath, batch); !l.answered(err); _, err = l.post(wire.BatchPath, batch) {
			if ctx.Err() != nil {
				return
			}
		}
		l.mu.Lock()
		for _, e := range batch.Events {
			l.events = append(l.events, e.Call)
		}
		l.mu.Unlock()
	}
}

func (l *load) check(entries []testbed.Entry) {
	seen, ids := map[string]int{}, map[string]string{}
	for i, e := range entries {
		var more struct{ Content, Call string }
		testbed.Check(l.t, json.Unmarshal([]byte(e.Line), &more))
		mark := more.Call
		if e.Kind == "commitment.opened" {
			mark, ids[more.Content] = more.Content, e.Commitment
		}
		if seen[mark]++; e.Seq != uint64(i+1) || (mark != "" && seen[mark] > 1) {
			l.t.Fatalf("entry %d is out of place, or there twice: %s", i+1, e.Line)
		}
	}
	for task, id := range l.opened {
		if ids[task] != id {
			l.t.Fatalf("the commit of %s was acknowledged and is lost", id)
		}
	}
	for seq, id := range l.closed {
		if seq > uint64(len(entries)) || entries[seq-1].Kind != "commitment.fulfilled" || entries[seq-1].Commitment != id {
			l.t.Fatalf("the done of %s was acknowledged as entry %d and is lost", id, seq)
		}
	}
	for _, call := range l.events {
		if seen[call] != 1 {
			l.t.Fatalf("the event %s was acknowledged and is lost", call)
		}
	}
}

var grouped = regexp.MustCompile(`^Kept: (\d+) alerts?\n`)

// checkAlerts wants an alert for each expiry, and no fewer alerts in the messages than in the ledger.
func checkAlerts(t *testing.T, entries []testbed.Entry, messages []string) (alerts int) {
	expired, told := 0, 0
	for _, e := range entries {
		if e.Kind == "commitment.expired" {
			expired++
		} else if e.Alert == "expired" {
			expired--
		}
		if e.Kind == "alert.raised" {
			alerts++
		}
	}
	for _, text := range messages {
		count := 1
		if m := grouped.FindStringSubmatch(text); m != nil {
			count, _ = strconv.Atoi(m[1])
		}
		if !strings.HasPrefix(text, "Kept: ") {
			t.Fatalf("a person was troubled with: %s", text)
		}
		told += count
	}
	if told < alerts || expired != 0 || alerts == 0 {
		t.Fatalf("of %d alerts, the messages hold %d; %d expiries raised none", alerts, told, expired)
	}
	return alerts
}
