package badgerstore

import (
	"bytes"
	"slices"

	"github.com/dgraph-io/badger/v4"
)

// Badger keeps a deleted key until some compaction drops it, and a scan steps over each. A list that holds one live
// commitment may hold 30,000 of those. So a scan that has met many asks for a sweep, which remembers the stretches
// of them in memory, and later scans seek past those.
const (
	manyDeleted = 32
	maxGaps     = 512
)

// gap is a stretch of keys in which no row has existed since a version of the store.
type gap struct {
	first, last []byte
	since       uint64
}

// gaps is in order and without overlap. It is replaced, and never changed in place.
type gaps []gap

func (s *Store) knownGaps() gaps {
	if known := s.gaps.Load(); known != nil {
		return *known
	}
	return nil
}

// search returns the index of the first gap that does not end before key.
func (all gaps) search(key []byte) int {
	i, _ := slices.BinarySearchFunc(all, key, func(g gap, key []byte) int { return bytes.Compare(g.last, key) })
	return i
}

func (all gaps) holding(key []byte) *gap {
	if i := all.search(key); i < len(all) && bytes.Compare(all[i].first, key) <= 0 {
		return &all[i]
	}
	return nil
}

// fill splits the gap that a row is about to be stored in. That comes before the commit, so no scan can miss the row.
func (s *Store) fill(key []byte) {
	all := s.knownGaps()
	g := all.holding(key)
	if g == nil {
		return
	}
	parts := gaps{{first: g.first, last: justBefore(key), since: g.since}, {first: justAfter(key), last: g.last, since: g.since}}
	parts = slices.DeleteFunc(parts, func(part gap) bool { return bytes.Compare(part.first, part.last) > 0 })
	i := all.search(key)
	s.keepGaps(slices.Concat(all[:i], parts, all[i+1:]))
}

// keepGaps forgets all if there are too many. The scans that matter find theirs again.
func (s *Store) keepGaps(all gaps) {
	if len(all) > maxGaps {
		all = nil
	}
	s.gaps.Store(&all)
}

// noteLitter asks for a sweep of a range: now, if nothing is being written, and else before the next update.
func (s *Store) noteLitter(from, to []byte) {
	s.litter.Store(&[2][]byte{from, to})
	if s.writing.TryLock() {
		defer s.writing.Unlock()
		s.sweep()
	}
}

// sweep finds the gaps of the range that was last noted. The caller holds s.writing, so it sees the latest state.
func (s *Store) sweep() {
	litter := s.litter.Swap(nil)
	if litter == nil {
		return
	}
	_ = s.db.View(func(txn *badger.Txn) error { // the scan that asked has reported any damage
		return guarded(func() error {
			snapshot{of: s, txn: txn}.findGaps(litter[0], litter[1])
			return nil
		})
	})
}

func (s snapshot) findGaps(from, to []byte) {
	w := s.walk(from, to, false)
	defer w.Close()
	var run gap
	length := 0
	endRun := func() {
		if all := s.of.knownGaps(); length > manyVersions {
			i, j := all.search(run.first), all.search(justAfter(run.last))
			s.of.keepGaps(slices.Concat(all[:i], gaps{run}, all[j:]))
		}
		length = 0
	}
	for w.next() {
		if w.value != nil {
			endRun()
			continue
		}
		here := gap{first: bytes.Clone(w.key), last: bytes.Clone(w.key)}
		if known := w.gaps.holding(w.key); known != nil {
			here = *known
		}
		if length == 0 {
			run = gap{first: here.first, since: s.txn.ReadTs()}
		}
		run.last, length = here.last, length+1
	}
	endRun()
}
