package ledger

import (
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// Tree is the right edge of a Merkle tree: all that is needed to grow it and to know its root.
type Tree struct {
	Size  int64       `json:"size"`
	Peaks []tlog.Hash `json:"peaks"` // the roots of its full subtrees, largest first
}

// Grow returns the tree with one more leaf, and the nodes which that leaf completed, itself first.
func (t Tree) Grow(leaf tlog.Hash) (Tree, []tlog.Hash) {
	nodes, _ := tlog.StoredHashesForRecordHash(t.Size, leaf, t) // t.ReadHashes cannot fail
	kept := t.Peaks[:len(t.Peaks)-(len(nodes)-1)]
	return Tree{t.Size + 1, append(slices.Clip(kept), nodes[len(nodes)-1])}, nodes
}

// Head is the tree's size and root.
func (t Tree) Head() tlog.Tree {
	root, _ := tlog.TreeHash(t.Size, t) // t.ReadHashes cannot fail
	return tlog.Tree{N: t.Size, Hash: root}
}

// ReadHashes serves tlog while it grows or roots the tree, when it only ever asks for the last peaks.
func (t Tree) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	return t.Peaks[len(t.Peaks)-len(indexes):], nil
}
