package ledger

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Of a pruned entry only its hash stays. A checkpoint may have been signed at any size, so none of those can go. They are
// packed in blocks, and the nodes above them are computed when a proof needs one.
const (
	// BlockSize is how many entries share one row of pruned hashes.
	BlockSize = 64
	// anchorEvery bounds that computation: every so many entries keep their nodes, which are all the tree's high ones.
	anchorEvery = 256
)

// NodeRows is the rows of [store.Hashes] that are not blocks.
var NodeRows = store.Range{From: "0", To: ":"}

// KeepsNodes reports whether entry seq has its row of nodes even once it is pruned.
func KeepsNodes(seq int64) bool {
	return seq%anchorEvery == 0
}

const blockRows = "pruned/"

func blockKey(seq int64) string {
	return blockRows + store.Number(seq/BlockSize)
}

// block returns the hashes of the entries around seq, end to end. That of an entry which is not pruned is zero.
func (l Log) block(seq int64) []byte {
	hashes, found := store.Get[[]byte](l.Tx, store.Hashes, blockKey(seq))
	if !found {
		return make([]byte, BlockSize*tlog.HashSize)
	}
	if len(hashes) != BlockSize*tlog.HashSize {
		l.Tx.Missing(store.Hashes, blockKey(seq))
	}
	return hashes
}

// Prune removes entries, which are given with their hashes, and returns them as runs. The caller must append an
// [entry.Pruned] with those runs in the same transaction.
func (l Log) Prune(leaves map[int64]tlog.Hash) (runs []entry.Run) {
	seqs := slices.Sorted(maps.Keys(leaves))
	var block []byte
	for i, seq := range seqs {
		l.Tx.Delete(store.Entries, store.Number(seq))
		if !KeepsNodes(seq) {
			l.Tx.Delete(store.Hashes, store.Number(seq))
		}
		if block == nil {
			block = l.block(seq)
		}
		leaf := leaves[seq]
		copy(block[seq%BlockSize*tlog.HashSize:], leaf[:])
		if i+1 == len(seqs) || seqs[i+1]/BlockSize != seq/BlockSize {
			l.Tx.Put(store.Hashes, blockKey(seq), block)
			block = nil
		}
		if i == 0 || seqs[i-1] != seq-1 {
			runs = append(runs, entry.Run{First: seq})
		}
		runs[len(runs)-1].Last = seq
	}
	return runs
}

// PrunedLeaves reads the hashes of pruned entries. It reads a block once for all the neighbours that are asked for in a row.
type PrunedLeaves struct {
	Log    Log
	number int64
	block  []byte
}

// Of returns the hash of entry seq, if that was pruned.
func (p *PrunedLeaves) Of(seq int64) (leaf tlog.Hash, pruned bool) {
	if p.block == nil || p.number != seq/BlockSize {
		p.number, p.block = seq/BlockSize, p.Log.block(seq)
	}
	copy(leaf[:], p.block[seq%BlockSize*tlog.HashSize:])
	return leaf, leaf != tlog.Hash{}
}

// NextKept returns the first entry after seq that was not pruned.
func (p *PrunedLeaves) NextKept(seq int64) int64 {
	for pruned := true; pruned; _, pruned = p.Of(seq) {
		seq++
	}
	return seq
}

// IsPruned reports whether entry seq was pruned.
func (l Log) IsPruned(seq int64) bool {
	_, pruned := (&PrunedLeaves{Log: l}).Of(max(seq, 0))
	return pruned
}

// HasPruned reports whether any entry was pruned.
func (l Log) HasPruned() bool {
	for range l.Tx.Rows(store.Hashes, store.Under(blockRows)) {
		return true
	}
	return false
}

// Leaf is one leaf of the tree. Entry is nil if that was pruned.
type Leaf struct {
	Seq   int64
	Entry []byte
	Hash  tlog.Hash
}

// Leaves yields the stored entries and the pruned ones, in order. One that is neither is passed over.
func (l Log) Leaves() iter.Seq[Leaf] {
	return func(yield func(Leaf) bool) {
		pruned, next := &PrunedLeaves{Log: l}, int64(1)
		for row := range l.Tx.Rows(store.Entries, After(0)) {
			seq, _ := strconv.ParseInt(row.Key, 10, 64) // what is no number is 0
			for ; next < seq; next++ {
				hash, isPruned := pruned.Of(next)
				if !isPruned {
					break
				}
				if !yield(Leaf{Seq: next, Hash: hash}) {
					return
				}
			}
			if next = seq + 1; !yield(Leaf{Seq: seq, Entry: row.Value, Hash: tlog.RecordHash(row.Value)}) {
				return
			}
		}
	}
}

// node returns node n of a level of the tree. Level 0 is the leaves.
func (p *PrunedLeaves) node(level int, n int64) (tlog.Hash, error) {
	seq := (n + 1) << level // the leaf that completed this node
	if nodes, _ := store.Get[[]tlog.Hash](p.Log.Tx, store.Hashes, store.Number(seq)); level < len(nodes) {
		return nodes[level], nil
	}
	leaf, pruned := p.Of(seq)
	if !pruned || KeepsNodes(seq) {
		return leaf, fmt.Errorf("the tree's nodes at entry %d are missing", seq)
	}
	if level == 0 {
		return leaf, nil
	}
	left, err := p.node(level-1, 2*n)
	if err != nil {
		return left, err
	}
	right, err := p.node(level-1, 2*n+1)
	return tlog.NodeHash(left, right), err
}
