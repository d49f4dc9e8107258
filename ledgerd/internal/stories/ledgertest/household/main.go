// Household writes the store of a made-up household, for the benchmarks. It plays the days up to now through the real
// recorder, on a clock of its own.
//
// Usage: household DATA-DIRECTORY DAYS
//
// Each day has a routine's run and seven turns in three chats, each with up to six tool calls. Every third day has a promise,
// which is kept the next morning. A day depends only on how long ago it is, so the last year of ten is the same as a single one.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"
	"strconv"
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store/badgerstore"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: household DATA-DIRECTORY DAYS")
	}
	days, err := strconv.Atoi(os.Args[2])
	if err == nil {
		err = write(context.Background(), datadir.Dir(os.Args[1]), days)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(ctx context.Context, dir datadir.Dir, days int) (err error) {
	settings, err := config.Load(dir.Path(datadir.Settings), config.Settings{})
	if err != nil {
		return err
	}
	backend, err := badgerstore.OpenScratch(dir.Path(datadir.Store))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, backend.Close()) }()
	h := &household{routine: uuid.NewString()}
	h.writer = writer.New(writer.Options{Store: backend, Config: settings, Log: slog.Default(), Now: func() time.Time { return h.now }})
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go h.writer.Run(ctx)
	err = view.Upgrade(ctx, backend, func(float64) {})
	for ago, end := days, time.Now(); ago > 0 && err == nil; ago-- {
		h.now = end.AddDate(0, 0, -ago)
		err = h.day(ctx, ago)
	}
	return err
}

type household struct {
	writer  *writer.Writer
	now     time.Time
	routine string
	sent    uint64
	events  []wire.Event
}

func (h *household) day(ctx context.Context, ago int) error {
	h.now = h.now.Add(time.Hour)
	h.runRoutine()
	err := errors.Join(h.send(ctx), h.keepPromises(ctx))
	for n := 0; n < 7 && err == nil; n++ {
		h.now = h.now.Add(2 * time.Hour)
		h.converse(ago+n, n == 6 && ago%3 == 0)
		if ago == 1 && n == 6 { // so that the daemon does not miss the gateway
			h.add(wire.Event{Kind: wire.GatewayStopped})
		}
		err = h.send(ctx)
	}
	return err
}

func (h *household) add(ev wire.Event) {
	h.sent++
	ev.Seq, ev.At = h.sent, h.now.UnixMilli()
	h.events = append(h.events, ev)
}

func (h *household) send(ctx context.Context) error {
	batch := &wire.Batch{Protocol: wire.Protocol, Gateway: "household", Boot: "5f0c1c2e-7d7b-4b6e-9d55-0d6a3c1f8e21", SentAt: h.now.UnixMilli(), Events: h.events}
	h.events = nil
	_, err := recorder.Recorder{Writer: h.writer}.Take(ctx, "", batch)
	return err
}

func digest(of string) map[string]observed.Digest {
	return map[string]observed.Digest{of: {MAC: rand.Text() + "000000", Size: 120}}
}

// turn adds a turn's events. Its last is end, which names the turn.
func (h *household) turn(end wire.Event, trigger string, calls int, usedFor string) {
	add := func(kind wire.Kind, ev wire.Event) {
		ev.Kind, ev.Agent, ev.Conversation, ev.Turn = kind, end.Agent, end.Conversation, end.Turn
		h.add(ev)
	}
	add(wire.TurnStarted, wire.Event{Audience: end.Audience, Seen: wire.Seen{Run: uuid.NewString(), Trigger: trigger, Digests: digest("prompt")}})
	for i := range calls {
		call := wire.Seen{Tool: "exec", Call: "call_" + rand.Text(), Work: true, Digests: digest("arguments")}
		add(wire.ToolRequested, wire.Event{Opens: i == 0, Seen: call})
		call.Outcome, call.DurationMs, call.Digests = observed.OK, 12, digest("result")
		add(wire.ToolCompleted, wire.Event{Seen: call})
	}
	used := &wire.Usage{Input: float64(9000 + h.sent%977), Output: float64(100 + h.sent%389), USD: 0.01, For: usedFor}
	add(wire.ModelUsed, wire.Event{Usage: used, Seen: wire.Seen{Model: "provider/model"}})
	end.Outcome, end.Replied = observed.OK, true
	add(wire.TurnCompleted, end)
	add(wire.ReplyDelivered, wire.Event{Seen: wire.Seen{Outcome: observed.OK}})
}

func (h *household) converse(n int, promises bool) {
	person := fmt.Sprint("1555010", n%3)
	end := wire.Event{Agent: "main", Conversation: "agent:main:telegram:direct:" + person, Turn: uuid.NewString()}
	end.Audience = &wire.Audience{Channel: "telegram", To: person, Direct: true, Person: person}
	if promises {
		end.Promise = &wire.Promise{Sentence: fmt.Sprintf("I'll look into order %d and get back to you.", h.sent)}
	}
	h.turn(end, wire.TriggerUser, n%7, "")
}

func (h *household) runRoutine() {
	end := wire.Event{Agent: "helper", Conversation: "agent:helper:main", Turn: uuid.NewString(), Reports: []string{h.routine}}
	job := wire.Job{
		Task: wire.Task{ID: h.routine, Kind: observed.JobScheduled, Ref: h.routine}, Agent: end.Agent, Name: "morning brief",
		State: observed.JobRunning, Recurs: true, Next: h.now.AddDate(0, 0, 1).UnixMilli(),
	}
	h.add(wire.Event{Kind: wire.JobChanged, Jobs: []wire.Job{job}})
	h.turn(end, wire.TriggerCron, 3, h.routine)
	job.State, job.RanAt, job.Outcome, job.Delivery = observed.JobDue, h.now.UnixMilli(), observed.JobOK, observed.Delivered
	job.Turns = []string{end.Turn}
	h.add(wire.Event{Kind: wire.JobChanged, Jobs: []wire.Job{job}})
}

func (h *household) keepPromises(ctx context.Context) error {
	return h.writer.Do(ctx, func(tx *writer.Tx) error {
		for c := range tx.In(view.OwedBy("main")) {
			by := work.Caller{Actor: commitment.Actor{Agent: "main", Identity: entry.Claimed, Conversation: c.Holder.Conversation}}
			work.Observe(tx, by, c, work.Report(tx.Snapshot, by, c, "It ships on Friday.", entry.CauseSaid))
		}
		return nil
	})
}
