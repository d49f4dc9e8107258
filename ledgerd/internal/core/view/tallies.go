package view

import (
	"strconv"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// tallyPeriod is the time that one stored tally covers. Midnight in every time zone falls on a quarter of an hour, so the views
// need not know the zone, and it can be changed.
const tallyPeriod = 15 * time.Minute

const rescuedCounter = "#kept-after-wake"

// Tally is how one holder's promises and asked-for work ended on one day. Turns are not counted.
type Tally struct {
	Day   string `json:"day,omitempty"`
	Agent string `json:"agent"`

	Kept    int `json:"kept,omitempty"` // fulfilled in time
	Late    int `json:"late,omitempty"` // fulfilled, or handed on, after the holder's deadline
	Expired int `json:"expired,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Other   int `json:"other,omitempty"` // declined or cancelled
	// Unconfirmed was closed by an answer that nothing confirms. It is in no rate.
	Unconfirmed int `json:"unconfirmed,omitempty"`

	// Of those kept or late.
	AfterWake int `json:"afterWake,omitempty"`
	Backed    int `json:"backed,omitempty"`
	Doubtful  int `json:"doubtful,omitempty"`
}

// Plus adds the counts of other.
func (t Tally) Plus(other Tally) Tally {
	return t.add(1, other)
}

func (t Tally) add(times int, other Tally) Tally {
	t.Kept += times * other.Kept
	t.Late += times * other.Late
	t.Expired += times * other.Expired
	t.Failed += times * other.Failed
	t.Other += times * other.Other
	t.Unconfirmed += times * other.Unconfirmed
	t.AfterWake += times * other.AfterWake
	t.Backed += times * other.Backed
	t.Doubtful += times * other.Doubtful
	return t
}

// Tallies returns the tallies from since's day on, oldest first. Days are those of since's time zone.
func (s State) Tallies(since time.Time) []Tally {
	first := since.Format(time.DateOnly)
	within := store.Under("")
	within.From = stamp(since.Add(-48 * time.Hour)) // before that day began, however the clocks changed
	var tallies []Tally
	index := map[[2]string]int{}
	for row := range s.Tx.Rows(store.Tallies, within) {
		t, intact := store.DecodeIntact[Tally](s.Tx, store.Tallies, row)
		if !intact {
			continue
		}
		number, _, _ := strings.Cut(row.Key, "/")
		millis, _ := strconv.ParseInt(number, 10, 64) // stamp wrote it
		t.Day = time.UnixMilli(millis).In(since.Location()).Format(time.DateOnly)
		i, known := index[[2]string{t.Day, t.Agent}]
		switch {
		case t.Day < first:
		case known:
			tallies[i] = tallies[i].Plus(t)
		default:
			index[[2]string{t.Day, t.Agent}] = len(tallies)
			tallies = append(tallies, t)
		}
	}
	return tallies
}

// KeptAfterWake is how many commitments were fulfilled only once their agent had been woken.
func (s State) KeptAfterWake() int {
	return int(s.counter(rescuedCounter))
}

func (s State) tally(e *entry.Entry, before, after *commitment.Commitment) {
	for _, holder := range after.Score.MissedBy[len(before.Score.MissedBy):] {
		s.addTally(e.At, Tally{Agent: holder, Late: 1})
	}
	// Closed work may be judged again, so its earlier count is taken back.
	change := tallyOf(after).add(-1, tallyOf(before))
	if change == (Tally{}) {
		return
	}
	if change.AfterWake != 0 {
		s.count(rescuedCounter, int64(change.AfterWake))
	}
	change.Agent = after.Holder.Agent
	s.addTally(after.End.At, change)
}

// tallyOf is how c counts for its last holder.
func tallyOf(c *commitment.Commitment) (t Tally) {
	switch {
	case c.Live() || !c.Counts():
		return t
	case c.Unconfirmed():
		return Tally{Unconfirmed: 1}
	case c.State() == commitment.Expired:
		t.Expired = 1
	case c.State() == commitment.Failed:
		t.Failed = 1
	case c.State() != commitment.Fulfilled:
		t.Other = 1
	case c.Score.Late:
		t.Late = 1
	default:
		t.Kept = 1
	}
	if c.KeptAfterWake() {
		t.AfterWake = 1
	}
	switch {
	case c.Evidence == nil:
	case c.Evidence.Verdict == entry.Backed:
		t.Backed = 1
	case c.Evidence.Verdict == entry.Doubtful:
		t.Doubtful = 1
	}
	return t
}

func (s State) addTally(at time.Time, t Tally) {
	key := store.Key(stamp(at.Truncate(tallyPeriod)), t.Agent)
	sum := store.GetOrZero[Tally](s.Tx, store.Tallies, key)
	s.Tx.PutValue(store.Tallies, key, t.Plus(sum))
}
