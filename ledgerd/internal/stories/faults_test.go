package stories

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/stories/ledgertest"
)

var seeds = flag.Int("seeds", 3, "how many sequences the tests of faults and of audiences play")

// garbage is JSON that is no row of any table.
var garbage = []byte("[true]")

func (w *world) damage(table, key string) {
	w.damaged = true
	ledgertest.Must(w.t, w.Do(w.t.Context(), func(tx *writer.Tx) error {
		if table == "task" {
			table, key = string(store.Texts), string(tx.Commitment(key).Terms.Task)
		}
		for row := range tx.Tx.Rows(store.Table(table), store.Under(key)) {
			tx.Tx.PutRaw(store.Table(table), row.Key, garbage)
		}
		return nil
	}))
}

func (w *world) showFaults(s writer.Snapshot) {
	for e := range s.Entries(ledger.After(0)) {
		if e.Kind == entry.Gap {
			w.say("%s", describe(e))
		}
	}
	w.say("%d gaps; set aside: %s", s.Len(view.Gaps), cmp.Or(s.KnownDamage(), "nothing"))
}

// saboteur does one harm at a time to a world.
type saboteur struct {
	*world
	dice *rand.Rand
}

func pickOne[T any](dice *rand.Rand, choices ...T) T {
	return choices[dice.IntN(len(choices))]
}

// damageRow spoils a row of a table, or makes it one that decodes and that no rule expects, or deletes it.
func (s saboteur) damageRow(table store.Table) (what string) {
	ledgertest.Must(s.t, s.Do(s.t.Context(), func(tx *writer.Tx) error {
		rows := slices.Collect(tx.Tx.Rows(table, store.Under("")))
		if len(rows) == 0 {
			return nil
		}
		key, value := pickOne(s.dice, rows...).Key, garbage
		if table == store.Commitments || table == store.Turns || table == store.Jobs {
			value = pickOne(s.dice, garbage, []byte("{}"), nil)
		}
		tx.Tx.PutRaw(table, key, value)
		what = fmt.Sprintf("row %s of %s becomes %q", key, table, value)
		return nil
	}))
	return what
}

// oddEvent is about a turn that may be running, over, damaged or unknown, and holds what no plugin should send.
func (s saboteur) oddEvent() wire.Event {
	turns := []string{uuid.NewString(), "no turn"}
	s.Look(s.t, func(snap writer.Snapshot) {
		for row := range snap.Tx.Rows(store.Turns, store.Under("")) {
			turns = append(turns, row.Key)
		}
	})
	ev := wire.Event{
		Kind: pickOne(s.dice, wire.TurnStarted, wire.ToolRequested, wire.ToolCompleted, wire.TurnCompleted, wire.TurnCompleted,
			wire.ReplyDelivered, wire.ModelUsed, "commitment.fulfilled"),
		Turn: pickOne(s.dice, turns...), Agent: pickOne(s.dice, "a", "b", "", "queue:q"), Opens: s.dice.IntN(2) == 0,
		At: pickOne[int64](s.dice, math.MinInt64, 0, math.MaxInt64), Usage: pickOne(s.dice, nil, &wire.Usage{Input: -1, USD: 1e300}),
	}
	ev.Wake, ev.TimeoutMs = pickOne(s.dice, "", "no wake-up", s.id("w1")), math.MaxInt64
	return ev
}

