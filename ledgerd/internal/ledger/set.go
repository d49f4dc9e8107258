package ledger

import "math/bits"

// Set is a set of entries' numbers, at one bit for each entry of the ledger.
type Set []uint64

// Add puts seq in the set.
func (s *Set) Add(seq int64) {
	for int64(len(*s)) <= seq/64 {
		*s = append(*s, 0)
	}
	(*s)[seq/64] |= 1 << (seq % 64)
}

// Remove takes seq out, if it is there.
func (s *Set) Remove(seq int64) {
	if s.Has(seq) {
		(*s)[seq/64] &^= 1 << (seq % 64)
	}
}

// Has reports whether seq is in the set.
func (s *Set) Has(seq int64) bool {
	return seq >= 0 && seq/64 < int64(len(*s)) && (*s)[seq/64]&(1<<(seq%64)) != 0
}

// First returns the lowest number in the set, or 0 if it is empty.
func (s *Set) First() int64 {
	for i, word := range *s {
		if word != 0 {
			return int64(64*i + bits.TrailingZeros64(word))
		}
	}
	return 0
}
