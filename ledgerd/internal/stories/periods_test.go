package stories

import (
	"fmt"
	"testing"
	"time"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/stories/ledgertest"
)

const dailyHold = "[[budget]]\nagent = 'ops'\ntokens = 1000\naction = 'hold'\n"

// useTokens plays one turn of ops.
func (w *world) useTokens(tokens int) {
	name := fmt.Sprint("t", len(w.turns))
	w.play(fmt.Sprintf("turn %s ops from=ann\nused %[1]s %d\nend %[1]s ok", name, tokens))
}

func (w *world) needBudget(left int64, held bool, alerts int64) {
	w.t.Helper()
	w.Look(w.t, func(s writer.Snapshot) {
		w.t.Helper()
		got := fmt.Sprint(work.Allowances(s, "ops")[0].Left(), work.Held(s) != nil, s.AlertCount())
		if want := fmt.Sprint(left, held, alerts); got != want {
			w.t.Errorf("at %v, what is left, the hold and the alerts are %s, not %s", s.Local(), got, want)
		}
	})
}

// On 5 September 2027 Santiago has no midnight: 23:59 is followed by 01:00.
func TestABudgetHoldsThroughADayWithNoMidnight(t *testing.T) {
	w := newWorld(t, "timezone = 'America/Santiago'\n"+dailyHold)
	w.Move(time.Date(2027, time.September, 5, 3, 10, 0, 0, time.UTC).Sub(w.Now())) // 23:10 there
	w.play("terse\ngateway start ops")
	for range 3 {
		w.useTokens(1000)
	}
	w.needBudget(0, true, 1)
	w.Move(time.Hour)
	w.needBudget(1000, false, 1)
	w.useTokens(100)
	w.needBudget(900, false, 1)
}

func TestABudgetFollowsAChangeOfZone(t *testing.T) {
	w := newWorld(t, dailyHold)
	w.play("terse\ngateway start ops")
	w.useTokens(900)
	w.Move(4 * time.Hour) // 16:00 in UTC, and 01:00 in Tokyo
	w.useTokens(100)
	w.needBudget(0, true, 2)
	for _, move := range []struct {
		zone string
		left int64
	}{{"Europe/Berlin", 0}, {"Asia/Tokyo", 900}, {"UTC", 0}} {
		zone, err := time.LoadLocation(move.zone)
		ledgertest.Must(t, err)
		moved := *w.Config()
		moved.Location = zone
		w.Configure(&moved)
		w.needBudget(move.left, move.left == 0, 2)
	}
}

func TestAMonthlyBudgetReadsNoMoreLateInTheMonth(t *testing.T) {
	w := newWorld(t, "[[budget]]\nagent = 'ops'\nper = 'month'\ntokens = 1000000\n")
	w.play("terse\ngateway start ops")
	rowsForOneReport := func() int64 {
		w.play("turn measured ops from=ann\nused measured 10")
		defer w.play("end measured ok")
		return w.RowsRead(func() { w.turns["measured"].use("small", 10, 0) })
	}
	early := rowsForOneReport()
	for range 100 {
		w.Move(15 * time.Minute)
		w.useTokens(10)
	}
	if late := rowsForOneReport(); late > early || early == 0 {
		t.Errorf("a report of usage reads %d rows at first, and %d after 100 quarters of an hour", early, late)
	}
	w.needBudget(1000000-104*10, false, 0)
}
