package tracker

import (
	"cmp"
	"maps"
	"math"
	"time"

	"kept/guest/wire"
)

const (
	// freeReads is how many reads a day are made whatever they cost. Further ones stop while all of the day's cost more than
	// a readersShare-th of what the agents used.
	freeReads    = 30
	readersShare = 10
)

// day is what one day has used, by the names below. It is a map so that the host can store it as it does other counts.
type day map[string]int

// The counts of a [day]. Those of usage come after "agents" or "reader". The key of the count of reads is the date.
const (
	tokens   = ".tokens"
	microUSD = ".microUsd"
	unpriced = ".unpriced" // tokens
)

// today returns the counts of the present day on the operator's clock, and its date.
func (tr *Tracker) today() (day, string) {
	date := time.UnixMilli(tr.now).In(tr.zone).Format(time.DateOnly)
	if _, known := tr.reads[date]; !known {
		tr.reads = day{date: 0}
	}
	return tr.reads, date
}

// countUsage adds to what the agents, or the reader, have used today.
func (tr *Tracker) countUsage(u wire.Usage) {
	d, _ := tr.today()
	who := "agents"
	if u.For == wire.ForRead {
		who = "reader"
	}
	count := func(n float64) int { return int(min(max(n, 0), math.MaxInt32)) }
	used := count(cmp.Or(u.Input+u.Output+u.CacheRead+u.CacheWrite, u.Total))
	d[who+tokens] += used
	d[who+microUSD] += count(u.USD * 1e6)
	if u.USD <= 0 {
		d[who+unpriced] += used
	}
	if u.For == wire.ForRead {
		tr.remember().Reads = maps.Clone(d)
	}
}

// readerCostsTooMuch compares dollars if all that was used has a price, and otherwise tokens.
func (d day) readerCostsTooMuch() bool {
	unit := microUSD
	if d["agents"+unpriced]+d["reader"+unpriced] > 0 {
		unit = tokens
	}
	return d["reader"+unit]*readersShare > d["agents"+unit]
}

// takeRead counts one read of a turn, and reports false if the day has none left for it. Half of the day's reads are
// reserved for the turns that a person waits on.
func (tr *Tracker) takeRead(t *Turn) bool {
	d, date := tr.today()
	most := tr.settings.ReadsPerDay
	if t.Trigger == wire.TriggerCron || t.Trigger == wire.TriggerWebhook {
		most /= 2
	}
	if d[date] >= most || d[date] >= freeReads && d.readerCostsTooMuch() || tr.budgetWarned[t.Agent] {
		return false
	}
	d[date]++
	tr.remember().Reads = maps.Clone(d)
	return true
}

// estimate is the usage of a read for which the host gave no figures. A token is about four bytes of most languages.
func estimate(asked, answered int) wire.Usage {
	return wire.Usage{Input: math.Ceil(float64(asked) / 4), Output: math.Ceil(float64(answered) / 4), Partial: true}
}
