package stories

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/wording"
)

func (w *world) showRunning(s writer.Snapshot, _ string, _ map[string]string) {
	for _, p := range roster.Producers(s.State) {
		w.say("turns with no end: %d", s.Len(view.RunningIn(p.Gateway)))
	}
}

// doubtfulDay plays a turn that gives the next digest something to say, and lets that digest be raised.
func (w *world) doubtfulDay(usd int) {
	name := fmt.Sprint("t", len(w.turns))
	w.play(fmt.Sprintf("turn %s main\ntool %[1]s failed\nused %[1]s 10 usd=%d\nend %[1]s ok\njump 21h\nadvance 10s", name, usd))
}

func (w *world) alertText(n int64) (text string) {
	w.Look(w.t, func(s writer.Snapshot) {
		if e := s.Alert(n); e.Alert == entry.AlertDigest {
			text = fmt.Sprint(wording.Alert(s, e, 300))
		}
	})
	return text
}

func TestADigestSaysWhatWasTrueOfItsOwnDay(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main\ncommit main task=paint deadline=90d")
	w.doubtfulDay(1)
	prompt := w.RowsRead(func() { w.alertText(1) })
	w.play("turn more main\nused more 10 usd=50\nend more ok\ndone main id=c1\ncommit main task=sweep deadline=90d\njump 3h")
	for range 20 {
		w.doubtfulDay(2)
		w.Move(3 * time.Hour)
	}
	var text string
	if late := w.RowsRead(func() { text = w.alertText(1) }); late != prompt {
		t.Errorf("a digest reads %d rows at once, and %d after 20 days", prompt, late)
	}
	for _, want := range []string{"Thu 11 Mar", "$1.00", "Still owed", "paint"} {
		if !strings.Contains(text, want) || strings.Contains(text, "sweep") {
			t.Errorf("the first digest should say %q, and nothing of later work: %s", want, text)
		}
	}
	_, err := work.Erase(t.Context(), w.Writer, w.id("c1"))
	ledgertest.Must(t, err)
	if text := w.alertText(1); strings.Contains(text, "paint") {
		t.Errorf("a digest tells an erased task: %s", text)
	}
}

func TestDigestsGoOnAfterTheClockWasAYearAhead(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main\njump 8760h")
	w.doubtfulDay(1)
	w.play("turn ahead main\ntool ahead failed\nend ahead ok\njump -8757h\nadvance 10s")
	w.doubtfulDay(7)
	var last int64
	w.Look(t, func(s writer.Snapshot) { last = s.AlertCount() })
	if text := w.alertText(last); !strings.Contains(text, "$7.00") {
		t.Errorf("the last alert should be the digest of the right day: %s", text)
	}
}

func TestTurnsWithNoEndAreNotReadEachSecond(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main\nadvance 10s")
	tenSeconds := func() {
		for range 10 {
			w.Move(time.Second)
			w.settle()
		}
	}
	idle := w.RowsRead(tenSeconds)
	w.play("100x turn t$ main trigger=heartbeat\nadvance 1s")
	if busy := w.RowsRead(tenSeconds); busy > idle+300 {
		t.Errorf("ten seconds read %d rows with no turn, and %d with 100 that have no end", idle, busy)
	}
}

func TestOnlyTheLatestBootsAreRemembered(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	send := func(boot int) {
		ledgertest.Must(t, w.Take(&wire.Batch{
			Protocol: wire.Protocol, Gateway: "g", Boot: fmt.Sprint("b", boot), Events: []wire.Event{{Seq: 1, Kind: wire.GatewayStopped}},
		}))
	}
	for boot := range 300 {
		send(boot)
	}
	send(250)
	rows := 0
	w.Look(t, func(s writer.Snapshot) {
		for range s.Tx.Rows(store.Boots, store.Under("")) {
			rows++
		}
	})
	if rows > 110 || w.size() != 300 {
		t.Errorf("300 boots, one of which sent its event twice, left %d rows and %d entries", rows, w.size())
	}
}

func TestErasingABallotLeavesTheWorkThatItReviews(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "[[gate]]\npattern = 'refund'\nreviewers = ['auditor']")
	w.play("terse\ngateway start main,auditor\ncommit main task=refund deadline=1h\ndone main id=c1\nturn v auditor wake=w1\nvote v choice=approve reason=secret\nerase c2")
	w.Look(t, func(s writer.Snapshot) {
		reviewed, ballot := s.Commitment(w.id("c1")), s.Commitment(w.id("c2"))
		if task, reason := s.Words(reviewed.Terms.Task), s.Words(ballot.End.Outcome); task != "refund" || reason != "[erased]" {
			t.Errorf("the task is %q, and the ballot's reason %q", task, reason)
		}
	})
	_, err := w.Verify()
	ledgertest.Must(t, err)
}

func TestALongListIsTheSameAsItsPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main\n30x turn t$ main from=ann; tool t$ ok; end t$ ok reply=Here.; delivered t$ ok; commit main task=chore$\nerase c3")
	w.Look(t, func(s writer.Snapshot) {
		long, err := report.List(s, report.Filter{All: true, Limit: report.MaxList})
		ledgertest.Must(t, err)
		short, err := report.List(s, report.Filter{All: true, Limit: 60})
		ledgertest.Must(t, err)
		if len(long.Commitments) != 60 || !reflect.DeepEqual(long, short) {
			t.Errorf("read in bulk, the list is\n%v\nand not\n%v", long, short)
		}
		if inSevens := slices.Collect(s.InBulk(view.Bulk{Chunk: 7}).In(view.All)); !reflect.DeepEqual(inSevens, slices.Collect(s.In(view.All))) {
			t.Error("read in chunks, the commitments differ")
		}
	})
}
