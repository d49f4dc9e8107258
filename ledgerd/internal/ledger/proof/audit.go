package proof

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
)

// audit grows the tree again from a ledger's entries, in order, and stops at the first that is wrong.
type audit struct {
	key   string
	tree  ledger.Tree
	heads []tlog.Tree // signed, smallest first
	met   int         // how many of them the tree has matched

	absent map[entry.Ref]int64    // the first entry of each text that is not there
	of     map[string][]entry.Ref // those texts by commitment
	erased map[entry.Ref]bool

	omitted     int64      // how many entries are there only as their hashes
	unaccounted ledger.Set // those of them that no entry has said were pruned
}

func newAudit(key string, checkpoints []string) (*audit, error) {
	a := &audit{key: key, absent: map[entry.Ref]int64{}, of: map[string][]entry.Ref{}, erased: map[entry.Ref]bool{}}
	for _, checkpoint := range checkpoints {
		head, err := ledger.OpenCheckpoint(checkpoint, key)
		if err != nil {
			return nil, err
		}
		a.heads = append(a.heads, head)
	}
	slices.SortFunc(a.heads, func(x, y tlog.Tree) int { return cmp.Compare(x.N, y.N) })
	return a, a.meetHeads()
}

// add takes the next entry, and the hash that was kept for it. It returns the nodes that it completes.
func (a *audit) add(raw []byte, kept tlog.Hash, textOf func(*entry.Entry) *text) ([]tlog.Hash, error) {
	seq := a.tree.Size + 1
	leaf, e, err := leafOf(raw, func(leaf tlog.Hash, _ *entry.Entry) bool { return leaf == kept })
	switch {
	case err != nil:
		return nil, fmt.Errorf("entry %d is damaged: %w", seq, err)
	case e.Seq != seq:
		return nil, fmt.Errorf("entry %d is missing or was moved: entry %d stands in its place", seq, e.Seq)
	case leaf != kept:
		return nil, fmt.Errorf("entry %d was altered: it does not match its hash", seq)
	}
	t := textOf(e)
	if err := errors.Join(checkVersion(e), t.check(e)); err != nil {
		return nil, err
	}
	if t == nil && e.Text != "" {
		a.absent[e.Text], a.of[e.Commitment] = cmp.Or(a.absent[e.Text], seq), append(a.of[e.Commitment], e.Text)
	}
	if e.Kind == entry.Erased && e.Commitment == "" {
		for ref, first := range a.absent {
			a.erased[ref] = a.erased[ref] || first == e.Erases
		}
	} else if e.Kind == entry.Erased {
		for _, ref := range a.of[e.Commitment] {
			a.erased[ref] = true
		}
	}
	if e.Pruning != nil {
		a.account(e.Pruning.Runs)
	}
	return a.grow(leaf)
}

// omit is [audit.add] for an entry of which only the hash is there.
func (a *audit) omit(leaf tlog.Hash) ([]tlog.Hash, error) {
	a.omitted++
	a.unaccounted.Add(a.tree.Size + 1)
	return a.grow(leaf)
}

func (a *audit) account(pruned []entry.Run) {
	for _, run := range pruned {
		for seq := max(run.First, 1); seq <= min(run.Last, a.tree.Size); seq++ {
			a.unaccounted.Remove(seq)
		}
	}
}

func (a *audit) grow(leaf tlog.Hash) (nodes []tlog.Hash, err error) {
	a.tree, nodes = a.tree.Grow(leaf)
	return nodes, a.meetHeads()
}

func (a *audit) meetHeads() error {
	for ; a.met < len(a.heads) && a.heads[a.met].N == a.tree.Size; a.met++ {
		if a.heads[a.met] == a.tree.Head() {
			continue
		}
		var sound int64
		if a.met > 0 {
			sound = a.heads[a.met-1].N
		}
		return fmt.Errorf("the past was rewritten: entries %d to %d are not those that a checkpoint was signed for", min(sound+1, a.tree.Size), a.tree.Size)
	}
	return nil
}

// finish judges the whole, which should have had at least size entries.
func (a *audit) finish(kind string, size int64) (Verified, error) {
	for _, head := range a.heads {
		size = max(size, head.N)
	}
	if a.tree.Size < size {
		return Verified{}, fmt.Errorf("entry %d is missing: the end was cut off, and there were %d", a.tree.Size+1, size)
	}
	if stolen := a.unaccounted.First(); stolen != 0 {
		return Verified{}, fmt.Errorf("entry %d is missing: only its hash is there, and no entry says that it was pruned", stolen)
	}
	v := Verified{
		Kind: kind, Key: a.key, Size: a.tree.Size, Root: a.tree.Head().Hash, Checkpoints: a.met, Absent: len(a.absent), Omitted: a.omitted,
	}
	maps.DeleteFunc(a.absent, func(ref entry.Ref, _ int64) bool { return a.erased[ref] })
	if len(a.absent) > 0 {
		return Verified{}, fmt.Errorf("the text of entry %d is missing, and no entry says that it was erased", slices.Min(slices.Collect(maps.Values(a.absent))))
	}
	return v, nil
}