// sendWithMarker sends an event and, in the same batch, a sound one. Each must leave an entry, which for the first may
// be a gap.
func (s saboteur) sendWithMarker(first wire.Event) error {
	l, before := s.gateway, s.size()
	l.sent += 2
	first.Seq = cmp.Or(first.Seq, l.sent-1)
	marker := wire.Event{Seq: l.sent, Kind: wire.SessionStarted, Agent: "a"}
	for range 2 {
		batch := wire.Batch{Gateway: "gw", Boot: l.boot, Protocol: wire.Protocol, Events: []wire.Event{first, marker}}
		if err := s.Take(&batch); err != nil {
			return err
		}
	}
	markers, others := 0, 0
	s.Look(s.t, func(snap writer.Snapshot) {
		for e := range snap.Entries(ledger.After(before)) {
			switch {
			case e.Kind == entry.Kind(wire.SessionStarted):
				markers++
			case e.Boot != "":
				others++
			}
		}
	})
	if markers != 1 || others == 0 {
		return fmt.Errorf("%+v left %d entries, and the event after it was stored %d times", first, others, markers)
	}
	return nil
}

// playOn runs a line, and goes on whatever comes of it.
func (w *world) playOn(line string) {
	for command := range strings.SplitSeq(line, "; ") {
		_ = w.dispatch(w.parse(command))
		w.settle()
	}
}

// newPromiseIsWatched has the agent whose other work is damaged make a promise in the same session, and break it.
func (s saboteur) newPromiseIsWatched(round int) error {
	s.take()
	task := fmt.Sprintf("canary%dx", round)
	s.playOn(fmt.Sprintf(`turn %s a from=zed; end %[1]s ok reply="I'll send you the %[1]s in 5 seconds."; advance 6s`, task))
	woken := ""
	for id, wake := range s.wakes {
		if strings.Contains(wake.Message, task) {
			woken = id
		}
	}
	if woken == "" {
		return fmt.Errorf("nobody was woken for %s:\n%s", task, s.take())
	}
	s.playOn(fmt.Sprintf(`turn next%d a from=zed; end next%[1]d ok reply=Hello.`, round))
	if prompt := s.turns[fmt.Sprint("next", round)].injected; !strings.Contains(prompt, task) {
		return fmt.Errorf("the next prompt lacks %s: %q", task, prompt)
	}
	s.playOn(`chat zed "" agent=a; advance 10s; gateway stop; gateway start a,b; advance 3m`)
	if said := s.take(); strings.Count(said, task) < 2 || !strings.Contains(said, "ALERT") {
		return fmt.Errorf("%s was not listed, or the operator was not told that it expired:\n%s", task, said)
	}
	return nil
}

func TestNoSingleEventOrRowStopsALaterOne(t *testing.T) {
	tables := []store.Table{
		store.Commitments, store.Turns, store.Texts, store.Jobs, store.Lists, store.Counters, store.Evidence, store.Gates, store.Cases,
		store.Messages, store.Alerts, store.Gateways, store.Tallies, store.Producers, store.Boots, store.Announcements, store.Agents,
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := saboteur{newWorld(t, strings.Replace(propertySettings, "wakes_per_day = 25", "wakes_per_day = 1000", 1)), rand.New(rand.NewPCG(uint64(seed), 1))}
			s.terse = true
			history := []string{"gateway start a,b"}
			s.playOn(history[0])
			for round := range 4 {
				for step := range 8 {
					history = append(history, rapid.Custom(s.move).Example(seed*1000+round*10+step))
					s.playOn(history[len(history)-1])
				}
				s.playOn("channel up; advance 6s")
				for _, table := range tables {
					history = append(history, s.damageRow(table))
				}
				err := s.sendWithMarker(wire.Event{Seq: s.gateway.sent + 1000, Kind: wire.SessionEnded, Agent: "a"})
				for range 6 {
					err = cmp.Or(err, s.sendWithMarker(s.oddEvent()))
				}
				if err = cmp.Or(err, s.newPromiseIsWatched(round)); err != nil {
					t.Fatalf("%v\nafter:\n%s", err, strings.Join(history, "\n"))
				}
			}
			s.Look(t, func(snap writer.Snapshot) {
				told := false
				for e := range snap.Entries(ledger.After(0)) {
					told = told || e.Alert == entry.AlertDamaged
				}
				if !told {
					t.Error("nobody was told of the damage")
				}
			})
		})
	}
}
