package view

import (
	"iter"
	"math"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/store"
)

// List is an ordered set of ids that knows its length, so that no question needs a scan of everything.
type List string

func list(parts ...string) List {
	return List(store.Key(parts...))
}

// listing is a place in a list.
type listing struct {
	list  List
	order string
}

func (l listing) key() string {
	return string(l.list) + "|" + l.order
}

func (s State) relist(id string, before, after []listing) {
	lengths := map[List]int64{}
	for _, l := range before {
		lengths[l.list]--
	}
	for _, l := range after {
		lengths[l.list]++
	}
	for l, n := range lengths { // first, since a damaged length is counted again from the rows
		s.count(string(l), n)
	}
	for _, l := range before {
		if !slices.Contains(after, l) {
			s.Tx.Delete(store.Lists, l.key())
		}
	}
	for _, l := range after {
		if !slices.Contains(before, l) {
			s.Tx.Put(store.Lists, l.key(), id)
		}
	}
}

func (s State) count(name string, n int64) {
	if n == 0 {
		return
	}
	if total := s.counter(name) + n; total == 0 {
		s.Tx.Delete(store.Counters, name)
	} else {
		s.Tx.PutValue(store.Counters, name, total)
	}
}

func (s State) counter(name string) (n int64) {
	if s.Isolate("", func() { n, _ = store.Get[int64](s.Tx, store.Counters, name) }) {
		return n
	}
	return s.recount(name)
}

// recount computes a damaged counter again from the rows. A counter that has no rows to count starts again from 0.
func (s State) recount(name string) (n int64) {
	switch name {
	case alertCounter:
		for range s.Tx.Rows(store.Alerts, store.Under("0")) {
			n++
		}
	case messageCounter:
		for m := range store.ScanIntact[message](s.Tx, store.Messages, store.Under("")) {
			n = max(n, m.MessageSeq)
		}
	default:
		for range s.Tx.Rows(store.Lists, List(name).Range()) {
			n++
		}
	}
	return n
}

// Len is the length of l.
func (s State) Len(l List) int {
	return int(s.counter(string(l)))
}

// Range is all of l.
func (l List) Range() store.Range {
	return store.Under(string(l) + "|")
}

// Before is the part of a list in order of opening that was opened before entry seq.
func (l List) Before(seq int64) store.Range {
	r := l.Range()
	r.To = r.From + store.Number(seq)
	return r
}

// In yields the commitments of l. An empty list costs no scan.
func (s State) In(l List) iter.Seq[*commitment.Commitment] {
	if s.Len(l) == 0 {
		return func(func(*commitment.Commitment) bool) {}
	}
	return s.Commitments(l.Range())
}

// Newest yields, newest first, the commitments of a list in order of opening that were opened before entry
// seq. A seq of 0 is no bound.
func (s State) Newest(l List, seq int64) iter.Seq[*commitment.Commitment] {
	return s.Commitments(l.newest(seq))
}

func (l List) newest(seq int64) store.Range {
	if seq <= 0 {
		seq = math.MaxInt64
	}
	return l.Before(seq).Backward()
}

// First returns the first commitment in a part of a list, or nil.
func (s State) First(r store.Range) *commitment.Commitment {
	for c := range s.Commitments(r) {
		return c
	}
	return nil
}

// IDs yields the ids in a part of a list.
func (s State) IDs(r store.Range) iter.Seq[string] {
	return store.ScanIntact[string](s.Tx, store.Lists, r)
}

// Commitments yields the commitments in a part of a list. It passes over one whose row is damaged, so that the others
// are still watched.
func (s State) Commitments(r store.Range) iter.Seq[*commitment.Commitment] {
	return s.commitmentsOf(s.IDs(r))
}

func (s State) commitmentsOf(ids iter.Seq[string]) iter.Seq[*commitment.Commitment] {
	if s.bulk.Chunk > 0 {
		return s.inChunks(ids)
	}
	return func(yield func(*commitment.Commitment) bool) {
		for id := range ids {
			var c *commitment.Commitment
			sound := s.Isolate(id, func() {
				if c = s.Commitment(id); c == nil {
					s.Tx.Missing(store.Commitments, id)
				}
			})
			if sound && !yield(c) {
				return
			}
		}
	}
}

// MinPrefix is the fewest characters that name an id.
const MinPrefix = 8

// Matching returns the first few ids in t that begin with prefix.
func (s State) Matching(t store.Table, prefix string) []string {
	prefix = store.Key(strings.ToLower(prefix))
	if len(prefix) < MinPrefix {
		return nil
	}
	if s.Tx.Raw(t, prefix) != nil {
		return []string{prefix}
	}
	var ids []string
	for row := range s.Tx.Rows(t, store.Under(prefix)) {
		if ids = append(ids, row.Key); len(ids) == 3 {
			break
		}
	}
	return ids
}
