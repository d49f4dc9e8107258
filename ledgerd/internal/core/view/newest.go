package view

import (
	"iter"
	"math"
	"strconv"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/store"
)

// Nearly every commitment leaves [Live] within seconds, and a store is slow to forget deleted rows. So the
// live ones are also counted by the stretch of the log in which they were opened, and a walk skips each
// stretch that has none.
const (
	stretchLength  = 1024
	stretchCounter = "#live/"
)

func stretchKey(seq int64) string {
	return stretchCounter + store.Number(seq/stretchLength)
}

func (s State) countLive(before, after *commitment.Commitment) {
	switch {
	case after.Live() && !before.Live():
		s.count(stretchKey(after.First), 1)
	case before.Live() && !after.Live():
		s.count(stretchKey(after.First), -1)
	}
}

// Newest yields, newest first, the commitments of a list in order of opening that were opened before entry
// seq. A seq of 0 is no bound.
func (s State) Newest(l List, seq int64) iter.Seq[*commitment.Commitment] {
	if seq <= 0 {
		seq = math.MaxInt64
	}
	if l != Live {
		return s.Commitments(l.Before(seq).Backward())
	}
	return func(yield func(*commitment.Commitment) bool) {
		stretches := store.Range{From: stretchCounter, To: stretchKey(seq) + "\x01", Reverse: true}
		for row := range s.Tx.Rows(store.Counters, stretches) {
			n, _ := strconv.ParseInt(row.Key[len(stretchCounter):], 10, 64) // stretchKey wrote it
			r := l.Before(min(seq, (n+1)*stretchLength)).Backward()
			r.From += store.Number(n * stretchLength)
			for c := range s.Commitments(r) {
				if !yield(c) {
					return
				}
			}
		}
	}
}
